// The things that are meant to keep running. Jobs, static pods and the pods of operators are not among them.
import { isRecord } from '../util/json.ts';
import type { Objects } from './collection.ts';
import { ownerOf } from './family.ts';
import { isKind, keyOf } from './meta.ts';
import { isActive, isReady } from './pods.ts';
import { creatorOf } from './templates.ts';
import type { ApiObject, ObjectOf, Pod } from './types/index.ts';

export const SERVING_KINDS = [
  'Deployment',
  'StatefulSet',
  'DaemonSet',
  'ReplicaSet',
  'ReplicationController',
  'Pod',
] as const;

const SERVING = new Set<string>(SERVING_KINDS);

export type Workload =
  ObjectOf<'Deployment' | 'StatefulSet' | 'DaemonSet' | 'ReplicaSet' | 'ReplicationController'> | Pod;

export const idOf = (object: ApiObject): string => `${object.kind}/${keyOf(object)}`;

export const isWorkload = (object: ApiObject | undefined): object is Workload =>
  object !== undefined && SERVING.has(object.kind) && isKind(object, object.kind);

export function workloadOf(pod: Pod, objects: Objects): Workload | undefined {
  if (isBare(pod)) return pod;
  const owner = ownerOf(pod, objects);
  const above = owner && ownerOf(owner, objects);
  if (isKind(above, 'Deployment')) return above;
  return isWorkload(owner) ? owner : undefined;
}

export const isMirror = ({ metadata }: Pod): boolean =>
  metadata.annotations?.['kubernetes.io/config.mirror'] !== undefined;

export const isBare = (pod: Pod): boolean => !creatorOf(pod) && !isMirror(pod) && pod.spec.restartPolicy === 'Always';

export const isServing = (pod: Pod): boolean => isActive(pod) && isReady(pod);

export const desiredOf = (workload: Workload): number => (workload.kind === 'Pod' ? 1 : countsOf(workload).desired);

export function countsOf(object: ApiObject | undefined): Record<'desired' | 'ready' | 'available', number> {
  const { spec, status } = object ?? {};
  const ready = countAt(status, 'readyReplicas') ?? countAt(status, 'numberReady') ?? countAt(status, 'ready');
  // Where a kind or a release has no count of available pods, Ready is all that it takes.
  const counted = countAt(status, 'availableReplicas') ?? countAt(status, 'numberAvailable');
  const available = counted ?? (countAt(spec, 'minReadySeconds') ? 0 : (ready ?? 0));
  return {
    desired:
      countAt(spec, 'replicas') ?? countAt(spec, 'parallelism') ?? countAt(status, 'desiredNumberScheduled') ?? 0,
    ready: ready ?? available,
    available,
  };
}

function countAt(part: unknown, field: string): number | undefined {
  const value = isRecord(part) ? part[field] : undefined;
  return typeof value === 'number' ? value : undefined;
}
