import type { Waiting } from '../../../journal/entries.ts';
import type { Timer } from '../../../kernel/clock.ts';
import { SECOND, Signal, type Task } from '../../../kernel/task.ts';
import type { ApiError } from '../../../model/errors.ts';
import { isDeleting, type Key } from '../../../model/meta.ts';
import { isFinished } from '../../../model/pods.ts';
import { timeOf, timestamp } from '../../../model/time.ts';
import type { ContainerState, Event, Pod, PodStatus } from '../../../model/types/index.ts';
import { isEqual } from '../../../util/json.ts';
import type { Observer, Sandbox } from '../../runtime/sandbox.ts';
import type { Kubelet } from '../kubelet.ts';
import { type ProbedPod, ProbeManager } from '../prober/manager.ts';
import type { ProbeWorker } from '../prober/worker.ts';
import type { Resize } from '../resize.lazy.ts';
import { BackOff } from './back-off.ts';
import { explainPod } from './explain.ts';
import { generateStatus, isTerminal, withProbeResults } from './generate-status.ts';
import { idleUntil } from './idle-retries.ts';
import { stalledStatus } from './stalled.ts';
import { syncPod } from './sync.ts';
import { terminatePod } from './terminate.ts';

const BACK_OFF_PERIOD = 10 * SECOND;

/** Why a container could not be started: for its status, and for the journal. */
export interface StartError {
  waiting: NonNullable<ContainerState['waiting']>;
  explanation: Waiting;
  /** For an error that only says to wait. `report` tells the events of that many more syncs, which are of these `types`. */
  backOff?: { delay: number; types: Event['type'][]; report(times: number): void };
}

/** Why the kubelet itself ends a pod. */
export interface Failure {
  reason: string;
  message: string;
  /** By default the pod is Failed. By exit codes, it has Succeeded if all its containers exit with 0, and has no reason. */
  phase?: 'by exit codes' | 'unchanged';
  /** The message of its DisruptionTarget condition, if it gets one. */
  disruption?: string;
  /** For the journal: the first half of a sentence. */
  motive?: string;
}

/** Looks after one pod. It does one sync at a time, and each sync first waits for a new relist of the containers. */
export class PodWorker implements Observer, ProbedPod {
  stage: 'running' | 'stopping' | 'stopped' | 'reclaimed' = 'running';
  /** The status as the kubelet has it, which the API gets a little later. */
  status: PodStatus;
  /** The status as the API had it after the kubelet's last write. */
  written: PodStatus | undefined;
  /** The spec that `status` was generated from. */
  publishedSpec: Pod['spec'] | undefined;
  /** Set when the kubelet itself fails the pod. */
  failure: Failure | undefined;
  /** In seconds, in place of the pod's own. */
  graceOverride: number | undefined;
  /** The API no longer has the pod. */
  removed = false;
  /** Set once its resources have been changed. `pod` then has those that are allocated. */
  resize: Resize | undefined;
  /** By container name. */
  startErrors: Map<string, StartError> | undefined;
  /** Why the pod gets no sandbox. */
  sandboxError: Waiting | undefined;
  /** What its admission has to do before the first sync. */
  preparation: Task | undefined;
  /** Tells a sync that is waiting that another sync has been asked for. */
  interruption: Signal | undefined;
  readonly sandbox: Sandbox;
  readonly probes: ProbeManager;
  private waiting: Waiting | undefined;
  /** While the API server refuses what the kubelet has to say of the pod, that is what the pod waits for. */
  private refusal: Waiting | undefined;
  private backOffs: BackOff | undefined;
  private stopped: Signal | undefined;
  private busy = false;
  private syncing = false;
  /** The journal entry that asked for the next sync, if one is due. */
  private pending: number | undefined;
  /** The next sync needs a relist from after this time. */
  private staleAt = 0;
  private syncedAt = 0;
  /** Two relists have each seen a part of what the last sync did, and each asks for a sync of its own. */
  private isAskedTwice = false;
  /** The time of the last retry that has been left out. */
  private skippedUntil = 0;
  private resync: Timer | undefined;
  private deadline: Timer | undefined;

