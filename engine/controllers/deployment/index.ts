import { ApiError, attempt } from '../../model/errors.ts';
import { isDeleting, type Key, keyOf, withMeta } from '../../model/meta.ts';
import { TEMPLATE_HASH } from '../../model/templates.ts';
import type { Deployment, Pod } from '../../model/types/index.ts';
import { WorkQueue } from '../../client/work-queue.ts';
import type { Waiting } from '../../journal/entries.ts';
import { SECOND, type Task } from '../../kernel/task.ts';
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

export class DeploymentController {
  private readonly replicaSets: Ownership<'Deployment', 'ReplicaSet'>;
  private readonly pods: Ownership<'ReplicaSet', 'Pod'>;
  private readonly queue: WorkQueue;

  constructor(private readonly context: ControllerContext) {
    const { release } = context;
    this.replicaSets = new Ownership(context, {
      owner: 'Deployment',
      dependent: 'ReplicaSet',
      byControllerRef: release.has('workloadControllerRef'),
    });
    this.pods = new Ownership(context, {
      owner: 'ReplicaSet',
      dependent: 'Pod',
      byControllerRef: release.has('controllerRef'),
    });
    const retries = release.has('deploymentBackOff')
      ? { maxRetries: release.has('deploymentLongRetries') ? 15 : 5 }
      : { retryDelay: () => 1 };
    this.queue = new WorkQueue(context, {
      kind: 'Deployment',
      sync: (key) => this.sync(key),
      workers: context.flags.controllerManager['concurrent-deployment-syncs'],
      ...retries,
    });

    const { informers } = context;
    informers.of('Deployment').on(({ key }) => this.queue.add(key));
    this.replicaSets.watch((deployment) => this.queue.add(keyOf(deployment)));
    informers.of('Pod').on(({ object, last }) => object ?? this.podDeleted(last));
  }

  /** No ReplicaSet counts a Terminating pod, so only this tells a Recreate rollout that the last one has gone. */
  private podDeleted(pod: Pod): void {
    const replicaSet = this.pods.ownerOf(pod);
    const deployment = replicaSet && this.replicaSets.ownerOf(replicaSet);
    if (deployment?.spec.strategy.type !== 'Recreate') return;
    if (this.replicaSets.of(deployment).every((set) => this.pods.of(set).length === 0))
      this.queue.add(keyOf(deployment));
  }

  private *sync(key: Key): Task<Waiting | void> {
    const { informers, release, scope } = this.context;
    const deployment = informers.of('Deployment').get(key);
    if (!deployment) return;
    const older = this.olderOverlapping(deployment);
    if (older) {
      addAtResync(this.queue, key, scope.now);
      return overlapping(older);
    }
    const rollout = new Rollout(this.context, deployment, yield* this.replicaSets.claim(deployment));
    this.noticeUnhashed(rollout);
    const outcome = yield* attempt(this.syncDeployment(rollout));
    if (!(outcome instanceof ApiError)) return outcome;
    if (!release.has('deploymentLongRetries')) addAtResync(this.queue, key, scope.now);
    throw outcome;
  }

  private *syncDeployment(rollout: Rollout): Task<Waiting | void> {
    const deleting = isDeleting(rollout.deployment);
    if (!deleting) yield* checkPausedConditions(rollout);
    yield* syncNewReplicaSet(rollout);
    if (deleting) return yield* rollout.writeStatus(calculateStatus(rollout));

    const { spec } = rollout.deployment;
    const revision = rollbackRevision(rollout.deployment);
    if (!spec.paused && revision !== undefined) return yield* rollBack(rollout, revision);
    if (spec.paused || isScalingEvent(rollout)) {
      if (this.context.release.has('proportionalScaling')) yield* scale(rollout);
      if (spec.paused && revision === undefined) yield* cleanUp(rollout);
      yield* rollout.writeStatus(calculateStatus(rollout));
      if (spec.paused) return paused(rollout);
      return awaitingRollout(rollout, isScalingEvent(rollout) ? endlessScaling(rollout) : undefined);
    }

    const waiting =
      spec.strategy.type === 'Recreate'
        ? yield* rollOutRecreate(rollout, (set) => this.pods.of(set))
        : yield* rollOutRolling(rollout);
    if (isComplete(rollout.deployment)) yield* cleanUp(rollout);
    yield* syncRolloutStatus(rollout);
    this.requeueStuckDeployment(rollout.deployment);
    return awaitingRollout(rollout, waiting);
  }

  private requeueStuckDeployment(deployment: Deployment): void {
    const due = progressDeadline(deployment) + SECOND;
    this.queue.addAtDeadline(keyOf(deployment), due, 'Without progress, its deadline will have passed by then');
  }

  private olderOverlapping(deployment: Deployment): Deployment | undefined {
    if (this.replicaSets.byControllerRef || !this.context.release.has('deploymentOverlapCheck')) return undefined;
    const { namespace, name } = deployment.metadata;
    const [oldest] = this.replicaSets.selecting(
      withMeta(deployment, { labels: deployment.spec.template.metadata?.labels }),
    );
    if (!oldest || oldest === deployment || isDeleting(deployment)) return undefined;
    this.context.events.warning(
      deployment,
      'SelectorOverlap',
      `found deployment ${namespace}/${name} has overlapping selector with an older deployment ${keyOf(oldest)}, skip syncing it`,
    );
    return oldest;
  }

  private noticeUnhashed({ all }: Rollout): void {
    const { release, journal } = this.context;
    if (release.has('encodedHashInLabel') || all.every(({ spec }) => spec.selector.matchLabels?.[TEMPLATE_HASH]))
      return;
    journal.notice(
      'Old releases add pod-template-hash to a ReplicaSet that a Deployment adopts, and to its pods. That is not modelled.',
    );
  }
}
