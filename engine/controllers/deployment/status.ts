import { conditionOf, unlessEmpty } from '../../model/meta.ts';
import { timestamp } from '../../model/time.ts';
import type { Condition, Deployment } from '../../model/types/index.ts';
import { countIn, type Rollout, wantedBy } from './rollout.ts';

export type Status = Deployment['status'];

export function calculateStatus(rollout: Rollout): Status {
  const { deployment, all, newSet, context } = rollout;
  const available = countIn(all, 'availableReplicas');
  const status = {
    observedGeneration: deployment.metadata.generation,
    replicas: countIn(all, 'replicas') || undefined,
    updatedReplicas: newSet?.status.replicas || undefined,
    readyReplicas: countIn(all, 'readyReplicas') || undefined,
    availableReplicas: available || undefined,
    unavailableReplicas: Math.max(0, wantedBy(all) - available) || undefined,
    terminatingReplicas: context.release.has('terminatingReplicas') ? countIn(all, 'terminatingReplicas') : undefined,
    conditions: deployment.status.conditions,
    collisionCount: deployment.status.collisionCount,
  };
  if (!context.release.has('deploymentConditions')) return status;
  const isAvailable = available >= rollout.replicas - rollout.maxUnavailable;
  const condition: Condition = {
    type: 'Available',
    status: isAvailable ? 'True' : 'False',
    reason: isAvailable ? 'MinimumReplicasAvailable' : 'MinimumReplicasUnavailable',
    message: `Deployment ${isAvailable ? 'has' : 'does not have'} minimum availability.`,
  };
  return withCondition(status, condition, context.scope.now);
}

export function isComplete({ metadata, spec, status: current }: Deployment, status = current): boolean {
  const { replicas = 0, updatedReplicas = 0, availableReplicas = 0, observedGeneration } = status;
  const counts = [replicas, updatedReplicas, availableReplicas];
  return observedGeneration === metadata.generation && counts.every((amount) => amount === spec.replicas);
}

/** A Deployment's rule: the same status and reason change nothing, and a changed condition moves to the end. */
export function withCondition(status: Status, condition: Condition, now: number, renew = false): Status {
  const { type, reason, message } = condition;
  const old = conditionOf(status, type);
  const unchanged = old?.status === condition.status;
  if (unchanged && old.reason === reason && !renew) return status;
  const lastUpdateTime = timestamp(now);
  const lastTransitionTime = unchanged ? old.lastTransitionTime : lastUpdateTime;
  const next = { type, status: condition.status, lastUpdateTime, lastTransitionTime, reason, message };
  return { ...status, conditions: [...(withoutCondition(status, type).conditions ?? []), next] };
}

export const withoutCondition = (status: Status, type: string): Status =>
  conditionOf(status, type)
    ? { ...status, conditions: unlessEmpty(status.conditions?.filter((condition) => condition.type !== type)) }
    : status;
