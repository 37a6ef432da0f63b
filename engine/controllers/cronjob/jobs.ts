import { SyncError } from '../../client/work-queue.ts';
import type { Waiting } from '../../journal/entries.ts';
import { MINUTE, SECOND, type Task } from '../../kernel/task.ts';
import { ApiError, attempt, ignoring } from '../../model/errors.ts';
import { outcomeOf } from '../../model/jobs.ts';
import { controllerOf, controllerReference, referenceTo, toKey, unlessEmpty } from '../../model/meta.ts';
import { timestampIn } from '../../model/time-zone.ts';
import { timeOf, timestamp } from '../../model/time.ts';
import type { CronJob, Draft, Job, ObjectReference } from '../../model/types/index.ts';
import { compareText, extended } from '../../util/json.ts';
import type { ControllerContext } from '../context.ts';
import { isNamespaceTerminating } from '../shared/pod-control.ts';
import { nameTaken } from './waits.lazy.ts';

const SCHEDULED_TIMESTAMP = 'batch.kubernetes.io/cronjob-scheduled-timestamp';

/** What one sync does with a CronJob's Jobs. Each step leaves its result in `cronJob.status`, to be written once. */
export class Jobs {
  constructor(
    public cronJob: CronJob,
    private readonly context: ControllerContext,
  ) {}

  get active(): ObjectReference[] {
    return this.cronJob.status.active ?? [];
  }

  /** Brings the active list in line with the Jobs that exist. */
  *observe(jobs: Job[]): Task {
    const { release, client, events } = this.context;
    const unseen = new Set(this.active.map(({ uid }) => uid));
    for (const job of jobs) {
      const { name, uid } = job.metadata;
      const outcome = outcomeOf(job)?.type;
      const isActive = unseen.delete(uid);
      if (!outcome && isActive) continue;
      const counts = release.has('cronJobTimers') && (release.has('cronJobCountsAnySuccess') || isActive);
      if (!outcome) {
        events.warning(
          this.cronJob,
          'UnexpectedJob',
          `Saw a job that the controller did not create or forgot: ${name}`,
        );
      } else if (isActive) {
        const label = release.has('jobInterimConditions') ? 'condition' : 'status';
        events.normal(this.cronJob, 'SawCompletedJob', `Saw completed job: ${name}, ${label}: ${outcome}`);
        this.deactivate(uid);
      }
      const { completionTime } = job.status;
      if (counts && timeOf(completionTime) > timeOf(this.cronJob.status.lastSuccessfulTime))
        this.setStatus({ lastSuccessfulTime: completionTime });
    }
    for (const { namespace, name, uid } of this.active) {
      if (!unseen.has(uid)) continue;
      if (yield* ignoring(['NotFound'], client.get('Job', toKey(namespace, name)))) continue;
      events.normal(this.cronJob, 'MissingJob', `Active job went missing: ${name}`);
      this.deactivate(uid);
    }
  }

  *trimHistory(jobs: Job[]): Task {
    const { successfulJobsHistoryLimit = Infinity, failedJobsHistoryLimit = Infinity } = this.cronJob.spec;
    for (const outcome of ['Complete', 'Failed']) {
      const limit = outcome === 'Complete' ? successfulJobsHistoryLimit : failedJobsHistoryLimit;
      const finished = jobs.filter((job) => outcomeOf(job)?.type === outcome);
      if (finished.length <= limit) continue;
      for (const job of finished.toSorted(byStartTime).slice(0, finished.length - limit))
        yield* this.delete(referenceTo(job), `${finished.length} Jobs are ${outcome}, and the history keeps ${limit}`);
    }
  }

  /** Gives the refusal, if there is one. */
  *delete({ namespace, name, uid }: ObjectReference, reason: string): Task<ApiError | undefined> {
    const { client, events } = this.context;
    const call = client.delete('Job', toKey(namespace, name), reason, { propagation: 'Background' });
    const outcome = yield* attempt(call);
    if (outcome instanceof ApiError) {
      events.warning(this.cronJob, 'FailedDelete', `Deleted job: ${outcome.message}`);
      return outcome;
    }
    events.normal(this.cronJob, 'SuccessfulDelete', `Deleted job ${name}`);
    this.deactivate(uid);
    return undefined;
  }

  *replaceActive(): Task {
    for (const job of this.active) {
      const refusal = yield* this.delete(job, 'The next start is due, and the policy is Replace');
      if (refusal) throw refusal;
    }
  }

  /** The name comes from the time, so that no start runs twice. */
  nameFor(start: number): string {
    const unit = this.context.release.has('cronJobTimers') ? MINUTE : SECOND;
    return `${this.cronJob.metadata.name}-${Math.floor(start / unit)}`;
  }

  *start(time: number): Task<Waiting | void> {
    const { release, client, events } = this.context;
    const { namespace, uid } = this.cronJob.metadata;
    let job = yield* attempt(client.create(this.draft(time), `The start scheduled for ${timestamp(time)} is due`));
    if (!(job instanceof ApiError)) {
      events.normal(this.cronJob, 'SuccessfulCreate', `Created job ${job.metadata.name}`);
    } else if (job.reason === 'AlreadyExists' && release.has('cronJobTimers')) {
      const holder = yield* client.get('Job', toKey(namespace, this.nameFor(time)));
      if (!release.has('cronJobAdoptsItsJob')) throw new SyncError(job, nameTaken(this.cronJob, holder));
      if (controllerOf(holder)?.uid !== uid) return nameTaken(this.cronJob, holder);
      job = holder;
    } else {
      if (!isNamespaceTerminating(job))
        events.warning(this.cronJob, 'FailedCreate', `Error creating job: ${job.message}`);
      throw job;
    }
    this.setStatus({ active: [...this.active, referenceTo(job)], lastScheduleTime: timestamp(time) });
  }

  private draft(time: number): Draft<Job> {
    const { metadata: { labels, annotations } = {}, spec } = this.cronJob.spec.jobTemplate;
    return {
      kind: 'Job',
      apiVersion: 'batch/v1',
      metadata: {
        name: this.nameFor(time),
        namespace: this.cronJob.metadata.namespace,
        labels,
        annotations: this.context.release.has('cronJobScheduledAnnotation')
          ? { ...annotations, [SCHEDULED_TIMESTAMP]: timestampIn(this.cronJob.spec.timeZone, time) }
          : annotations,
        ownerReferences: [controllerReference(this.cronJob)],
      },
      spec,
    };
  }

  private deactivate(uid: string | undefined): void {
    this.setStatus({ active: unlessEmpty(this.active.filter((job) => job.uid !== uid)) });
  }

  private setStatus(changes: CronJob['status']): void {
    this.cronJob = { ...this.cronJob, status: extended(this.cronJob.status, changes) };
  }
}

const byStartTime = (a: Job, b: Job): number =>
  timeOf(a.status.startTime) - timeOf(b.status.startTime) || compareText(a.metadata.name, b.metadata.name);
