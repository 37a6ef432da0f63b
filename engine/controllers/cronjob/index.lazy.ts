import { isAgainstRule, SyncError, WorkQueue } from '../../client/work-queue.ts';
import type { Waiting } from '../../journal/entries.ts';
import { SECOND, type Task } from '../../kernel/task.ts';
import { byController, type Index } from '../../model/collection.ts';
import { parseSchedule, type Schedule } from '../../model/cron.ts';
import { ApiError, attempt } from '../../model/errors.ts';
import { outcomeOf } from '../../model/jobs.ts';
import { isDeleting, type Key, keyOf, toKey } from '../../model/meta.ts';
import { timestamp } from '../../model/time.ts';
import type { CronJob, Job, ObjectReference } from '../../model/types/index.ts';
import { isEqual } from '../../util/json.ts';
import { memoized } from '../../util/memoize.ts';
import type { ControllerContext } from '../context.ts';
import { patchCure } from '../shared/explain.ts';
import { controllerKeyOf } from '../shared/ownership.ts';
import { Jobs } from './jobs.ts';
import { MAX_MISSED_STARTS, nextStart, overdueStarts, unmetStarts } from './schedule.ts';
import { notFound, pastDeadline } from './waits.lazy.ts';

const NEXT_SCHEDULE_DELTA = 100;
const POLL_PERIOD = 10 * SECOND;
const UNSUPPORTED =
  'is not officially supported, see https://kubernetes.io/docs/concepts/workloads/controllers/cron-jobs/ for more details';
const ADVICE = 'Set or decrease .spec.startingDeadlineSeconds or check clock skew';

