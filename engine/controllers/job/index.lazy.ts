import { backOff } from '../../client/rate-limit.ts';
import { SyncError, WorkQueue } from '../../client/work-queue.ts';
import type { Waiting } from '../../journal/entries.ts';
import { MINUTE, SECOND, type Task } from '../../kernel/task.ts';
import { ApiError, attempt } from '../../model/errors.ts';
import { outcomeOf } from '../../model/jobs.ts';
import { isDeleting, type Key, keyOf } from '../../model/meta.ts';
import { timestamp } from '../../model/time.ts';
import type { Job } from '../../model/types/index.ts';
import { extended } from '../../util/json.ts';
import type { ControllerContext } from '../context.ts';
import { podsRefused } from '../shared/explain.ts';
import { afterOwnWrites } from '../shared/own-writes.lazy.ts';
import { Ownership } from '../shared/ownership.ts';
import { PodControl, type Progress } from '../shared/pod-control.ts';
import { delayAfter, updateBackoffRecord, NO_BACKOFF, type BackoffRecord } from './back-off.ts';
import { Finalizers, TRACKING_FINALIZER } from './finalizers.ts';
import { deadlineOf, type FinishedCondition, finishedConditionOf, success } from './finished.ts';
import { NO_PLAN, type Plan, planPods } from './plan.ts';
import { externalManagerOf } from './policies.ts';
import { isPullRetry } from './pull-retry.ts';
import { type JobState, stateOf } from './state.ts';
import { Status } from './status.ts';
import { waitOf } from './waits.ts';

const BATCH_PERIOD = SECOND;

