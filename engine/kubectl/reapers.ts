// On releases without cascading deletion in the server, kubectl's reapers remove a workload's pods first.
import { MINUTE, SECOND, type Task } from '../kernel/task.ts';
import { ignoring } from '../model/errors.ts';
import { groupKindOf } from '../model/group-kind.ts';
import { matches } from '../model/labels.ts';
import { isKind, keyOf, targetOf } from '../model/meta.ts';
import type { ApiObject, DaemonSet, Deployment, Job, ReplicationController } from '../model/types/index.ts';
import { valueAt } from '../util/json.ts';
import type { Call } from './command.ts';
import { Failure } from './errors.ts';
import { untilNextPoll, watchUntil } from './watch.ts';
import { withPodSpec, withSpec } from './workloads.ts';
import type { Edit } from './writing.ts';

const TIMEOUT = 5 * MINUTE;

/** Removes what the object controls, and leaves the object itself to be deleted. */
export function* reap(call: Call, object: ApiObject): Task {
  if (isKind(object, 'Deployment')) return yield* reapDeployment(call, object);
  if (isKind(object, 'DaemonSet')) return yield* reapDaemonSet(call, object);
  if (isKind(object, 'Job')) return yield* reapJob(call, object);
  if (isKind(object, 'ReplicationController') && (yield* hasExactOverlap(call, object))) return;
  if (!isKind(object, 'ReplicationController') && !isKind(object, 'ReplicaSet') && !isKind(object, 'StatefulSet'))
    return;
  const timeout = TIMEOUT + 10 * SECOND * object.spec.replicas;
  yield* changeAndPoll(call, object, (current) => withSpec(current, { replicas: 0 }), timeout, 'replicas');
}

function* reapDeployment(call: Call, deployment: Deployment): Task {
  const stopped = { replicas: 0, paused: true, revisionHistoryLimit: 0 };
  yield* changeAndPoll(call, deployment, (current) => withSpec(current, stopped), MINUTE);
  for (const set of yield* call.client.list('ReplicaSet', deployment.metadata.namespace, deployment.spec.selector)) {
    yield* ignoring(['NotFound'], reap(call, set));
    yield* deleteDependent(call, set);
  }
}

function* reapDaemonSet(call: Call, set: DaemonSet): Task {
  const nowhere = { ...set.spec.template.spec, nodeSelector: { [set.metadata.uid]: set.metadata.uid } };
  const counts = ['currentNumberScheduled', 'numberMisscheduled'];
  yield* changeAndPoll(call, set, (current) => withPodSpec(current, nowhere), TIMEOUT, ...counts);
}

function* reapJob(call: Call, job: Job): Task {
  yield* changeAndPoll(call, job, (current) => withSpec(current, { parallelism: 0 }), TIMEOUT, 'active');
  if (!job.spec.selector) return;
  for (const pod of yield* call.client.list('Pod', job.metadata.namespace, job.spec.selector))
    yield* deleteDependent(call, pod);
}

/** Whether another controller has the same selector, and so keeps the pods. A partial overlap is an error. */
function* hasExactOverlap(call: Call, { metadata, spec }: ReplicationController): Task<boolean> {
  const overlaps = (yield* call.client.list('ReplicationController', metadata.namespace))
    .filter((other) => other.metadata.uid !== metadata.uid)
    .map((other) => ({
      name: other.metadata.name,
      narrower: matches({ matchLabels: spec.selector }, other.spec.selector),
      wider: matches({ matchLabels: other.spec.selector }, spec.selector),
    }));
  const partial = overlaps.filter(({ narrower, wider }) => narrower !== wider).map(({ name }) => name);
  if (partial.length === 0) return overlaps.some(({ wider }) => wider);
  throw new Failure(
    `Detected overlapping controllers for rc ${metadata.name}: ${partial.join(',')}, please manage deletion individually with --cascade=false.`,
  );
}

/** Waits until the controller has seen the change, and these counts of the status are zero. */
function* changeAndPoll(call: Call, object: ApiObject, edit: Edit, timeout: number, ...counts: string[]): Task {
  const reason = `${call.reason}, which empties a workload before it deletes it`;
  const { generation = 0 } = (yield* call.client.patch(groupKindOf(object), keyOf(object), edit, reason)).metadata;
  const start = call.now;
  const isEmpty = (current: ApiObject | undefined): boolean =>
    Number(valueAt(current, 'status', 'observedGeneration') ?? generation) >= generation &&
    counts.every((count) => !valueAt(current, 'status', count));
  if (!(yield* watchUntil(call, targetOf(object), start + timeout, isEmpty)))
    throw new Failure(`timed out waiting for "${object.metadata.name}" to be synced`);
  yield* untilNextPoll(call, start);
}

const deleteDependent = (call: Call, object: ApiObject): Task<unknown> =>
  ignoring(
    ['NotFound'],
    call.client.delete(groupKindOf(object), keyOf(object), call.reason, { propagation: 'Background' }),
  );
