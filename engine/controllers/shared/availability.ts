import { availableAt, isAvailable, isReady } from '../../model/pods.ts';
import type { ApiObject, Pod } from '../../model/types/index.ts';
import type { Change } from '../../client/informer.ts';
import type { Waiting } from '../../journal/entries.ts';
import { formatDuration } from '../../kernel/duration.ts';
import { SECOND } from '../../kernel/task.ts';
import { aFewOf, count, lookAgain } from './explain.ts';

/** How much later than a pod is due a controller may look without being late: its allowance for clock skew. */
const TOLERANCE = 2 * SECOND;

export const becameReady = ({ old, object }: Change<Pod>): boolean =>
  old !== undefined && object !== undefined && !isReady(old) && isReady(object);

/** How many of a workload's pods are not available. */
export interface Shortfall {
  unready: number;
  /** At least the first few. */
  someUnready: readonly Pod[];
  /** Ready, but not yet for `minReadySeconds`. */
  young: number;
  /** The young one that is due first. */
  next: Pod | undefined;
}

export function shortfallOf(pods: readonly Pod[], minReadySeconds: number | undefined, now: number): Shortfall {
  const unready = pods.filter((pod) => !isReady(pod));
  const young = minReadySeconds ? pods.filter((pod) => isReady(pod) && !isAvailable(pod, minReadySeconds, now)) : [];
  const [next] = young.toSorted((a, b) => availableAt(a) - availableAt(b));
  return { unready: unready.length, someUnready: unready, young: young.length, next };
}

/** Why a workload's pods are not all available, given when its controller will next look. */
export function awaitingPods(
  owner: ApiObject & { spec: { minReadySeconds?: number } },
  { unready, someUnready, young, next }: Shortfall,
  nextLook: number | undefined,
): Waiting | undefined {
  const { minReadySeconds } = owner.spec;
  if (!next) {
    if (unready === 0) return undefined;
    return { because: `It waits for ${count(unready, 'pod')} to become Ready.`, on: aFewOf(someUnready) };
  }
  const rule = `A pod counts as available once it has been Ready for ${minReadySeconds} s (minReadySeconds)`;
  const lateness = (nextLook ?? Infinity) - availableAt(next, minReadySeconds);
  if (lateness <= TOLERANCE)
    return { because: `${rule}, and it waits for ${count(young, 'pod')} to get there.`, until: nextLook };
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
