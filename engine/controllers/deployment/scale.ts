import type { Task } from '../../kernel/task.ts';
import { DESIRED_REPLICAS, MAX_REPLICAS, oldestFirst } from '../../model/templates.ts';
import type { ReplicaSet } from '../../model/types/index.ts';
import { isScaledUp, type Rollout, wantedBy } from './rollout.ts';

/** Whether the Deployment's size has changed since it last scaled one of its ReplicaSets. */
export function isScalingEvent({ context: { release }, all, newSet, replicas }: Rollout): boolean {
  if (!release.has('proportionalScaling') || (!newSet && !release.has('scalingBeforeRollout'))) return false;
  return all.some((set) => isScaledUp(set) && (annotated(set, DESIRED_REPLICAS) ?? replicas) !== replicas);
}

/** Resizes the ReplicaSets without moving the rollout on. */
export function* scale(rollout: Rollout): Task {
  const { all, newSet, replicas } = rollout;
  const active = all.filter(isScaledUp);
  if (active.length <= 1) {
    const set = active[0] ?? all.at(-1);
    if (set && set.spec.replicas !== replicas) yield* rollout.scale(set, replicas, `The Deployment wants ${replicas}`);
  } else if (newSet && isSaturated(newSet, replicas)) {
    for (const set of rollout.oldSets.filter(isScaledUp))
      yield* rollout.scale(set, 0, `The new ReplicaSet has all ${replicas} available`);
  } else if (rollout.deployment.spec.strategy.type === 'RollingUpdate') {
    yield* scaleProportionally(rollout, active);
  }
}

function* scaleProportionally(rollout: Rollout, active: ReplicaSet[]): Task {
  const allowed = rollout.replicas > 0 ? rollout.replicas + rollout.maxSurge : 0;
  const toAdd = allowed - wantedBy(active);
  // The largest goes first and takes what rounding leaves. Of equals, the newer grows first and the older shrinks first.
  const sorted = active.toSorted(
    (a, b) => b.spec.replicas - a.spec.replicas || (toAdd > 0 ? oldestFirst(b, a) : oldestFirst(a, b)),
  );
  let left = toAdd;
  const shares = sorted.map((set) => {
    const before = annotated(set, MAX_REPLICAS) || rollout.deployment.status.replicas || allowed || 1;
    const fraction = Math.round((set.spec.replicas * allowed) / before) - set.spec.replicas;
    const share = left === 0 ? 0 : toAdd > 0 ? Math.min(fraction, left) : Math.max(fraction, left);
    left -= share;
    return { set, share };
  });
  const reason = `Scaled during a rollout: ${wantedBy(active)} pods become ${allowed}, in proportion`;
  for (const { set, share } of shares) {
    yield* rollout.scale(set, Math.max(0, set.spec.replicas + share + left), reason);
    left = 0;
  }
}

const isSaturated = (set: ReplicaSet, replicas: number): boolean =>
  set.spec.replicas === replicas &&
  annotated(set, DESIRED_REPLICAS) === replicas &&
  (set.status.availableReplicas ?? 0) === replicas;

function annotated({ metadata }: ReplicaSet, key: string): number | undefined {
  const value = Number(metadata.annotations?.[key]);
  return Number.isInteger(value) ? value : undefined;
}