/** Runs a Job's pods until enough have succeeded, or it gives up. */
export function startJobController(context: ControllerContext): void {
  const { scope, release, config, informers } = context;
  const tracks = release.has('jobTrackingFinalizers');
  const byControllerRef = tracks || release.has('jobControllerRef');
  const jobs = informers.of('Job');
  const ownership = new Ownership(context, 'Job', 'Pod', byControllerRef, tracks ? TRACKING_FINALIZER : undefined);
  const podControl = new PodControl(context, byControllerRef);
  const finalizers = new Finalizers(context);
  const retryDelay = (failures: number): number =>
    release.has('jobBatchedSyncs') ? backOff(SECOND, failures, MINUTE) : delayAfter(failures + 1, release);
  const queue = new WorkQueue(context, {
    kind: 'Job',
    sync: release.has('jobReadsOwnWrites') ? afterOwnWrites(context, 'Job', sync) : sync,
    retryDelay,
    workers: config['concurrent-job-syncs'],
  });
  const backoffRecords = new Map<Key, BackoffRecord>();
  /** The back-off of old releases: how many syncs in a row have failed, or met a new failed pod. */
  const requeues = new Map<Key, number>();
  /** When a batch ends that needs no sync, unless another change joins it. */
  const idleBatchEnds = new Map<Key, number>();

  jobs.on(({ key, old, object }) => {
    const onlyStatus = object && !outcomeOf(object) && old?.metadata.generation === object.metadata.generation;
    const delay = old && onlyStatus && release.has('jobBatchedSyncs') ? BATCH_PERIOD : 0;
    addBatched(key, delay);
    if (old && object && old.spec.activeDeadlineSeconds !== object.spec.activeDeadlineSeconds) wakeAtDeadline(object);
  });
  ownership.watch((job, change) => {
    if (outcomeOf(job)) return;
    if (change) podControl.observe(job, change);
    const failed = change?.object?.status.phase === 'Failed' && !isDeleting(change.last);
    const penalty = failed ? delayAfter(requeues.get(keyOf(job)) ?? 0, release) : 0;
    if (penalty > 0) return queue.addAfter(keyOf(job), penalty, 'Another pod has failed, so it backs off');
    const delay = release.has('jobReadyCount') ? BATCH_PERIOD : 0;
    const isIdle = change && isPullRetry(job, change) && queue.dueAt(keyOf(job)) === undefined;
    if (isIdle) idleBatchEnds.set(keyOf(job), scope.now + delay);
    else addBatched(keyOf(job), delay);
  });

  function addBatched(key: Key, delay: number): void {
    const left = (idleBatchEnds.get(key) ?? 0) - scope.now;
    queue.addAfter(key, left > 0 ? Math.min(left, delay) : delay, 'Changes are batched for a second');
  }

  function* sync(key: Key): Task<Waiting | void> {
    const job = jobs.get(key);
    const outcome = job && outcomeOf(job);
    if (!job || outcome) {
      podControl.expectations.forget(key);
      backoffRecords.delete(key);
      requeues.delete(key);
      idleBatchEnds.delete(key);
      return outcome?.type === 'Failed' ? { because: `It has failed for good: ${outcome.message}.` } : undefined;
    }
    const manager = externalManagerOf(job);
    if (manager) return { because: `It is left to ${manager}, which does not run in this cluster.` };
    if (release.has('jobBackoffRecord')) return yield* syncJob(key, job);

    // On old releases a refused call, even a mere conflict, lengthens the same back-off as a failed pod.
    const result = yield* attempt(syncJob(key, job));
    if (!(result instanceof ApiError)) return result;
    requeue(key, `Retry after: ${result.message}`);
    return result instanceof SyncError ? { ...result.waiting, until: queue.dueAt(key) } : undefined;
  }

  function* syncJob(key: Key, job: Job): Task<Waiting | void> {
    const satisfied = podControl.expectations.satisfied(key);
    const pods = yield* ownership.claim(job);
    const tracked = tracks ? pods.filter((pod) => finalizers.holds(pod)) : undefined;
    const state = stateOf(started(job, scope.now), pods, tracked);
    const record = backoffRecordOf(key, state);
    const due = finishedConditionOf(state, release, scope.now, requeues.get(key) ?? 0);
    // With pods that the cache does not show yet, the known ones are deleted, but the end is not announced.
    let ending = satisfied ? due : undefined;
    const manages = satisfied && !ending && !isDeleting(job);

    let plan = manages ? planPods(state, record, release, scope.now) : NO_PLAN;
    const leavesPods = due?.type === 'Complete' && !release.has('jobStopsSurplusPods');
    if (due && !leavesPods) plan = { ...NO_PLAN, victims: state.active, reason: due.message ?? 'The Job has ended' };
    // Before any call, so that these hold even if the pods or the status are refused.
    if (!ending && (!job.status.startTime || release.has('jobDeadlineTimerRenewed'))) wakeAtDeadline(state.job);
    if (plan.notBefore !== undefined)
      queue.addAfter(key, Math.max(BATCH_PERIOD, plan.notBefore - scope.now), 'Its back-off ends');
    const progress: Progress = { created: 0, deleted: [] };
    const refusal = yield* attempt(carryOut(job, plan, due, progress));
    const refused = refusal instanceof ApiError;

    // A Job that has just deleted its last surplus pods is complete in the same sync.
    if (manages && !refused && plan.victims.length > 0 && plan.victims.length === state.active.length)
      ending = success({ ...state, active: [] }, release);

    const status = new Status(job, state, context);
    status.countLivePods(progress, plan.notBefore !== undefined);
    if (manages && !ending) status.noteSuspension();
    const finished = yield* writeStatus(status, state, refused ? undefined : ending);
    if (record.failures > 0) backoffRecords.set(key, record);
    else backoffRecords.delete(key);
    if (refused) throw new SyncError(refusal, podsRefused(refusal, job));
    if (finished) return;

    if (!release.has('jobBackoffRecord')) backOffByQueue(key, job, state, status.job !== job);
    return waitOf(state, plan, ending, release);
  }

  /** The queue keeps only a key's earliest timer, so this one is lost if another is set before it. */
  function wakeAtDeadline(job: Job): void {
    const deadline = deadlineOf(job);
    if (deadline > scope.now && deadline < Infinity)
      queue.addAfter(keyOf(job), deadline - scope.now, 'Its activeDeadlineSeconds run out');
  }

  function* carryOut(
    job: Job,
    { create, victims, reason }: Plan,
    ending: FinishedCondition | undefined,
    progress: Progress,
  ): Task {
    if (create.length + victims.length === 0) return;
    if (!ending) yield* finalizers.remove(victims, 'Its Job deletes it, which must not count as a failure');
    const drafts = create.map(({ template, generateName }) => podControl.draft(job, template, generateName));
    yield* podControl.manage(job, drafts, victims, reason, progress);
  }

  /** Gives whether the Job has finished. */
  function* writeStatus(status: Status, state: JobState, ending: FinishedCondition | undefined): Task<boolean> {
    if (ending) status.announce(ending);
    if (!tracks) status.recount(ending);
    const allCounted = !tracks || (yield* status.track(finalizers, ending));
    const podsRemain = state.active.length + state.terminating.length > 0;
    const finishes = ending && allCounted && !(podsRemain && release.has('jobInterimConditions'));
    yield* finishes ? status.finish(ending) : status.write();
    return finishes ?? false;
  }

  function backoffRecordOf(key: Key, { newlySucceeded, newlyFailed }: JobState): BackoffRecord {
    if (!release.has('jobBackoffRecord')) return NO_BACKOFF;
    // Without finalizers every pod is new to each sync.
    return updateBackoffRecord((tracks && backoffRecords.get(key)) || NO_BACKOFF, newlySucceeded, newlyFailed);
  }

  /** A sync that sees a new failed pod counts as failed. With finalizers the next sync resets that, so no delay grows. */
  function backOffByQueue(key: Key, job: Job, { failed }: JobState, wroteStatus: boolean): void {
    if (failed > (job.status.failed ?? 0) && release.has('jobBackoffLimit')) {
      requeue(key, 'A pod has failed, so the sync is retried');
    } else if (wroteStatus || tracks) {
      requeues.delete(key);
    }
  }

  function requeue(key: Key, reason: string): void {
    const failures = (requeues.get(key) ?? 0) + 1;
    requeues.set(key, failures);
    queue.addAfter(key, delayAfter(failures, release), reason);
  }
}

const started = (job: Job, now: number): Job =>
  job.status.startTime || job.spec.suspend
    ? job
    : { ...job, status: extended(job.status, { startTime: timestamp(now) }) };
