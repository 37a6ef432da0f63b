import { WorkQueue } from '../../client/work-queue.ts';
import type { Waiting } from '../../journal/entries.ts';
import { SECOND, type Task } from '../../kernel/task.ts';
import { ApiError, attempt } from '../../model/errors.ts';
import { isDeleting, type Key, keyOf, withMeta } from '../../model/meta.ts';
import { TEMPLATE_HASH } from '../../model/templates.ts';
import type { Deployment, Pod } from '../../model/types/index.ts';
import type { ControllerContext } from '../context.ts';
import { Ownership } from '../shared/ownership.ts';
import { addAtResync } from '../shared/resync.ts';
import { cleanUp, rollBack, rollbackRevision } from './history.ts';
import { syncNewReplicaSet } from './new-replica-set.ts';
import { checkPausedConditions, progressDeadline, syncRolloutStatus } from './progress.ts';
import { rollOutRecreate } from './recreate.ts';
import { rollOutRolling } from './rolling.ts';
import { Rollout } from './rollout.ts';
import { isScalingEvent, scale } from './scale.ts';
import { calculateStatus, isComplete } from './status.ts';
import { awaitingRollout, endlessScaling, overlapping, paused } from './waits.ts';

/** Moves a Deployment's pods from its old ReplicaSets to the one that has its template. */
export function startDeploymentController(context: ControllerContext): void {
  const { scope, release, config, informers, events, journal } = context;
  const replicaSets = new Ownership(context, 'Deployment', 'ReplicaSet', release.has('workloadControllerRef'));
  const pods = new Ownership(context, 'ReplicaSet', 'Pod', release.has('controllerRef'));
  const retries = release.has('deploymentBackOff')
    ? { maxRetries: release.has('deploymentLongRetries') ? 15 : 5 }
    : { retryDelay: () => 1 };
  const workers = config['concurrent-deployment-syncs'];
  const queue = new WorkQueue(context, { kind: 'Deployment', sync, workers, ...retries });

  informers.of('Deployment').on(({ key }) => queue.add(key));
  replicaSets.watch((deployment) => queue.add(keyOf(deployment)));
  informers.of('Pod').on(({ object, last }) => object ?? podDeleted(last));

  /** No ReplicaSet counts a Terminating pod, so only this tells a Recreate rollout that the last one has gone. */
  function podDeleted(pod: Pod): void {
    const replicaSet = pods.ownerOf(pod);
    const deployment = replicaSet && replicaSets.ownerOf(replicaSet);
    if (deployment?.spec.strategy.type !== 'Recreate') return;
    if (replicaSets.of(deployment).every((set) => pods.of(set).length === 0)) queue.add(keyOf(deployment));
  }

  function* sync(key: Key): Task<Waiting | void> {
    const deployment = informers.of('Deployment').get(key);
    if (!deployment) return;
    const older = olderOverlapping(deployment);
    if (older) {
      addAtResync(queue, key, scope.now);
      return overlapping(older);
    }
    const rollout = new Rollout(context, deployment, yield* replicaSets.claim(deployment));
    noticeUnhashed(rollout);
    const outcome = yield* attempt(syncDeployment(rollout));
    if (!(outcome instanceof ApiError)) return outcome;
    if (!release.has('deploymentLongRetries')) addAtResync(queue, key, scope.now);
    throw outcome;
  }

  function* syncDeployment(rollout: Rollout): Task<Waiting | void> {
    const deleting = isDeleting(rollout.deployment);
    if (!deleting) yield* checkPausedConditions(rollout);
    yield* syncNewReplicaSet(rollout);
    if (deleting) return yield* rollout.writeStatus(calculateStatus(rollout));

    const { spec } = rollout.deployment;
    const revision = rollbackRevision(rollout.deployment);
    if (!spec.paused && revision !== undefined) return yield* rollBack(rollout, revision);
    if (spec.paused || isScalingEvent(rollout)) {
      if (release.has('proportionalScaling')) yield* scale(rollout);
      if (spec.paused && revision === undefined) yield* cleanUp(rollout);
      yield* rollout.writeStatus(calculateStatus(rollout));
      if (spec.paused) return paused(rollout);
      return awaitingRollout(rollout, isScalingEvent(rollout) ? endlessScaling(rollout) : undefined);
    }

    const waiting =
      spec.strategy.type === 'Recreate'
        ? yield* rollOutRecreate(rollout, (set) => pods.of(set))
        : yield* rollOutRolling(rollout);
    if (isComplete(rollout.deployment)) yield* cleanUp(rollout);
    yield* syncRolloutStatus(rollout);
    requeueStuckDeployment(rollout.deployment);
    return awaitingRollout(rollout, waiting);
  }

  function requeueStuckDeployment(deployment: Deployment): void {
    const due = progressDeadline(deployment) + SECOND;
    queue.addAtDeadline(keyOf(deployment), due, 'Without progress, its deadline will have passed by then');
  }

  function olderOverlapping(deployment: Deployment): Deployment | undefined {
    if (replicaSets.byControllerRef || !release.has('deploymentOverlapCheck')) return undefined;
    const { labels } = deployment.spec.template.metadata ?? {};
    const [oldest] = replicaSets.selecting(withMeta(deployment, { labels }));
    if (!oldest || oldest === deployment || isDeleting(deployment)) return undefined;
    const message = `found deployment ${keyOf(deployment)} has overlapping selector with an older deployment ${keyOf(oldest)}, skip syncing it`;
    events.warning(deployment, 'SelectorOverlap', message);
    return oldest;
  }

  function noticeUnhashed({ all }: Rollout): void {
    if (release.has('encodedHashInLabel') || all.every(({ spec }) => spec.selector.matchLabels?.[TEMPLATE_HASH]))
      return;
    journal.notice(
      'Old releases add pod-template-hash to a ReplicaSet that a Deployment adopts, and to its pods. That is not modelled.',
    );
  }
}
