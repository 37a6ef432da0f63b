import type { Waiting } from '../../journal/entries.ts';
import type { Task } from '../../kernel/task.ts';
import { isFinished } from '../../model/pods.ts';
import type { Pod, ReplicaSet } from '../../model/types/index.ts';
import { aFewOf } from '../shared/explain.ts';
import { createNewReplicaSet } from './new-replica-set.ts';
import { countIn, isScaledUp, type Rollout } from './rollout.ts';

export function* rollOutRecreate(rollout: Rollout, podsOf: (set: ReplicaSet) => Pod[]): Task<Waiting | undefined> {
  const { newSet, replicas } = rollout;
  const active = rollout.oldSets.filter(isScaledUp);
  for (const set of active) yield* rollout.scale(set, 0, 'Recreate ends every old pod before it starts a new one');
  const running = rollout.oldSets.flatMap(podsOf).filter((pod) => !isFinished(pod));
  if (active.length > 0 || running.length > 0 || countIn(rollout.oldSets, 'replicas') > 0)
    return {
      because: 'Its strategy is Recreate: no new pod starts until every old one has gone.',
      on: aFewOf(running),
    };

  const reason = `No old pod is left, and the Deployment wants ${replicas}`;
  if (!newSet) yield* createNewReplicaSet(rollout, replicas, reason);
  else if (newSet.spec.replicas !== replicas) yield* rollout.scale(newSet, replicas, reason);
  return undefined;
}
