import type { Task } from '../../kernel/task.ts';
import { ApiError, attempt, noSuchResource } from '../../model/errors.ts';
import { isKind, targetOf } from '../../model/meta.ts';
import { specReplicasOf, scaleOf, withReplicas } from '../../model/scale.ts';
import type { ApiObject } from '../../model/types/index.ts';
import type { Call, Command } from '../command.ts';
import { aggregate, Failure } from '../errors.ts';
import { duration, integer } from '../flags.ts';
import { fetch, queriesOf } from '../resolve.ts';
import { watchUntil } from '../watch.ts';
import { withSpec } from '../workloads.ts';
import { CHANGE_FLAGS, changeAndReport, DRY_RUN, recordAfter, report, UNMODELLED, writeOptions } from '../writing.ts';

const REPLICAS = integer('replicas', 'The new number of replicas. Required.');
const CURRENT_REPLICAS = integer('current-replicas', 'Scale only if there are this many now.', -1);
const TIMEOUT = duration('timeout', 'How long to wait for the replicas to exist. Zero does not wait.');

export const scale: Command = {
  summary: 'Set the size of a Deployment, ReplicaSet, ReplicationController or StatefulSet.',
  usage: '--replicas=COUNT (-f FILENAME | TYPE NAME)',
  flags: [...CHANGE_FLAGS, REPLICAS, CURRENT_REPLICAS, TIMEOUT],
  required: [REPLICAS],
  unmodelled: `${UNMODELLED} resource-version`,
  takes: 'any',
  *run(call) {
    if (call.get(REPLICAS) < 0)
      throw new Failure('The --replicas=COUNT flag is required, and COUNT must be greater than or equal to 0');
    const found: (ApiObject[] | ApiError)[] = [];
    for (const query of yield* queriesOf(call, call.args)) found.push(yield* attempt(fetch(call, query)));
    const objects = found.flatMap((result) => (result instanceof ApiError ? [] : result));
    const refusals = found.filter((result) => result instanceof ApiError);
    if (objects.length === 0)
      throw new Failure(`no objects passed to scale ${aggregate(refusals.map(({ message }) => message))}`.trim());
    for (const object of objects) yield* scaleObject(call, object);
    for (const refusal of refusals) call.fail(refusal);
  },
};

function* scaleObject(call: Call, object: ApiObject): Task {
  const [replicas, expected] = [call.get(REPLICAS), call.get(CURRENT_REPLICAS)];
  // Only the reapers needed to scale a Job, so that was removed in the same release as they were.
  if (isKind(object, 'Job') && !call.release.has('serverSideDeletion'))
    return yield* changeAndReport(call, object, 'scaled', (now) => withSpec(now, { parallelism: replicas }));
  const target = targetOf(object);
  const paths = call.discovery.byKind(target.kind)?.scale;
  if (!paths) throw noSuchResource();
  const desired = specReplicasOf(object, paths);
  if (expected >= 0 && expected !== desired) throw new Failure(`Expected replicas to be ${expected}, was ${desired}`);
  if (call.get(DRY_RUN) !== 'client') yield* call.client.scale(target, replicas, call.reason, writeOptions(call));
  yield* recordAfter(call, object);
  if (call.get(TIMEOUT) > 0 && call.get(DRY_RUN) === 'none') {
    const isScaled = (now: ApiObject | undefined): boolean => !now || scaleOf(now, paths).current === replicas;
    if (!(yield* watchUntil(call, target, call.now + call.get(TIMEOUT), isScaled)))
      throw new Failure(`timed out waiting for "${object.metadata.name}" to be synced`);
  }
  report(call, withReplicas(object, paths, replicas), 'scaled');
}
