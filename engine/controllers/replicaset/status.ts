import type { Context } from '../../api/context.ts';
import { ApiError, attempt } from '../../api/errors.ts';
import { isEqual } from '../../api/json.ts';
import { matches } from '../../api/labels.ts';
import { conditionOf, keyOf, unlessEmpty } from '../../api/meta.ts';
import { isAvailable, isReady } from '../../api/pods.ts';
import { timestamp } from '../../api/time.ts';
import type { Condition, Pod, ReplicaSet, ReplicaSetStatus, ReplicationController } from '../../api/types/index.ts';
import type { Client } from '../../client/client.ts';
import type { Task } from '../../kernel/task.ts';

export type Replicated = ReplicaSet | ReplicationController;

export function calculateStatus(
  { release, scope }: Context,
  set: Replicated,
  pods: readonly Pod[],
  refusal: ApiError | undefined,
): ReplicaSetStatus {
  const templateLabels = { matchLabels: set.spec.template.metadata?.labels };
  let [labeled, ready, available] = [0, 0, 0];
  for (const pod of pods) {
    if (matches(templateLabels, pod.metadata.labels)) labeled++;
    if (!isReady(pod)) continue;
    ready++;
    if (isAvailable(pod, set.spec.minReadySeconds, scope.now)) available++;
  }
  const conditions: Condition[] = set.status.conditions?.filter(({ type }) => type !== 'ReplicaFailure') ?? [];
  if (refusal && release.has('replicaFailureCondition')) {
    conditions.push(
      conditionOf(set.status, 'ReplicaFailure') ?? {
        type: 'ReplicaFailure',
        status: 'True',
        lastTransitionTime: timestamp(scope.now),
        reason: pods.length < set.spec.replicas ? 'FailedCreate' : 'FailedDelete',
        message: refusal.message,
      },
    );
  }
  return {
    replicas: pods.length,
    fullyLabeledReplicas: labeled || undefined,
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