/** Creates a Job for each start of a schedule. Old releases poll: here only the polls that have work to do run. */
export function startCronJobController(context: ControllerContext): void {
  const { scope, release, config, informers, client, events } = context;
  const allJobs = informers.of('Job');
  const queue = new WorkQueue(context, { kind: 'CronJob', sync, workers: config['concurrent-cron-job-syncs'] });
  const polls = !release.has('cronJobTimers');
  const firstPoll = context.startedAt + context.random.stratified(POLL_PERIOD, 'cronjob poll');

  informers.of('CronJob').on(({ key, old, object }) => {
    const rescheduled = old?.spec.schedule !== object?.spec.schedule || old?.spec.timeZone !== object?.spec.timeZone;
    if (old && object && rescheduled && !polls) wakeAtNextStart(object);
    else enqueue(key);
  });
  allJobs.on(({ old, last }) => {
    const hasMoved = old && old.metadata.ownerReferences !== last.metadata.ownerReferences;
    for (const key of [controllerKeyOf(last, 'CronJob'), hasMoved && controllerKeyOf(old, 'CronJob')])
      if (key) enqueue(key);
  });

  function enqueue(key: Key): void {
    queue.addAfter(key, polls ? untilPollAfter(scope.now) : 0, 'The next poll will see a change');
  }

  function untilPollAfter(time: number): number {
    return firstPoll + (Math.floor((time - firstPoll) / POLL_PERIOD) + 1) * POLL_PERIOD - scope.now;
  }

  function wakeAtNextStart(cronJob: CronJob): void {
    const schedule = scheduleOf(cronJob.spec);
    const start = typeof schedule === 'string' ? Infinity : nextStart(cronJob, schedule, scope.now);
    if (start === Infinity) return;
    const delay = polls ? untilPollAfter(start) : start + NEXT_SCHEDULE_DELTA - scope.now;
    queue.addAfter(keyOf(cronJob), delay, `Its next start is at ${timestamp(start)}`);
  }

  function* sync(key: Key): Task<Waiting | void> {
    const cached = informers.of('CronJob').get(key);
    if (!cached) return;
    // The newer controller goes by the owner's name, so it also sees the Jobs of an earlier CronJob of that name.
    const owned = polls ? allJobs.by(byController, cached.metadata.uid) : allJobs.by(byCronJob, key);
    // A running Job that is not listed may mean that the cache lacks the last write, so the server is asked.
    const { active } = cached.status;
    const isUnlisted = (job: Job): boolean => !(active && uidsOf(active).has(job.metadata.uid)) && !outcomeOf(job);
    const cronJob = polls || owned.some(isUnlisted) ? context.api.instant.of('CronJob').get(key) : cached;
    if (cronJob?.metadata.uid !== cached.metadata.uid) return;
    const jobs = new Jobs(cronJob, context);
    const trimsFirst = release.has('cronJobTrimsFirst');
    const finished = polls ? owned.filter(outcomeOf) : allJobs.by(finishedByCronJob, key);
    if (trimsFirst) yield* jobs.trimHistory(finished);
    yield* jobs.observe(owned);
    if (!trimsFirst) yield* jobs.trimHistory(finished);
    const outcome = isDeleting(cronJob) ? undefined : yield* attempt(startDueJob(jobs));
    if (!isEqual(jobs.cronJob.status, cronJob.status))
      yield* client.updateStatus(jobs.cronJob, `${jobs.active.length} of its Jobs are active`);
    if (outcome instanceof ApiError && !polls) throw outcome;
    if (outcome instanceof ApiError) {
      enqueue(key);
      const waiting =
        outcome instanceof SyncError ? outcome.waiting : { because: `Its Job was refused: ${outcome.message}` };
      return { ...waiting, until: queue.dueAt(key), isRefused: isAgainstRule(outcome) };
    }
    if (!cronJob.spec.suspend) wakeAtNextStart(jobs.cronJob);
    return outcome;
  }

  function* startDueJob(jobs: Jobs): Task<Waiting | void> {
    const { cronJob } = jobs;
    const { spec } = cronJob;
    if (spec.suspend) {
      const cures = [patchCure('Resume it', cronJob, { suspend: false })];
      return { because: 'It is suspended, so it starts no Jobs.', cures };
    }
    if (spec.schedule.includes('TZ') && release.has('cronJobWarnsOfZoneInSchedule'))
      events.warning(
        cronJob,
        'UnsupportedSchedule',
        `CRON_TZ or TZ used in schedule "${spec.schedule}" ${UNSUPPORTED}`,
      );
    const schedule = scheduleOf(spec);
    if (typeof schedule === 'string') {
      events.warning(cronJob, 'UnparseableSchedule', `unparseable schedule: "${spec.schedule}" : ${schedule}`);
      return { because: `Its schedule cannot be read: ${schedule}.` };
    }
    if (schedule.next(scope.now) === Infinity) {
      const problem = 'time difference between two schedules is less than 1 second';
      events.warning(cronJob, 'InvalidSchedule', `invalid schedule: ${spec.schedule} : ${problem}`);
      return { because: `No date matches its schedule, ${spec.schedule}.` };
    }

    const { latest, count } = unmetStarts(cronJob, schedule, scope.now, release);
    if (count > MAX_MISSED_STARTS) {
      if (!release.has('cronJobSurvivesMissedStarts')) return giveUp(cronJob);
      const amount = release.has('cronJobUnevenSchedules') ? '' : `: ${count}`;
      if (latest !== undefined)
        events.warning(cronJob, 'TooManyMissedTimes', `too many missed start times${amount}. ${ADVICE}`);
    }
    if (latest === undefined) return count > 0 ? notFound(cronJob) : skipped(cronJob, schedule);
    const due = jobs.nameFor(latest);
    if (jobs.active.some(({ name }) => name === due)) return;
    if (spec.concurrencyPolicy === 'Forbid' && jobs.active.length > 0) return forbid(jobs, latest);
    if (spec.concurrencyPolicy === 'Replace') yield* jobs.replaceActive();
    return yield* jobs.start(latest);
  }

  function skipped(cronJob: CronJob, schedule: Schedule): Waiting | undefined {
    if (cronJob.spec.startingDeadlineSeconds === undefined) return undefined;
    const { latest } = overdueStarts(cronJob, schedule, scope.now);
    return latest === undefined ? undefined : pastDeadline(cronJob, latest);
  }

  function forbid({ cronJob, active }: Jobs, start: number): Waiting {
    const message = 'Not starting job because prior execution is running and concurrency policy is Forbid';
    if (!polls) events.normal(cronJob, 'JobAlreadyActive', message);
    return {
      because: `The start due at ${timestamp(start)} waits: an earlier Job is still active, and the policy is Forbid.`,
      on: active.map(({ namespace, name }) => ({ kind: 'Job', key: toKey(namespace, name) })),
    };
  }

  function giveUp(cronJob: CronJob): Waiting {
    const problem = `too many missed start time (> ${MAX_MISSED_STARTS}). ${ADVICE}`;
    events.warning(cronJob, 'FailedNeedsStart', `Cannot determine if job needs to be started: ${problem}`);
    if (polls) enqueue(keyOf(cronJob));
    return {
      because: `It has missed more than ${MAX_MISSED_STARTS} starts. The controller gives up counting, and starts none.`,
      cures: [patchCure('Count only the last minute', cronJob, { startingDeadlineSeconds: 60 })],
    };
  }
}

const byCronJob: Index<Job> = (job) => controllerKeyOf(job, 'CronJob');
const finishedByCronJob: Index<Job> = (job) => (outcomeOf(job) ? byCronJob(job) : undefined);

const uidsOf = memoized((active: ObjectReference[]) => new Set(active.map(({ uid }) => uid)));

const scheduleOf = memoized(({ schedule, timeZone }: CronJob['spec']) => parseSchedule(schedule, timeZone));