  constructor(
    readonly kubelet: Kubelet,
    readonly key: Key,
    public pod: Pod,
  ) {
    this.status = pod.status;
    this.sandbox = kubelet.host.runtime.sandboxOf(pod);
    this.sandbox.observer = this;
    this.probes = new ProbeManager(kubelet, this);
  }

  get mustStop(): boolean {
    return this.isTerminating || this.removed || !!this.failure || isDeleting(this.pod) || isFinished(this.pod);
  }

  get isTerminating(): boolean {
    return this.stage !== 'running';
  }

  get hasStopped(): boolean {
    return this.stage === 'stopped' || this.isReclaimed;
  }

  get isReclaimed(): boolean {
    return this.stage === 'reclaimed';
  }

  get backOff(): BackOff {
    return (this.backOffs ??= new BackOff());
  }

  update(pod: Pod): void {
    const old = this.pod;
    this.pod = this.sandbox.pod = pod;
    if (pod.status !== this.written && pod.status !== old.status) this.kubelet.statuses.sendLater(this);
    const isRelabelled = hasOtherLabels(old, pod);
    const isChanged = needsSync(old, pod);
    if (!isChanged && !isRelabelled) return;
    if (this.isReclaimed) return this.kubelet.statuses.send(this);
    // A new label only makes a sync that was due happen earlier, so that sync keeps its own cause.
    const { clock } = this.kubelet.scope;
    const due = isChanged ? undefined : (this.pending ?? this.resync?.cause);
    clock.because(due ?? clock.cause, () => this.wake());
  }

  remove(last: Pod): void {
    this.pod = last;
    this.refusal = undefined;
    this.waitFor(undefined);
    this.removed = true;
    this.kubelet.admission.release(this);
    if (!this.kubelet.release.has('readinessProbedWhileTerminating')) this.probes.stop();
    if (this.isReclaimed) this.forget();
    else this.wake();
  }

  reject(reason: string, message: string): void {
    const { events, release, scope, statuses } = this.kubelet;
    events.warning(this.pod, reason, message);
    this.failure = { reason, message: `Pod ${release.has('rejectionSaysSo') ? 'was rejected: ' : ''}${message}` };
    if (this.sandbox.attempt > 0) return;
    const observedGeneration = release.has('podGeneration') ? this.pod.metadata.generation : undefined;
    const { qosClass } = this.status;
    this.status = {
      observedGeneration,
      phase: 'Failed',
      reason,
      message: this.failure.message,
      startTime: timestamp(scope.now),
      qosClass,
    };
    this.stage = 'reclaimed';
    statuses.send(this);
  }

  evict(message: string, grace: number, isDisruption: boolean): void {
    this.kubelet.events.warning(this.pod, 'Evicted', message);
    this.kill(
      { reason: 'Evicted', message, phase: 'by exit codes', disruption: isDisruption ? message : undefined },
      grace,
    );
  }

  /** Upstream's killPodNow. `grace` is in seconds, and by default the pod's own. */
  kill(failure: Failure, grace?: number): void {
    this.failure = failure;
    this.graceOverride = grace;
    this.wake();
  }

  /** Waits until nothing of the pod runs, but no longer than `timeout`. */
  *awaitStop(timeout = Infinity): Task {
    if (!this.hasStopped) yield* (this.stopped ??= new Signal()).wait(timeout);
  }

  markStopped(): void {
    this.stage = 'stopped';
    this.stopped?.notify();
  }

  /** The kubelet has stopped. */
  abandon(): void {
    this.sandbox.observer = undefined;
    this.refusal = undefined;
    this.waitFor(undefined);
  }

  lifecycleChanged(): void {
    const { now } = this.kubelet.scope;
    if (this.syncing && this.pending !== undefined && this.kubelet.relistAfter(this.staleAt) <= now)
      this.isAskedTwice = true;
    this.staleAt = now;
    this.wake();
  }

