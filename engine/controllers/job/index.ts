import { ApiError, attempt } from '../../model/errors.ts';
import { outcomeOf } from '../../model/jobs.ts';
import { isDeleting, type Key, keyOf } from '../../model/meta.ts';
import { timestamp } from '../../model/time.ts';
import type { Job } from '../../model/types/index.ts';
import type { Informer } from '../../client/informer.ts';
import { backOff } from '../../client/rate-limit.ts';
import { SyncError, WorkQueue } from '../../client/work-queue.ts';
import type { Waiting } from '../../journal/entries.ts';
import { MINUTE, SECOND, type Task } from '../../kernel/task.ts';
import type { ControllerContext } from '../context.ts';
import { podsRefused } from '../shared/explain.ts';
import { Ownership } from '../shared/ownership.ts';
import { PodControl } from '../shared/pod-control.ts';
import { delayAfter, updateBackoffRecord, NO_BACKOFF, type BackoffRecord } from './back-off.ts';
import { type JobState, stateOf } from './state.ts';
import { Finalizers, TRACKING_FINALIZER } from './finalizers.ts';
import { NO_PLAN, type Plan, planPods } from './plan.ts';
import { Status } from './status.ts';
import { deadlineOf, type FinishedCondition, finishedConditionOf } from './finished.ts';
import { waitOf } from './waits.ts';

const BUILT_IN = 'kubernetes.io/job-controller';
const BATCH_PERIOD = SECOND;

/** Runs a Job's pods until enough have succeeded, or it gives up. */
export class JobController {
  private readonly jobs: Informer<'Job'>;
  private readonly ownership: Ownership<'Job', 'Pod'>;
  private readonly podControl: PodControl;
  private readonly finalizers: Finalizers;
  private readonly queue: WorkQueue;
  private readonly tracks: boolean;
  private readonly backoffRecords = new Map<Key, BackoffRecord>();
  /** The back-off of old releases: how many syncs in a row have failed, or met a new failed pod. */
  private readonly requeues = new Map<Key, number>();

  constructor(private readonly context: ControllerContext) {
    const { release, informers } = context;
    this.tracks = release.has('jobTrackingFinalizers');
    const byControllerRef = this.tracks || release.has('jobControllerRef');
    const finalizer = this.tracks ? TRACKING_FINALIZER : undefined;
    this.jobs = informers.of('Job');
    this.ownership = new Ownership(context, 'Job', 'Pod', byControllerRef, finalizer);
    this.podControl = new PodControl(context, byControllerRef);
    this.finalizers = new Finalizers(context);
    const retryDelay = (failures: number): number =>
      release.has('jobBatchedSyncs') ? backOff(SECOND, failures, MINUTE) : delayAfter(failures + 1, release);
    this.queue = new WorkQueue(context, {
      kind: 'Job',
      sync: (key) => this.sync(key),
      retryDelay,
      workers: context.flags.controllerManager['concurrent-job-syncs'],
    });

    this.jobs.on(({ key, old, object }) => {
      const onlyStatus = object && !outcomeOf(object) && old?.metadata.generation === object.metadata.generation;
      const delay = old && onlyStatus && release.has('jobBatchedSyncs') ? BATCH_PERIOD : 0;
      this.queue.addAfter(key, delay, 'Changes are batched for a second');
    });
    this.ownership.watch((job, change) => {
      if (outcomeOf(job)) return;
      if (change) this.podControl.observe(job, change);
      const failed = change?.object?.status.phase === 'Failed' && !isDeleting(change.last);
      const penalty = failed ? delayAfter(this.requeues.get(keyOf(job)) ?? 0, release) : 0;
      if (penalty > 0) return this.queue.addAfter(keyOf(job), penalty, 'Another pod has failed, so it backs off');
      const delay = release.has('jobReadyCount') ? BATCH_PERIOD : 0;
      this.queue.addAfter(keyOf(job), delay, 'Changes are batched for a second');
    });
  }

  private *sync(key: Key): Task<Waiting | void> {
    const job = this.jobs.get(key);
    const outcome = job && outcomeOf(job);
    if (!job || outcome) {
      this.podControl.expectations.forget(key);
      this.backoffRecords.delete(key);
      this.requeues.delete(key);
      return outcome?.type === 'Failed' ? { because: `It has failed for good: ${outcome.message}.` } : undefined;
    }
    const { managedBy = BUILT_IN } = job.spec;
    if (managedBy !== BUILT_IN) return { because: `It is left to ${managedBy}, which does not run in this cluster.` };
    if (this.context.release.has('jobBackoffRecord')) return yield* this.syncJob(key, job);

    // On old releases a refused call, even a mere conflict, lengthens the same back-off as a failed pod.
    const result = yield* attempt(this.syncJob(key, job));
    if (!(result instanceof ApiError)) return result;
    this.requeue(key, `Retry after: ${result.message}`);
    return result instanceof SyncError ? { ...result.waiting, until: this.queue.dueAt(key) } : undefined;
  }

