import type { Waiting } from '../../journal/entries.ts';
import type { Task } from '../../kernel/task.ts';
import type { ReplicaSet } from '../../model/types/index.ts';
import { createNewReplicaSet } from './new-replica-set.ts';
import { countIn, type Rollout, wantedBy } from './rollout.ts';
import { atRollingLimits } from './waits.ts';

/** Takes one step: the new ReplicaSet up as far as the surge allows, or else the old ones down. */
export function* rollOutRolling(rollout: Rollout): Task<Waiting | undefined> {
  if (!rollout.newSet) yield* createNewReplicaSet(rollout, ...nextSize(rollout, 0));
  const { newSet } = rollout;
  if (!newSet) return undefined;
  const [size, reason] = nextSize(rollout, newSet.spec.replicas);
  if (size === newSet.spec.replicas) yield* reconcileOldReplicaSets(rollout, newSet);
  else yield* rollout.scale(newSet, size, reason);
  return wantedBy(rollout.oldSets) > 0 ? atRollingLimits(rollout) : undefined;
}

function nextSize({ replicas, maxSurge, all }: Rollout, size: number): [size: number, reason: string] {
  if (size >= replicas) return [replicas, `The Deployment wants ${replicas}`];
  const room = Math.max(0, replicas + maxSurge - wantedBy(all));
  const reason = `${replicas} desired + ${maxSurge} surge − ${wantedBy(all)} existing: room for ${room}`;
  return [Math.min(replicas, size + room), reason];
}

function* reconcileOldReplicaSets(rollout: Rollout, newSet: ReplicaSet): Task {
  const minAvailable = rollout.replicas - rollout.maxUnavailable;
  // New pods that are not available yet count against the budget, so a broken template cannot take all old pods down.
  const budget = wantedBy(rollout.all) - minAvailable - unavailableIn(newSet);
  // A ReplicaSet with more available than it wants has not caught up with the last step, and would be counted twice.
  if (budget <= 0 || rollout.oldSets.some((set) => set.spec.replicas > 0 && unavailableIn(set) < 0)) return;
  yield* scaleDownOld(rollout, budget, unavailableIn, 'Its pods that are not available can go at no cost');
  const available = countIn(rollout.all, 'availableReplicas');
  const spare = available - minAvailable;
  const reason = `${available} available − ${minAvailable} that must be: ${spare} may go`;
  yield* scaleDownOld(rollout, spare, (set) => set.spec.replicas, reason);
}

/** Oldest first, and from each at most `most`. */
function* scaleDownOld(rollout: Rollout, total: number, most: (set: ReplicaSet) => number, reason: string): Task {
  let left = total;
  for (const set of rollout.oldSets) {
    const amount = Math.min(left, most(set));
    if (amount <= 0) continue;
    yield* rollout.scale(set, set.spec.replicas - amount, reason);
    left -= amount;
  }
}

const unavailableIn = ({ spec, status }: ReplicaSet): number => spec.replicas - (status.availableReplicas ?? 0);
