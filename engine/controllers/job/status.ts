import type { Task } from '../../kernel/task.ts';
import { conditionOf, holds, isDeleting, keyOf, setCondition, unlessEmpty } from '../../model/meta.ts';
import { isReady } from '../../model/pods.ts';
import { timestamp } from '../../model/time.ts';
import type { Condition, Job, Pod } from '../../model/types/index.ts';
import { extended, isEqual } from '../../util/json.ts';
import type { ControllerContext } from '../context.ts';
import type { Progress } from '../shared/pod-control.ts';
import type { Finalizers } from './finalizers.ts';
import { INTERIM, type FinishedCondition } from './finished.ts';
import { formatIndexes, indexOf, isIndexed } from './indexes.ts';
import { hasFailed, isIgnored } from './policies.ts';
import type { JobState } from './state.ts';

const MAX_UNCOUNTED_PODS = 500;

/** A Job's status as one sync builds it up and writes it. */
export class Status {
  private next: Job['status'];

  constructor(
    /** The version that the server has. */
    public job: Job,
    private readonly state: JobState,
    private readonly context: ControllerContext,
  ) {
    this.next = state.job.status;
  }

  /** Counts the pods as they will be once the cache shows what this sync did. */
  countLivePods({ created, deleted }: Progress, backsOff: boolean): void {
    const { release } = this.context;
    const { active, terminating } = this.state;
    const leaving = release.has('jobCountsOwnDeletes') ? deleted : [];
    const forgetsActive = backsOff && !release.has('jobCountsActiveInBackOff');
    this.set({
      active: (!forgetsActive && active.length + created - deleted.length) || undefined,
      terminating: release.has('jobTerminatingCount') ? terminating.length + leaving.length : undefined,
      ready: release.has('jobReadyCount') ? active.filter(isReady).length - leaving.filter(isReady).length : undefined,
    });
  }

  noteSuspension(): void {
    const { suspend = false } = this.job.spec;
    if (suspend === holds(this.next, 'Suspended')) return;
    const verb = suspend ? 'Suspended' : 'Resumed';
    const message = `Job ${verb.toLowerCase()}`;
    this.setCondition({ type: 'Suspended', status: suspend ? 'True' : 'False', reason: `Job${verb}`, message });
    if (!suspend) this.set({ startTime: this.now });
    else if (this.context.release.has('jobSuspensionClearsStartTime')) this.set({ startTime: undefined });
    this.context.events.normal(this.job, verb, message);
  }

  announce({ type, reason, message }: FinishedCondition): void {
    const early = this.context.release.has('jobInterimConditions') || reason?.endsWith('Policy');
    if (early && !conditionOf(this.next, INTERIM[type]))
      this.setCondition({ type: INTERIM[type], status: 'True', reason, message });
  }

  /** Without finalizers, the counts are those of the pods that exist now. */
  recount(ending: FinishedCondition | undefined): void {
    const { succeeded, failed, active } = this.state;
    this.set({
      succeeded: succeeded || undefined,
      failed: failed + (ending?.type === 'Failed' ? active.length : 0) || undefined,
    });
    this.listIndexes();
  }

  /**
   * Counts each ended pod exactly once, even if the controller restarts: its UID is written to the status, its
   * finalizer is removed, and then the UID becomes a count. Gives false if pods are left for the next sync.
   */
  *track(finalizers: Finalizers, ending: FinishedCondition | undefined): Task<boolean> {
    const { job, pods, awaitingRetry } = this.state;
    const kept = new Set(awaitingRetry.values());
    const hasEnded = (pod: Pod): boolean => pod.status.phase === 'Succeeded' || (hasFailed(pod, job) && !kept.has(pod));
    const ended = pods.filter((pod) => finalizers.holds(pod) && (ending || isDeleting(job) || hasEnded(pod)));
    const batch = ended.slice(0, MAX_UNCOUNTED_PODS);
    this.listUncounted(batch, ending);
    this.listIndexes();
    yield* this.write();
    if (batch.length > 0) yield* finalizers.remove(batch, 'Its Job has counted it');
    const { succeeded = 0, failed = 0, uncountedTerminatedPods: uncounted } = this.next;
    this.set({
      succeeded: succeeded + (uncounted?.succeeded?.length ?? 0) || undefined,
      failed: failed + (uncounted?.failed?.length ?? 0) || undefined,
      uncountedTerminatedPods: {},
    });
    return batch.length === ended.length;
  }

  *finish({ type, reason, message }: FinishedCondition): Task {
    const { job } = this;
    const { events } = this.context;
    this.setCondition({ type, status: 'True', reason, message });
    if (type === 'Complete') this.set({ completionTime: this.now });
    yield* this.write();
    if (type === 'Failed') return events.warning(job, reason ?? type, message ?? '');
    const when = 'running after completion count reached';
    if (this.next.active) events.warning(job, 'TooManyActivePods', `Too many active pods ${when}`);
    if (this.state.succeeded > (job.spec.completions ?? Infinity))
      events.warning(job, 'TooManySucceededPods', `Too many succeeded pods ${when}`);
    events.normal(job, 'Completed', 'Job completed');
  }

  *write(): Task {
    if (isEqual(this.next, this.job.status)) return;
    const { succeeded, failed } = this.state;
    const reason = `Of its pods, ${this.next.active ?? 0} active, ${succeeded} succeeded, ${failed} failed`;
    const { client, release } = this.context;
    const base = release.has('jobStatusConflicts') ? this.job : yield* client.get('Job', keyOf(this.job));
    this.job = yield* client.updateStatus({ ...base, status: this.next }, reason);
  }

  private listUncounted(pods: Pod[], ending: FinishedCondition | undefined): void {
    const { job } = this;
    const succeeded = new Set(this.next.uncountedTerminatedPods?.succeeded);
    const failed = new Set(this.next.uncountedTerminatedPods?.failed);
    for (const pod of pods) {
      const { uid } = pod.metadata;
      if (isIndexed(job) && indexOf(pod, job) === undefined) continue;
      if (pod.status.phase === 'Succeeded') {
        if (!isIndexed(job) && !failed.has(uid)) succeeded.add(uid);
      } else if ((hasFailed(pod, job) || ending?.type === 'Failed') && !isIgnored(pod, job)) {
        failed.add(uid);
      }
    }
    this.set({ uncountedTerminatedPods: { succeeded: unlessEmpty([...succeeded]), failed: unlessEmpty([...failed]) } });
  }

  private listIndexes(): void {
    const { job, succeededIndexes, failedIndexes } = this.state;
    if (!isIndexed(job)) return;
    this.set({
      succeeded: succeededIndexes.size || undefined,
      completedIndexes: formatIndexes(succeededIndexes) || undefined,
      failedIndexes: job.spec.backoffLimitPerIndex === undefined ? undefined : formatIndexes(failedIndexes),
    });
  }

  private get now(): string {
    return timestamp(this.context.scope.now);
  }

  private setCondition({ type, status, reason, message }: Condition): void {
    const { now } = this;
    const condition = { type, status, reason, message, lastProbeTime: now, lastTransitionTime: now };
    this.set({ conditions: setCondition(this.next.conditions, condition) });
  }

  private set(changes: Job['status']): void {
    this.next = extended(this.next, changes);
  }
}
