import type { Timer } from '../../../kernel/clock.ts';
import type { Scope } from '../../../kernel/scope.ts';
import { SECOND } from '../../../kernel/task.ts';
import type { Probe } from '../../../model/types/index.ts';
import type { Process } from '../../runtime/process.ts';

export type ProbeKind = 'startup' | 'liveness' | 'readiness';

export interface Answer {
  /** An error is thrown away: it counts neither way. */
  result: 'success' | 'failure' | 'error';
  message: string;
  /** Until when every probe would get this answer, unless the worker is poked. */
  until: number;
  /** The probe names a port or a program that is not there. */
  isMistake?: boolean;
}

export interface Prober {
  /** May call `answered` at once. */
  ask(worker: ProbeWorker, target: Process, answered: (answer: Answer) => void): void;
  /** Sends the event for a probe that did not succeed, and for the `times - 1` that were skipped before it. */
  complain(worker: ProbeWorker, target: Process, answer: Answer, times: number): void;
  /** Until when such events would be dropped as spam. */
  silentUntil(): number;
  /** The verdict has changed, or the latest answer has. */
  changed(worker: ProbeWorker, isVerdict: boolean): void;
}

/**
 * One probe of one container. It acts as if it ticked every period, but sleeps through the ticks that could change
 * nothing, and counts them when it wakes.
 */
export class ProbeWorker {
  target: Process | undefined;
  /** The target's latest answer. */
  answer: Answer | undefined;
  /** Undefined while a startup probe has not decided. */
  verdict: 'success' | 'failure' | undefined;
  /** The latest result that counted, and how often in a row it came. */
  private result: Answer['result'] | undefined;
  private run = 0;
  private unreported = 0;
  /** Whether the ticks from `next` on repeat `answer`. */
  private parked = false;
  private asking = false;
  private halted = false;
  private hasHadTarget = false;
  private timer: Timer | undefined;
  private readonly first: number;

  constructor(
    private readonly scope: Scope,
    private readonly prober: Prober,
    readonly container: string,
    readonly kind: ProbeKind,
    readonly spec: Probe,
    /** The first tick that has not been made or counted. */
    private next: number,
  ) {
    this.first = next;
  }

  /** Switches to another run of the container, or to none. */
  aim(target: Process | undefined, hasPassed = false): void {
    if (target === this.target) return;
    this.catchUp();
    this.target = target;
    this.hasHadTarget = true;
    this.answer = undefined;
    this.verdict = hasPassed || this.kind === 'liveness' ? 'success' : this.kind === 'startup' ? undefined : 'failure';
    this.asking = false;
    this.schedule(this.scope.now);
  }

  /** Whether a tick has come since it lost its target. */
  get hasTickedIdle(): boolean {
    return this.hasHadTarget && !this.target && this.ticksBefore(this.scope.now) > 0;
  }

  get nextTick(): number {
    return this.next + this.ticksBefore(this.scope.now) * this.period;
  }

  /** A liveness probe counts as passed until it answers otherwise. */
  get isSucceeding(): boolean {
    const { answer } = this;
    return (this.verdict === 'success' || this.kind === 'liveness') && (!answer || answer.result === 'success');
  }

  get isHalted(): boolean {
    return this.halted;
  }

  /** Probes no more. The verdict stands. */
  halt(): void {
    this.catchUp();
    this.halted = true;
  }

  /** The next answer may differ from the last. */
  poke(): void {
    if (!this.parked) return;
    this.catchUp();
    this.schedule(this.scope.now);
  }

  /** Probes now, between ticks. */
  trigger(restartsPeriod: boolean): void {
    const { now } = this.scope;
    if (!this.target || this.asking || this.halted || now < this.first) return;
    this.catchUp();
    if (restartsPeriod) this.next = now + this.period;
    if (now >= this.earliest(this.target)) this.probe(this.target);
    else this.schedule(now);
  }

  private get period(): number {
    return this.spec.periodSeconds * SECOND;
  }

  /** A failed liveness probe, or a startup probe that has decided, waits for the next run. */
  private get onHold(): boolean {
    if (this.halted) return true;
    return this.kind === 'startup'
      ? this.verdict !== undefined
      : this.kind === 'liveness' && this.verdict === 'failure';
  }

  /** The initial delay counts from the start time in the status, which is in whole seconds. */
  private earliest({ startedAt }: Process): number {
    return (Math.floor(startedAt / SECOND) + (this.spec.initialDelaySeconds ?? 0)) * SECOND;
  }

  private ticksBefore(time: number): number {
    return Math.max(0, Math.ceil((time - this.next) / this.period));
  }

  private catchUp(): void {
    const skipped = this.ticksBefore(this.scope.now);
    this.next += skipped * this.period;
    if (this.parked && this.answer?.result !== 'error') this.run += skipped;
    if (this.parked && this.answer?.result !== 'success') this.unreported += skipped;
    this.parked = false;
    this.timer?.cancel();
    this.timer = undefined;
  }

  /** Wakes at the first tick that is not before `time`. */
  private schedule(time: number): void {
    const { target } = this;
    if (!target || this.onHold || time === Infinity) return;
    const due = this.next + this.ticksBefore(Math.max(time, this.earliest(target))) * this.period;
    this.timer = this.scope.at(due, () => {
      this.catchUp();
      this.next += this.period;
      this.probe(target);
    });
  }

  private probe(target: Process): void {
    const askedAt = this.scope.now;
    this.asking = true;
    this.prober.ask(this, target, (answer) => {
      if (target !== this.target) return;
      this.asking = false;
      const { verdict } = this;
      const isNews = answer.result !== this.answer?.result;
      this.count(target, answer);
      this.sleep(target, answer, askedAt);
      if (isNews || verdict !== this.verdict) this.prober.changed(this, verdict !== this.verdict);
    });
  }

  private count(target: Process, answer: Answer): void {
    const { result } = answer;
    this.answer = answer;
    if (result !== 'success') {
      this.prober.complain(this, target, answer, 1 + this.unreported);
      this.unreported = 0;
    }
    if (result === 'error') return;
    this.run = result === this.result ? this.run + 1 : 1;
    this.result = result;
    if (this.run >= this.thresholdOf(result)) this.verdict = result;
    if (this.onHold) this.run = 0;
  }

  /** Sleeps until a tick could get another answer, reach a threshold or send an event. */
  private sleep(target: Process, { result, until }: Answer, askedAt: number): void {
    if (this.onHold) return;
    const { now } = this.scope;
    const isSettled = result === 'error' || result === this.verdict;
    const decidesAt = isSettled
      ? Infinity
      : now > askedAt
        ? now
        : this.next + (this.thresholdOf(result) - this.run - 1) * this.period;
    const wakeAt = Math.min(until, decidesAt, result === 'success' ? Infinity : this.prober.silentUntil());
    // A probe that outlasts its period is followed by the next at once.
    const isLate = this.next < now;
    this.catchUp();
    if (isLate && wakeAt <= now) return this.probe(target);
    this.parked = true;
    this.schedule(wakeAt);
  }

  private thresholdOf(result: Answer['result']): number {
    return result === 'success' ? this.spec.successThreshold : this.spec.failureThreshold;
  }
}