  private *syncJob(key: Key, job: Job): Task<Waiting | void> {
    const { scope, release } = this.context;
    const satisfied = this.podControl.expectations.satisfied(key);
    const pods = yield* this.ownership.claim(job);
    const tracked = this.tracks ? pods.filter((pod) => this.finalizers.holds(pod)) : undefined;
    const state = stateOf(started(job, scope.now), pods, tracked);
    const record = this.backoffRecordOf(key, state);
    const ending = satisfied ? finishedConditionOf(state, release, scope.now) : undefined;
    const manages = satisfied && !ending && !isDeleting(job);

    let plan = manages ? planPods(state, record, release, scope.now) : NO_PLAN;
    const leavesPods = ending?.type === 'Complete' && !release.has('jobStopsSurplusPods');
    if (ending && !leavesPods)
      plan = { ...NO_PLAN, victims: state.active, reason: ending.message ?? 'The Job has ended' };
    // Before the status is written, so that the back-off ends on time even if that write is refused.
    if (plan.notBefore !== undefined)
      this.queue.addAfter(key, Math.max(BATCH_PERIOD, plan.notBefore - scope.now), 'Its back-off ends');
    const refusal = yield* attempt(this.carryOut(job, plan, ending));
    const refused = refusal instanceof ApiError;

    const status = new Status(job, state, this.context);
    status.countLivePods(refused ? NO_PLAN : plan);
    if (manages) status.noteSuspension();
    const finished = yield* this.writeStatus(status, state, refused ? undefined : ending);
    if (record.failures > 0) this.backoffRecords.set(key, record);
    else this.backoffRecords.delete(key);
    if (refused) throw new SyncError(refusal, podsRefused(refusal, job));
    if (finished) return;

    if (!release.has('jobBackoffRecord')) this.backOffByQueue(key, job, state, status.job !== job);
    const deadline = deadlineOf(status.job);
    if (!ending && deadline > scope.now && deadline < Infinity)
      this.queue.addAfter(key, deadline - scope.now, 'Its activeDeadlineSeconds run out');
    return waitOf(state, plan, ending);
  }

  private *carryOut(job: Job, { create, victims, reason }: Plan, ending: FinishedCondition | undefined): Task {
    if (create.length + victims.length === 0) return;
    if (!ending) yield* this.finalizers.remove(victims, 'Its Job deletes it, which must not count as a failure');
    const drafts = create.map(({ template, generateName }) => this.podControl.draft(job, template, generateName));
    yield* this.podControl.manage(job, drafts, victims, reason);
  }

  /** Gives whether the Job has finished. */
  private *writeStatus(status: Status, state: JobState, ending: FinishedCondition | undefined): Task<boolean> {
    if (ending) status.announce(ending);
    if (!this.tracks) status.recount(ending);
    const allCounted = !this.tracks || (yield* status.track(this.finalizers, ending));
    const podsRemain = state.active.length + state.terminating.length > 0;
    const finishes = ending && allCounted && !(podsRemain && this.context.release.has('jobInterimConditions'));
    yield* finishes ? status.finish(ending) : status.write();
    return finishes ?? false;
  }

  private backoffRecordOf(key: Key, { newlySucceeded, newlyFailed }: JobState): BackoffRecord {
    if (!this.context.release.has('jobBackoffRecord')) return NO_BACKOFF;
    // Without finalizers every pod is new to each sync.
    return updateBackoffRecord(
      (this.tracks && this.backoffRecords.get(key)) || NO_BACKOFF,
      newlySucceeded,
      newlyFailed,
    );
  }

  /** A sync that meets a new failure counts as failed. With finalizers any other resets the count, so nothing backs off. */
  private backOffByQueue(key: Key, job: Job, { failed }: JobState, wroteStatus: boolean): void {
    const { release } = this.context;
    if (failed > (job.status.failed ?? 0) && release.has('jobBackoffLimit')) {
      this.requeue(key, 'A pod has failed, so the sync is retried');
    } else if (wroteStatus || this.tracks) {
      this.requeues.delete(key);
    }
  }

  private requeue(key: Key, reason: string): void {
    const requeues = (this.requeues.get(key) ?? 0) + 1;
    this.requeues.set(key, requeues);
    this.queue.addAfter(key, delayAfter(requeues, this.context.release), reason);
  }
}

const started = (job: Job, now: number): Job =>
  job.status.startTime || job.spec.suspend ? job : { ...job, status: { ...job.status, startTime: timestamp(now) } };
