import TinyQueue from 'tinyqueue';
import { Meter } from './meter.ts';

/** Timers due within this many milliseconds, as nearly all are, need no sorting. A power of two. */
const NEAR = 2048;

/** Virtual time. Timers fire by their due times, and then as they were set, so a run never depends on how it is sliced. */
export class Clock {
  /** Milliseconds since 1970, as an integer. */
  now: number;
  /** An opaque tag that each timer carries from where it was set to where it fires. 0 is "none". */
  cause = 0;
  /** How many timers have fired. */
  fired = 0;
  /** What budgets count: one for each timer, and whatever its action adds. A thousand take a few milliseconds. */
  work = 0;
  readonly meter = new Meter();
  /** A wheel with a list of timers for each coming millisecond. `hand` points at the present one. */
  private readonly firsts = Array<Timer | undefined>(NEAR).fill(undefined);
  private readonly lasts = this.firsts.slice();
  /** A bit for each of those lists that has a timer, from the highest on, so that an idle second is crossed in few steps. */
  private readonly occupied = new Int32Array(NEAR / 32);
  private hand = 0;
  private nearTimers = 0;
  private sequence = 0;
  private readonly far = new TinyQueue<Timer>([], (a, b) => a.due - b.due || a.sequence - b.sequence);

  constructor(now: number) {
    this.now = now;
  }

  /** When the next timer is due, or Infinity. */
  get nextDue(): number {
    const far = this.far.peek()?.due ?? Infinity;
    if (this.nearTimers === 0) return far;
    for (let wait = 0; ;) {
      const slot = (this.hand + wait) & (NEAR - 1);
      const ahead = (this.occupied[slot >> 5] ?? 0) << (slot & 31);
      if (ahead !== 0) return Math.min(far, this.now + wait + Math.clz32(ahead));
      wait += 32 - (slot & 31);
    }
  }

  schedule(delay: number, action: () => void, owner: Owner): Timer {
    const wait = delay > 0 ? Math.ceil(delay) : 0;
    const timer = new Timer(this.now + wait, owner.cause ?? this.cause, owner, action);
    if (wait < NEAR) {
      const slot = (this.hand + wait) & (NEAR - 1);
      const last = this.lasts[slot];
      if (last) last.next = timer;
      else {
        this.firsts[slot] = timer;
        this.toggleOccupied(slot);
      }
      this.lasts[slot] = timer;
      this.nearTimers++;
    } else if (wait !== Infinity) {
      timer.sequence = this.sequence++;
      this.far.push(timer);
    }
    return timer;
  }

  /** Runs `action` as an effect of `cause`, rather than of what is going on now. */
  because(cause: number, action: () => void): void {
    const outer = this.cause;
    this.cause = cause;
    action();
    this.cause = outer;
  }

  /** Fires the timers due up to and including `time`. Returns false if it had to stop after `budget` units of work. */
  runUntil(time: number, budget = Infinity): boolean {
    const lastAllowed = this.work + budget;
    for (let due = this.nextDue; due <= time; due = this.nextDue) {
      if (this.work >= lastAllowed) return false;
      this.advanceTo(due);
      for (let timer; this.work < lastAllowed && (timer = this.take()); this.work++) {
        if (!timer.action || !timer.owner.alive) continue;
        this.cause = timer.cause;
        this.fired++;
        timer.action();
      }
    }
    this.advanceTo(Math.floor(time));
    this.cause = 0;
    return true;
  }

  private advanceTo(time: number): void {
    if (time <= this.now) return;
    this.hand = (this.hand + time - this.now) & (NEAR - 1);
    this.now = time;
  }

  /** The next of this millisecond. A far timer was set before any near one that is due with it. */
  private take(): Timer | undefined {
    if (this.far.peek()?.due === this.now) return this.far.pop();
    const timer = this.firsts[this.hand];
    if (!timer) return undefined;
    this.firsts[this.hand] = timer.next;
    if (timer.next) timer.next = undefined;
    else {
      this.lasts[this.hand] = undefined;
      this.toggleOccupied(this.hand);
    }
    this.nearTimers--;
    return timer;
  }

  private toggleOccupied(slot: number): void {
    this.occupied[slot >> 5] = (this.occupied[slot >> 5] ?? 0) ^ (1 << (31 - (slot & 31)));
  }
}

interface Owner {
  readonly alive: boolean;
  readonly cause?: number;
}

export class Timer {
  /** The one after it in the same millisecond. */
  next: Timer | undefined;
  /** Orders the far timers of one millisecond. */
  sequence = 0;

  constructor(
    readonly due: number,
    readonly cause: number,
    readonly owner: Owner,
    public action: (() => void) | undefined,
  ) {}

  cancel(): void {
    this.action = undefined;
  }
}
