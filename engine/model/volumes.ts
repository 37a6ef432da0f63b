import type { Lister } from './collection.ts';
import { matches, matchesNode } from './labels.ts';
import { isDeleting, type Key, keyOf, referenceTo, toKey, withMeta } from './meta.ts';
import { milli } from './quantity.ts';
import type { Labels, Node, PersistentVolume, PersistentVolumeClaim, Pod, StorageClass } from './types/index.ts';

/** Where containers find their service account's token. */
export const TOKEN_PATH = '/var/run/secrets/kubernetes.io/serviceaccount';

export const SELECTED_NODE = 'volume.kubernetes.io/selected-node';
export const BIND_COMPLETED = 'pv.kubernetes.io/bind-completed';
export const BOUND_BY_CONTROLLER = 'pv.kubernetes.io/bound-by-controller';

export const hasClaims = ({ spec }: Pod): boolean =>
  spec.volumes?.some((volume) => volume.persistentVolumeClaim) ?? false;

export const claimKeysOf = ({ metadata, spec }: Pod): Key[] =>
  spec.volumes?.flatMap(({ persistentVolumeClaim: source }) =>
    source ? toKey(metadata.namespace, source.claimName) : [],
  ) ?? [];

export const classNameOf = ({ metadata, spec }: PersistentVolume | PersistentVolumeClaim): string | undefined =>
  metadata.annotations?.['volume.beta.kubernetes.io/storage-class'] ?? spec.storageClassName;

export const isBound = ({ metadata }: PersistentVolumeClaim): boolean =>
  metadata.annotations?.[BIND_COMPLETED] !== undefined;

export const waitsForConsumer = (storageClass: StorageClass | undefined): boolean =>
  storageClass?.volumeBindingMode === 'WaitForFirstConsumer';

export const canProvision = (storageClass: StorageClass | undefined): boolean =>
  storageClass !== undefined && storageClass.provisioner !== 'kubernetes.io/no-provisioner';

export function isReservedFor({ spec: { claimRef } }: PersistentVolume, { metadata }: PersistentVolumeClaim): boolean {
  return (
    claimRef?.name === metadata.name &&
    claimRef.namespace === metadata.namespace &&
    (claimRef.uid ?? metadata.uid) === metadata.uid
  );
}

export function reservedFor(volume: PersistentVolume, claim: PersistentVolumeClaim): PersistentVolume {
  const marked = volume.spec.claimRef ? volume : annotated(volume, { [BOUND_BY_CONTROLLER]: 'yes' });
  return { ...marked, spec: { ...volume.spec, claimRef: referenceTo(claim) } };
}

export const annotated = <T extends PersistentVolume | PersistentVolumeClaim>(
  object: T,
  added: Record<string, string>,
): T => withMeta(object, { annotations: { ...object.metadata.annotations, ...added } });

/** Why a volume cannot serve a claim, in upstream's words. */
export function mismatch(volume: PersistentVolume, claim: PersistentVolumeClaim): string | undefined {
  if (isDeleting(volume)) return `the volume is marked for deletion "${volume.metadata.name}"`;
  if (sizeOf(volume) < milli(claim.spec.resources?.requests?.['storage'])) return 'requested PV is too small';
  if ((classNameOf(volume) ?? '') !== (classNameOf(claim) ?? '')) return 'storageClassName does not match';
  if ((volume.spec.volumeMode ?? 'Filesystem') !== (claim.spec.volumeMode ?? 'Filesystem'))
    return 'incompatible volumeMode';
  return claim.spec.accessModes?.some((mode) => !volume.spec.accessModes?.includes(mode))
    ? 'incompatible accessMode'
    : undefined;
}

/** The free volume with the fewest access modes and the least room that serves the claim, on `node` if given. */
export function smallestMatch(
  volumes: PersistentVolume[],
  claim: PersistentVolumeClaim,
  node?: Node,
): PersistentVolume | undefined {
  const modes = ({ spec }: PersistentVolume): number => spec.accessModes?.length ?? 0;
  return volumes
    .filter(
      (volume) =>
        !volume.spec.claimRef &&
        matches(claim.spec.selector ?? {}, volume.metadata.labels) &&
        (!node || matchesNode(volume.spec.nodeAffinity?.required, node)) &&
        !mismatch(volume, claim),
    )
    .toSorted((a, b) => modes(a) - modes(b) || sizeOf(a) - sizeOf(b))[0];
}

/** An index of the volumes that no claim has. */
export const freeByClass = (volume: PersistentVolume): string | undefined =>
  volume.spec.claimRef ? undefined : (classNameOf(volume) ?? '');

export const usersOf = (pods: Lister<Pod>, claim: PersistentVolumeClaim): Pod[] => pods.by(byClaim, `${keyOf(claim)}=`);

function byClaim(pod: Pod): Labels | undefined {
  return hasClaims(pod) ? Object.fromEntries(claimKeysOf(pod).map((key) => [key, ''])) : undefined;
}

const sizeOf = (volume: PersistentVolume): number => milli(volume.spec.capacity?.['storage']);

export const isDefaultClass = ({ metadata }: StorageClass): boolean =>
  metadata.annotations?.['storageclass.kubernetes.io/is-default-class'] === 'true';
