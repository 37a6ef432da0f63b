import type { Client } from '../../client/client.ts';
import type { Context } from '../../client/connection.ts';
import type { Task } from '../../kernel/task.ts';
import { ApiError, attempt } from '../../model/errors.ts';
import { conditionOf, keyOf, unlessEmpty } from '../../model/meta.ts';
import { timestamp } from '../../model/time.ts';
import type { Condition, ReplicaSetStatus } from '../../model/types/index.ts';
import { isEqual } from '../../util/json.ts';
import type { Unavailability } from '../shared/availability.ts';
import type { ActivePods, Replicated } from './active-pods.ts';

export function calculateStatus(
  { release, scope }: Context,
  set: Replicated,
  { size: active, fullyLabeled }: ActivePods,
  { unready, notYetAvailable }: Unavailability,
  refusal: ApiError | undefined,
): ReplicaSetStatus {
  const ready = active - unready;
  const available = ready - notYetAvailable;
  const conditions: Condition[] = set.status.conditions?.filter(({ type }) => type !== 'ReplicaFailure') ?? [];
  if (refusal && release.has('replicaFailureCondition')) {
    const reason = active < set.spec.replicas ? 'FailedCreate' : 'FailedDelete';
    const details = { lastTransitionTime: timestamp(scope.now), reason, message: refusal.message };
    conditions.push(
      conditionOf(set.status, 'ReplicaFailure') ?? { type: 'ReplicaFailure', status: 'True', ...details },
    );
  }
  return {
    replicas: active,
    fullyLabeledReplicas: fullyLabeled || undefined,
    readyReplicas: ready || undefined,
    availableReplicas: available || undefined,
    observedGeneration: set.metadata.generation,
    conditions: unlessEmpty(conditions),
  };
}

/** Tries once more on a fresh copy, since the Deployment controller often writes first. */
export function* updateStatus(client: Client, set: Replicated, status: ReplicaSetStatus): Task {
  if (isEqual(set.status, status)) return;
  const reason = `Of ${status.replicas} counted, ${status.readyReplicas ?? 0} Ready and ${status.availableReplicas ?? 0} available`;
  if ((yield* attempt(client.updateStatus({ ...set, status }, reason))) instanceof ApiError)
    yield* client.updateStatus({ ...(yield* client.get(set.kind, keyOf(set))), status }, reason);
}
