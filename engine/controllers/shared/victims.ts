import { compareText } from '../../api/json.ts';
import { conditionOf } from '../../api/meta.ts';
import { isActive, isReady, isSidecar } from '../../api/pods.ts';
import { timeOf } from '../../api/time.ts';
import type { ContainerStatus, Pod } from '../../api/types/index.ts';
import type { Context } from '../../api/context.ts';

const DELETION_COST = 'controller.kubernetes.io/pod-deletion-cost';
const PHASES = ['Pending', 'Unknown', 'Running'];

type Order = (a: Pod, b: Pod) => number;

/** Upstream's ActivePods order: the pods that are least missed come first. */
export const leastUsefulFirst: Order = (a, b) =>
  byProgress(a, b) || readySince(b) - readySince(a) || byRestarts(a, b) || createdAt(b) - createdAt(a);

/** ActivePodsWithRanks, which ReplicaSets use. `related` are the pods of all ReplicaSets with the same owner. */
export function scaleDownOrder({ release, scope }: Context, related: readonly Pod[]): Order {
  const onNode = new Map<string | undefined, number>();
  for (const { spec } of release.has('scaleDownSpreads') ? related.filter(isActive) : [])
    onNode.set(spec.nodeName, (onNode.get(spec.nodeName) ?? 0) + 1);
  const crowding = ({ spec }: Pod): number => onNode.get(spec.nodeName) ?? 0;
  const cost = ({ metadata }: Pod): number =>
    (release.has('podDeletionCost') && Number(metadata.annotations?.[DELETION_COST])) || 0;
  const byAge = (a: Pod, b: Pod, since: (pod: Pod) => number): number => {
    const [first, second] = [since(a), since(b)];
    if (first === second || !release.has('logarithmicScaleDown')) return second - first;
    return magnitude(scope.now - first) - magnitude(scope.now - second) || compareText(a.metadata.uid, b.metadata.uid);
  };
  return (a, b) =>
    byProgress(a, b) ||
    cost(a) - cost(b) ||
    crowding(b) - crowding(a) ||
    byAge(a, b, readySince) ||
    byRestarts(a, b) ||
    byAge(a, b, createdAt);
}

const byProgress: Order = (a, b) =>
  Number(Boolean(a.spec.nodeName)) - Number(Boolean(b.spec.nodeName)) ||
  PHASES.indexOf(a.status.phase) - PHASES.indexOf(b.status.phase) ||
  Number(isReady(a)) - Number(isReady(b));

const byRestarts: Order = (a, b) =>
  mostRestarts(b.status.containerStatuses) - mostRestarts(a.status.containerStatuses) ||
  mostRestarts(sidecarStatuses(b)) - mostRestarts(sidecarStatuses(a));

const mostRestarts = (statuses: readonly ContainerStatus[] = []): number =>
  Math.max(0, ...statuses.map(({ restartCount }) => restartCount));

const sidecarStatuses = ({ spec, status }: Pod): ContainerStatus[] | undefined =>
  status.initContainerStatuses?.filter(({ name }) =>
    spec.initContainers?.some((container) => container.name === name && isSidecar(container)),
  );

const readySince = (pod: Pod): number =>
  isReady(pod) ? timeOf(conditionOf(pod.status, 'Ready')?.lastTransitionTime) : 0;

const createdAt = ({ metadata }: Pod): number => timeOf(metadata.creationTimestamp);

/** Upstream takes log2 of the age in nanoseconds: the count of its binary digits orders the same. */
const magnitude = (age: number): number => (age > 0 ? (BigInt(age) * 1_000_000n).toString(2).length : 0);
