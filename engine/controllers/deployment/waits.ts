// What a Deployment waits for, in words.
import type { Waiting } from '../../journal/entries.ts';
import { targetOf } from '../../model/meta.ts';
import { DESIRED_REPLICAS } from '../../model/templates.ts';
import type { Deployment, ReplicaSet } from '../../model/types/index.ts';
import { aFewOf, cure, patchCure } from '../shared/explain.ts';
import { hasTimedOut } from './progress.ts';
import { countIn, isScaledUp, type Rollout, wantedBy } from './rollout.ts';
import { isComplete } from './status.ts';

/** The strategy's own wait, or else the wait for pods, and whether that has taken too long. */
export function awaitingRollout(rollout: Rollout, strategy?: Waiting): Waiting | undefined {
  const { deployment, oldSets } = rollout;
  if (isComplete(deployment)) return undefined;
  const waiting = strategy ?? {
    because: `Its ReplicaSets have ${countIn(rollout.all, 'availableReplicas')} available, and it wants ${rollout.replicas}.`,
    on: aFewOf(unsettled(rollout)),
  };
  if (!hasTimedOut(deployment)) return waiting;
  return {
    ...waiting,
    because: `${waiting.because} It has made no progress within its deadline of ${deployment.spec.progressDeadlineSeconds} s, which is only reported: nothing is rolled back.`,
    cures: oldSets.length > 0 ? [cure('Roll back', 'rollout undo', deployment)] : undefined,
  };
}

export function atRollingLimits(rollout: Rollout): Waiting {
  const { replicas, maxSurge, maxUnavailable, all } = rollout;
  return {
    because: `The rollout is at its limits. It may have ${replicas} desired + ${maxSurge} surge = ${replicas + maxSurge} pods, and has ${wantedBy(all)}. It must keep ${replicas} − ${maxUnavailable} unavailable = ${replicas - maxUnavailable} available, and has ${countIn(all, 'availableReplicas')}. The next old pod goes when one more new pod is available.`,
    on: aFewOf(unsettled(rollout)),
  };
}

export function paused(rollout: Rollout): Waiting | undefined {
  const { deployment, newSet, oldSets } = rollout;
  if (newSet && !oldSets.some(isScaledUp)) return awaitingRollout(rollout);
  return {
    because: 'It is paused, so its template is not rolled out.',
    cures: [cure('Resume the rollout', 'rollout resume', deployment)],
  };
}

export const endlessScaling = ({ all, replicas }: Rollout): Waiting => ({
  because: `A ReplicaSet's annotation says that the Deployment's size has changed, so each sync only scales. But scaling to ${replicas} changes nothing, so the annotation stays and the rollout does not move.`,
  cures: all
    .filter(isScaledUp)
    .map((set) => cure(`Correct ${set.metadata.name}`, 'annotate', set, `--overwrite ${DESIRED_REPLICAS}=${replicas}`)),
});

export function nameTaken(deployment: Deployment, holder: ReplicaSet): Waiting {
  const { name } = holder.metadata;
  const rehash = patchCure('Change the template, and so its hash', deployment, {
    template: { metadata: { annotations: { 'avoid-hash-of': name } } },
  });
  return {
    because: `A ReplicaSet is named after the hash of its template, and this template's Adler-32 hash collides with that of another one: the name ${name} is taken. Creating the new ReplicaSet fails with AlreadyExists, and the sync ends there, before any event, status or clean-up.`,
    on: [targetOf(holder)],
    cures: isScaledUp(holder) ? [rehash] : [cure('Delete the old ReplicaSet', 'delete', holder), rehash],
  };
}

export const overlapping = (older: Deployment): Waiting => ({
  because: `The selector of the older Deployment ${older.metadata.name} matches its pods too, so it is not synced.`,
  cures: [cure(`Delete Deployment ${older.metadata.name}`, 'delete', older)],
});

/** The new one first. */
const unsettled = ({ all }: Rollout): ReplicaSet[] =>
  all.filter(({ spec, status }) => spec.replicas !== (status.availableReplicas ?? 0)).toReversed();
