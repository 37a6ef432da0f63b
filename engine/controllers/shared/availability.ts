import { availableAt, isAvailable, isReady } from '../../api/pods.ts';
import type { ApiObject, Pod } from '../../api/types/index.ts';
import type { Waiting } from '../../history/entries.ts';
import { formatDuration } from '../../kernel/duration.ts';
import { SECOND } from '../../kernel/task.ts';
import { aFewOf, count, lookAgain } from './explain.ts';
import type { Change } from './ownership.ts';

/** How much later than a pod is due a controller may look without being late: its allowance for clock skew. */
const TOLERANCE = 2 * SECOND;

export const becameReady = ({ old, object }: Change<Pod>): boolean =>
  old !== undefined && object !== undefined && !isReady(old) && isReady(object);

/** The pods that are Ready, but not yet for `minReadySeconds`. The first is due first. */
export const maturing = (pods: readonly Pod[], minReadySeconds: number | undefined, now: number): Pod[] =>
  minReadySeconds
    ? pods
        .filter((pod) => isReady(pod) && !isAvailable(pod, minReadySeconds, now))
        .toSorted((a, b) => availableAt(a) - availableAt(b))
    : [];

/** Why a workload's pods are not all available, given when its controller will next look. */
export function awaitingPods(
  owner: ApiObject & { spec: { minReadySeconds?: number } },
  pods: readonly Pod[],
  now: number,
  nextLook: number | undefined,
): Waiting | undefined {
  const { minReadySeconds } = owner.spec;
  const young = maturing(pods, minReadySeconds, now);
  const [next] = young;
  if (!next) {
    const unready = pods.filter((pod) => !isReady(pod));
    if (unready.length === 0) return undefined;
    return { because: `It waits for ${count(unready.length, 'pod')} to become Ready.`, on: aFewOf(unready) };
  }
  const rule = `A pod counts as available once it has been Ready for ${minReadySeconds} s (minReadySeconds)`;
  const lateness = (nextLook ?? Infinity) - availableAt(next, minReadySeconds);
  if (lateness <= TOLERANCE)
    return { because: `${rule}, and it waits for ${count(young.length, 'pod')} to get there.`, until: nextLook };
  const timer =
    nextLook === undefined
      ? 'No timer is set, so only another change will make it look.'
      : `Its timer is set for ${formatDuration(Math.round(lateness / SECOND) * SECOND)} after that pod is due.`;
  return {
    because: `${rule}, but only when the controller looks. Its queue keeps one timer, the earliest, so the timer for ${next.metadata.name} was dropped. ${timer}`,
    until: nextLook,
    cures: [lookAgain(next, availableAt(next))],
  };
}
