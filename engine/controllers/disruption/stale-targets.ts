import { WorkQueue } from '../../client/work-queue.ts';
import { MINUTE, type Task } from '../../kernel/task.ts';
import { conditionOf, isDeleting, type Key, setCondition } from '../../model/meta.ts';
import { isFinished } from '../../model/pods.ts';
import { timeOf, timestamp } from '../../model/time.ts';
import type { Pod } from '../../model/types/index.ts';
import type { ControllerContext } from '../context.ts';

const STALE_AFTER = 2 * MINUTE;

/** Takes back the DisruptionTarget condition of a pod that was never deleted after all. */
export function resetStaleTargets(context: ControllerContext): void {
  const { scope, client } = context;
  const pods = context.informers.of('Pod');
  const queue = new WorkQueue(context, { kind: 'Pod', sync });
  pods.on(({ key, object }) => {
    if (object && staleAt(object) < Infinity) queue.add(key);
  });

  function* sync(key: Key): Task {
    const pod = pods.get(key);
    if (!pod || staleAt(pod) === Infinity) return;
    if (staleAt(pod) > scope.now) return queue.addAfter(key, staleAt(pod) - scope.now, 'It should be gone by then');
    const conditions = setCondition(pod.status.conditions, {
      type: 'DisruptionTarget',
      status: 'False',
      lastProbeTime: null,
      lastTransitionTime: timestamp(scope.now),
    });
    const reason = 'It was marked for disruption 2 minutes ago, and never deleted';
    yield* client.updateStatus({ ...pod, status: { ...pod.status, conditions } }, reason);
  }
}

function staleAt(pod: Pod): number {
  const target = conditionOf(pod.status, 'DisruptionTarget');
  const pending =
    target?.status === 'True' && target.reason !== 'TerminationByKubelet' && !isDeleting(pod) && !isFinished(pod);
  return pending ? timeOf(target.lastTransitionTime) + STALE_AFTER : Infinity;
}
