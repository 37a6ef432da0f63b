import type { Listers } from '../../model/collection.ts';
import { referenceTo } from '../../model/meta.ts';
import type { Draft, PersistentVolume, PersistentVolumeClaim, StorageClass } from '../../model/types/index.ts';
import { canProvision, classNameOf, SELECTED_NODE, usersOf, waitsForConsumer } from '../../model/volumes.ts';
import type { Cure, Waiting } from '../../journal/entries.ts';

const PROVISIONER = 'kubesim.io/volumes';

/** What the claim waits for, and upstream's event about it. */
interface ProvisioningProblem extends Waiting {
  event: [type: 'normal' | 'warning', reason: string, message: string];
}

/** A claim that names no class is provisioned as if the cluster had a default one. */
export function whyNotProvisioned(
  objects: Listers,
  claim: PersistentVolumeClaim,
  storageClass: StorageClass | undefined,
): ProvisioningProblem | undefined {
  const name = classNameOf(claim);
  if (name === undefined) return undefined;
  if (name === '')
    return {
      event: ['normal', 'FailedBinding', 'no persistent volumes available for this claim and no storage class is set'],
      because: 'No free PersistentVolume matches it, and its empty storageClassName rules out provisioning.',
    };
  if (!storageClass)
    return {
      event: ['warning', 'ProvisioningFailed', `storageclass.storage.k8s.io "${name}" not found`],
      because: `No free PersistentVolume matches it, and there is no StorageClass ${name} to provision one.`,
      cures: [createClass(name)],
    };
  if (waitsForConsumer(storageClass) && !claim.metadata.annotations?.[SELECTED_NODE]) {
    const users = usersOf(objects.of('Pod'), claim)
      .filter(({ spec }) => !spec.nodeName)
      .map(({ metadata }) => metadata.name);
    const pods = `pod${users.length > 1 ? 's' : ''} ${users.join()}`;
    return {
      event:
        users.length === 0
          ? ['normal', 'WaitForFirstConsumer', 'waiting for first consumer to be created before binding']
          : ['normal', 'WaitForPodScheduled', `waiting for ${pods} to be scheduled`],
      because: `Its StorageClass ${name} binds a claim only once a pod that uses it has been given a node.`,
    };
  }
  if (canProvision(storageClass)) return undefined;
  return {
    event: ['warning', 'ProvisioningFailed', `no volume plugin matched name: ${storageClass.provisioner}`],
    because: `No free PersistentVolume matches it, and its StorageClass ${name} has no provisioner.`,
  };
}

export function newVolume(
  claim: PersistentVolumeClaim,
  storageClass: StorageClass | undefined,
): Draft<PersistentVolume> {
  const { accessModes, resources, volumeMode } = claim.spec;
  const name = `pvc-${claim.metadata.uid}`;
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name, annotations: { 'pv.kubernetes.io/provisioned-by': storageClass?.provisioner ?? PROVISIONER } },
    spec: {
      capacity: resources?.requests,
      accessModes,
      volumeMode,
      claimRef: referenceTo(claim),
      storageClassName: storageClass?.metadata.name,
      persistentVolumeReclaimPolicy: storageClass?.reclaimPolicy ?? 'Delete',
      hostPath: { path: `/var/lib/volumes/${name}` },
    },
  };
}

function createClass(name: string): Cure {
  const manifest = `apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata: { name: "${name}" }\nprovisioner: ${PROVISIONER}`;
  return { label: `Create the StorageClass ${name}`, run: `kubectl create -f - <<EOF\n${manifest}\nEOF` };
}
