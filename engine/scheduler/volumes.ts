import type { Client } from '../client/client.ts';
import { SECOND, type Task } from '../kernel/task.ts';
import type { Listers } from '../model/collection.ts';
import { matchesNode } from '../model/labels.ts';
import { isDeleting, keyOf, splitKey } from '../model/meta.ts';
import type { PersistentVolume, PersistentVolumeClaim, Pod, StorageClass } from '../model/types/index.ts';
import {
  annotated,
  canProvision,
  claimKeysOf,
  classNameOf,
  freeByClass,
  hasClaims,
  isBound,
  reservedFor,
  SELECTED_NODE,
  smallestMatch,
  usersOf,
  waitsForConsumer,
} from '../model/volumes.ts';
import { createClaim } from './cures.ts';
import type { CycleState, Filter, Rejection } from './cycle.ts';
import type { NodeInfo } from './node-info.ts';

const BIND_POLLS = 600;

const rejection = (reason: string): Rejection => ({ reasons: [reason], triggers: ['storage'] });

/** What is wrong with the pod's claims on any node. */
export function claimProblem({ pod, cache: { objects } }: CycleState): Rejection | undefined {
  for (const key of hasClaims(pod) ? claimKeysOf(pod) : []) {
    const claim = objects.of('PersistentVolumeClaim').get(key);
    const named = `persistentvolumeclaim "${splitKey(key).name}"`;
    if (!claim) return { ...rejection(`${named} not found`), cure: () => createClaim(key) };
    if (claim.status.phase === 'Lost')
      return rejection(`${named} bound to non-existent persistentvolume "${claim.spec.volumeName}"`);
    if (isDeleting(claim)) return rejection(`${named} is being deleted`);
    if (!isBound(claim) && (claim.spec.volumeName || !waitsForConsumer(classOf(objects, claim))))
      return rejection('pod has unbound immediate PersistentVolumeClaims');
  }
  return undefined;
}

export function volumeFilters({ pod, cache }: CycleState): Filter[] {
  if (!hasClaims(pod)) return [];
  const { objects } = cache;
  const claims = claimsOf(objects, pod);
  const isTaken = claims.some(
    (claim) =>
      claim.spec.accessModes?.includes('ReadWriteOncePod') &&
      usersOf(objects.of('Pod'), claim).some((user) => cache.isPlaced(keyOf(user))),
  );
  const inUse = 'node has pod using PersistentVolumeClaim with the same name and ReadWriteOncePod access mode';
  if (isTaken) return [() => ({ reasons: [inUse], triggers: ['podGone'] })];
  const volumes = claims.filter(isBound).map(({ spec }) => objects.of('PersistentVolume').get(spec.volumeName ?? ''));
  const unbound = claims.filter((claim) => !isBound(claim));
  return [
    (node) => {
      if (!volumes.every((volume) => matchesNode(volume?.spec.nodeAffinity?.required, node.node)))
        return rejection('node(s) had volume node affinity conflict');
      if (planVolumes(objects, unbound, node)) return undefined;
      return rejection("node(s) didn't find available persistent volumes to bind");
    },
  ];
}

/** Reserves volumes for the claims that waited for a node, and gives whether the volume controller then bound them. */
export function* bindVolumes(client: Client, objects: Listers, pod: Pod, node: NodeInfo): Task<boolean> {
  const unbound = (): PersistentVolumeClaim[] => claimsOf(objects, pod).filter((claim) => !isBound(claim));
  const plan = planVolumes(objects, unbound(), node);
  if (!plan) return false;
  const reason = `Pod ${pod.metadata.name}, the first to use the claim, goes to ${node.name}.`;
  const selected = { [SELECTED_NODE]: node.name };
  for (const [claim, volume] of plan)
    yield* client.update(volume ? reservedFor(volume, claim) : annotated(claim, selected), reason);
  for (let polls = 0; polls < BIND_POLLS && unbound().length > 0; polls++) yield SECOND;
  return unbound().length === 0;
}

export const claimsOf = (objects: Listers, pod: Pod): PersistentVolumeClaim[] =>
  claimKeysOf(pod).flatMap((key) => objects.of('PersistentVolumeClaim').get(key) ?? []);

/** A volume on this node for each claim, or none for one to be provisioned. Undefined if a claim can have neither. */
function planVolumes(
  objects: Listers,
  claims: PersistentVolumeClaim[],
  { node, name }: NodeInfo,
): Map<PersistentVolumeClaim, PersistentVolume | undefined> | undefined {
  const plan = new Map<PersistentVolumeClaim, PersistentVolume | undefined>();
  for (const claim of claims) {
    if ((claim.metadata.annotations?.[SELECTED_NODE] ?? name) !== name) return undefined;
    const taken = new Set(plan.values());
    const free = objects.of('PersistentVolume').by(freeByClass, classNameOf(claim) ?? '');
    const candidates = free.filter((other) => !taken.has(other));
    const volume = smallestMatch(candidates, claim, node);
    if (!volume && !canProvision(classOf(objects, claim))) return undefined;
    plan.set(claim, volume);
  }
  return plan;
}

const classOf = (objects: Listers, claim: PersistentVolumeClaim): StorageClass | undefined =>
  objects.of('StorageClass').get(classNameOf(claim) ?? '');
