import { conditionOf, isKind, targetOf } from '../../model/meta.ts';
import { revisionOf } from '../../model/templates.ts';
import type { ApiObject, DaemonSet, Deployment, StatefulSet } from '../../model/types/index.ts';
import type { Call, Command } from '../command.ts';
import { Failure } from '../errors.ts';
import { integer, TIMEOUT, toggle } from '../flags.ts';
import { kindWithGroup, rolloutCommand, rolloutTargets } from '../rollouts.ts';
import { deadlineAfter, watchUntil } from '../watch.ts';

const WATCH = toggle('watch w', 'Follow the rollout until it is done.', true);
const REVISION = integer('revision', 'Fail if the rollout is of another revision than this.');

type Progress = { waiting: string } | { done: string };

export const status: Command = {
  ...rolloutCommand('Follow a rollout until it is done.', [WATCH, REVISION, TIMEOUT]),
  readOnly: true,
  *run(call) {
    const objects = yield* rolloutTargets(call);
    if (objects.length === 0 && call.exitCode === 0) call.warn(`No resources found in ${call.namespace} namespace.`);
    const show = (object: ApiObject | undefined): boolean => {
      if (!object) throw new Failure('object has been deleted');
      const progress = progressOf(call, object);
      call.print('done' in progress ? progress.done : progress.waiting);
      return 'done' in progress || !call.get(WATCH);
    };
    yield* call.each(objects, function* (object) {
      if (!(yield* watchUntil(call, targetOf(object), deadlineAfter(call, call.get(TIMEOUT)), show)))
        throw new Failure('timed out waiting for the condition');
    });
  },
};

function progressOf(call: Call, object: ApiObject): Progress {
  if (isKind(object, 'Deployment')) return deploymentProgress(object, call.get(REVISION));
  if (!isKind(object, 'DaemonSet') && !isKind(object, 'StatefulSet'))
    throw new Failure(`no status viewer has been implemented for ${kindWithGroup(object)}`);
  if (object.spec.updateStrategy?.type !== 'RollingUpdate')
    throw new Failure('rollout status is only available for RollingUpdate strategy type');
  return object.kind === 'DaemonSet' ? daemonSetProgress(object) : statefulSetProgress(object);
}

const isObserved = ({ metadata, status }: Deployment | DaemonSet | StatefulSet): boolean =>
  (status.observedGeneration ?? 0) >= (metadata.generation ?? 0);

function deploymentProgress(deployment: Deployment, revision: number): Progress {
  if (revision > 0 && revision !== revisionOf(deployment))
    throw new Failure(
      `desired revision (${revision}) is different from the running revision (${revisionOf(deployment)})`,
    );
  if (!isObserved(deployment)) return { waiting: 'Waiting for deployment spec update to be observed...' };
  const name = `deployment "${deployment.metadata.name}"`;
  if (conditionOf(deployment.status, 'Progressing')?.reason === 'ProgressDeadlineExceeded')
    throw new Failure(`${name} exceeded its progress deadline`);
  const { replicas = 0, updatedReplicas: updated = 0, availableReplicas: available = 0 } = deployment.status;
  const desired = deployment.spec.replicas;
  if (updated < desired) return unfinished(name, `${updated} out of ${desired} new replicas have been updated`);
  if (replicas > updated) return unfinished(name, `${replicas - updated} old replicas are pending termination`);
  if (available < updated) return unfinished(name, `${available} of ${updated} updated replicas are available`);
  return { done: `${name} successfully rolled out` };
}

function daemonSetProgress(set: DaemonSet): Progress {
  if (!isObserved(set)) return { waiting: 'Waiting for daemon set spec update to be observed...' };
  const name = `daemon set "${set.metadata.name}"`;
  const desired = set.status.desiredNumberScheduled;
  const { updatedNumberScheduled: updated = 0, numberAvailable: available = 0 } = set.status;
  if (updated < desired) return unfinished(name, `${updated} out of ${desired} new pods have been updated`);
  if (available < desired) return unfinished(name, `${available} of ${desired} updated pods are available`);
  return { done: `${name} successfully rolled out` };
}

function statefulSetProgress(set: StatefulSet): Progress {
  if (!isObserved(set)) return { waiting: 'Waiting for statefulset spec update to be observed...' };
  const { readyReplicas: ready = 0, updatedReplicas: updated = 0, currentReplicas: current = 0 } = set.status;
  const { replicas, updateStrategy } = set.spec;
  if (ready < replicas) return { waiting: `Waiting for ${replicas - ready} pods to be ready...` };
  if (updateStrategy?.rollingUpdate) {
    const due = replicas - (updateStrategy.rollingUpdate.partition ?? 0);
    if (updated >= due) return { done: `partitioned roll out complete: ${updated} new pods have been updated...` };
    return {
      waiting: `Waiting for partitioned roll out to finish: ${updated} out of ${due} new pods have been updated...`,
    };
  }
  const revision = set.status.updateRevision;
  if (revision !== set.status.currentRevision)
    return { waiting: `waiting for statefulset rolling update to complete ${updated} pods at revision ${revision}...` };
  return { done: `statefulset rolling update complete ${current} pods at revision ${revision}...` };
}

const unfinished = (name: string, detail: string): Progress => ({
  waiting: `Waiting for ${name} rollout to finish: ${detail}...`,
});
