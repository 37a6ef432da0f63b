import type { Cure, Waiting } from '../../journal/entries.ts';
import { referenceTo } from '../../model/meta.ts';
import type { Draft, PersistentVolume, PersistentVolumeClaim, StorageClass } from '../../model/types/index.ts';
import { canProvision, classNameOf, SELECTED_NODE, usersOf, waitsForConsumer } from '../../model/volumes.ts';
import type { ControllerContext } from '../context.ts';

const PROVISIONER = 'kubesim.io/volumes';

/** Also reports the problem as an event. A claim that names no class is provisioned as if there were a default one. */
export function whyNotProvisioned(
  { api, events }: ControllerContext,
  claim: PersistentVolumeClaim,
  storageClass: StorageClass | undefined,
): Waiting | undefined {
  const name = classNameOf(claim);
  if (name === undefined) return undefined;
  if (name === '') {
    events.normal(claim, 'FailedBinding', 'no persistent volumes available for this claim and no storage class is set');
    return { because: 'No free PersistentVolume matches it, and its empty storageClassName rules out provisioning.' };
  }
  if (!storageClass) {
    events.warning(claim, 'ProvisioningFailed', `storageclass.storage.k8s.io "${name}" not found`);
    const because = `No free PersistentVolume matches it, and there is no StorageClass ${name} to provision one.`;
    return { because, cures: [createClass(name)] };
  }
  if (waitsForConsumer(storageClass) && !claim.metadata.annotations?.[SELECTED_NODE]) {
    const users = usersOf(api.instant.of('Pod'), claim).filter(({ spec }) => !spec.nodeName);
    const pods = `pod${users.length > 1 ? 's' : ''} ${users.map(({ metadata }) => metadata.name).join()}`;
    if (users.length > 0) events.normal(claim, 'WaitForPodScheduled', `waiting for ${pods} to be scheduled`);
    else events.normal(claim, 'WaitForFirstConsumer', 'waiting for first consumer to be created before binding');
    return { because: `Its StorageClass ${name} binds a claim only once a pod that uses it has been given a node.` };
  }
  if (canProvision(storageClass)) return undefined;
  events.warning(claim, 'ProvisioningFailed', `no volume plugin matched name: ${storageClass.provisioner}`);
  return { because: `No free PersistentVolume matches it, and its StorageClass ${name} has no provisioner.` };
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
