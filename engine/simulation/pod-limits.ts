import type { Pod } from '../model/types/index.ts';
import { LIMITS } from '../util/limits.ts';
import type { Cluster } from './cluster.ts';

/** Calls `onLimit` with the name of a limit on pods as soon as the cluster passes it. */
export function watchPodLimits(
  { connection: { scope, server }, fleet }: Cluster,
  onLimit: (limit: string) => void,
): void {
  const pods = server.store.of('Pod');
  const hasNoNode = (pod: Pod | undefined): number => Number(pod !== undefined && !pod.spec.nodeName);
  let [created, unscheduled] = [0, 0];
  server.store.watch(scope, 'Pod', ({ type, object, previous }) => {
    unscheduled += hasNoNode(type === 'DELETED' ? undefined : object) - hasNoNode(previous);
    if (type !== 'ADDED') return;
    const mostCreated = LIMITS.createdPods + LIMITS.createdPerNode * fleet.machines.size;
    if (++created > mostCreated) onLimit(`${mostCreated} pods created on this many nodes`);
    else if (unscheduled > LIMITS.unscheduledPods) onLimit(`${LIMITS.unscheduledPods} pods without a node`);
    else if (pods.size > LIMITS.livePods) onLimit(`${LIMITS.livePods} pods at once`);
  });
}