  healthChanged(): void {
    this.probes.poke();
  }

  probeChanged({ kind, verdict, target }: ProbeWorker, isVerdict: boolean): void {
    const wouldBeReady = kind === 'startup' && verdict === 'success' && !target?.spec.readinessProbe;
    if (wouldBeReady && !this.kubelet.release.has('startupMakesReady')) {
      this.probes.follow();
      this.wakeAtResync();
      return this.waitFor({
        because:
          'Its startup probe has passed, but the kubelet marks it ready only at its next sync, every 60 to 90 s.',
      });
    }
    if (isVerdict && kind === 'readiness') this.setStatus(withProbeResults(this));
    this.explain();
    if (isVerdict && (kind !== 'readiness' || verdict === 'failure')) this.wake();
  }

  /** `how` says whether the sync begins now, or once the running code has returned. */
  wake(how: 'start' | 'spawn' = 'spawn'): void {
    this.pending = this.kubelet.scope.clock.cause;
    this.interruption?.notify();
    if (this.busy) return;
    this.busy = true;
    this.kubelet.scope[how](this.work());
  }

  /** Asks for one periodic sync. Upstream makes one a minute, but most change nothing and are skipped here. */
  wakeAtResync(): void {
    const period = this.jittered(this.kubelet.flags['sync-frequency']);
    this.wakeAfter(period - ((this.kubelet.scope.now - this.staleAt) % period));
  }

  /** Something has happened that a retry could notice, so the next is not left out. */
  resumeRetries(): void {
    const { resync } = this;
    const { scope } = this.kubelet;
    if (!resync || this.skippedUntil <= scope.now) return;
    resync.cancel();
    this.resync = undefined;
    scope.clock.because(resync.cause, () => this.wakeAfter(this.kubelet.jitter.below(BACK_OFF_PERIOD)));
  }

  publish(): void {
    this.setStatus(stalledStatus(this) ?? generateStatus(this));
    this.publishedSpec = this.pod.spec;
    this.probes.follow();
  }

  /** Tells the journal what the pod waits for. A sync that is under way says so itself. */
  private explain(): void {
    if (this.stage === 'running' && !this.syncing) this.waitFor(explainPod(this) ?? this.resize?.explain());
  }

  waitFor(waiting: Waiting | undefined): void {
    const { context, client } = this.kubelet;
    this.waiting = waiting;
    if (!this.removed) context.journal.decide(client.actor, { kind: 'Pod', key: this.key }, this.refusal ?? waiting);
  }

  noteRefusal(error: ApiError | undefined): void {
    if (!error && !this.refusal) return;
    const truth = this.hasStopped ? 'It has stopped' : `On its node it is ${this.status.phase}`;
    this.refusal = error && {
      because: `${truth}, but the API server refuses its kubelet's report, which is sent again every 10 s: ${error.message}.`,
    };
    this.waitFor(this.waiting);
  }

  private *work(): Task {
    const { scope, release, latencies } = this.kubelet;
    if (this.preparation) yield* this.preparation;
    this.preparation = undefined;
    while (this.pending !== undefined && !this.isReclaimed) {
      const isOnDemand = this.staleAt === this.syncedAt && release.has('onDemandRelist');
      const listedAt = isOnDemand ? this.staleAt + latencies.podRelist : this.kubelet.relistAfter(this.staleAt);
      if (listedAt > scope.now) yield listedAt - scope.now;
      scope.clock.cause = this.pending;
      this.pending = undefined;
      this.resync?.cancel();
      this.resync = undefined;
      if (this.mustStop) yield* this.terminate();
      else yield* this.sync();
      this.staleAt = this.syncedAt = scope.now;
    }
    this.busy = false;
  }

  private *sync(): Task {
    this.watchDeadline();
    const { isAskedTwice } = this;
    this.isAskedTwice = false;
    this.syncing = true;
    const outcome = yield* syncPod(this);
    this.syncing = false;
    if (outcome === 'finished') {
      this.stage = 'stopping';
      return this.wake();
    }
    this.resize?.actuate();
    // The second sync changes something only if it has an error to report.
    if (outcome === 'failed' && isAskedTwice) this.wake();
    else if (outcome === 'failed') this.retry();
    else if (this.probes.benefitFromResync()) this.wakeAtResync();
    this.explain();
  }

  /** Asks for the next sync after one that failed, and leaves out those that would only repeat it. */
  private retry(): void {
    const { now } = this.kubelet.scope;
    const until = idleUntil(this);
    let [due, skipped] = [now + this.jittered(BACK_OFF_PERIOD), 0];
    for (; due < until; due += this.jittered(BACK_OFF_PERIOD)) {
      // Those before it were counted by an earlier sync.
      if (due <= this.skippedUntil) continue;
      this.skippedUntil = due;
      skipped++;
    }
    if (skipped > 0) for (const { backOff } of this.startErrors?.values() ?? []) backOff?.report(skipped);
    this.wakeAfter(due - now);
  }

  private *terminate(): Task {
    this.stage = 'stopping';
    // An old kubelet does not sync a deleted pod in which nothing runs, so its status keeps the reason.
    const isSynced = this.kubelet.release.has('podWorkerStopsPods') || this.sandbox.running().length > 0;
    if (isSynced || !isDeleting(this.pod)) this.startErrors = undefined;
    this.deadline?.cancel();
    yield* terminatePod(this);
    if (this.removed) this.forget();
  }

  private setStatus(status: PodStatus): void {
    // A pod that was rejected keeps its bare status.
    const isFinal = isTerminal(this.status.phase) && !this.status.containerStatuses;
    if (isFinal || isEqual(status, this.status)) return;
    this.status = status;
    // An old kubelet frees a pod's room by its phase, and a newer one only once all of the pod has stopped.
    if (isTerminal(status.phase) && !this.kubelet.release.has('podWorkerStopsPods'))
      this.kubelet.admission.release(this);
    this.kubelet.statuses.send(this);
  }

  private watchDeadline(): void {
    const { scope, events } = this.kubelet;
    const seconds = this.pod.spec.activeDeadlineSeconds;
    if (seconds === undefined) return;
    this.deadline?.cancel();
    const due = timeOf(this.status.startTime ?? timestamp(scope.now)) + seconds * SECOND;
    this.deadline = scope.at(this.kubelet.relistAfter(due), () => {
      if (this.mustStop) return;
      const message = 'Pod was active on the node longer than the specified deadline';
      this.failure = { reason: 'DeadlineExceeded', message };
      events.normal(this.pod, this.failure.reason, message);
      this.wake();
    });
  }

  /** Adds up to 50%, and up to a second more because the kubelet looks for due pods once a second. */
  private jittered(period: number): number {
    return period + this.kubelet.jitter.below(period / 2) + this.kubelet.jitter.below(SECOND);
  }

  private wakeAfter(delay: number): void {
    this.resync ??= this.kubelet.scope.after(delay, () => this.wake());
  }

  private forget(): void {
    const { workers, events, host } = this.kubelet;
    const { uid } = this.pod.metadata;
    workers.delete(uid);
    host.runtime.sandboxes.delete(uid);
    events.forget(uid);
  }
}

const hasOtherLabels = ({ metadata: before }: Pod, { metadata: after }: Pod): boolean =>
  (before.labels !== after.labels && !isEqual(before.labels, after.labels)) ||
  (before.annotations !== after.annotations && !isEqual(before.annotations, after.annotations));

/** A change to the status alone is no reason for a sync, unless it may have opened or closed a readiness gate. */
function needsSync(old: Pod, pod: Pod): boolean {
  return (
    (old.spec !== pod.spec && !isEqual(old.spec, pod.spec)) ||
    old.metadata.deletionGracePeriodSeconds !== pod.metadata.deletionGracePeriodSeconds ||
    isFinished(old) !== isFinished(pod) ||
    (pod.spec.readinessGates !== undefined && !isEqual(old.status.conditions, pod.status.conditions))
  );
}
