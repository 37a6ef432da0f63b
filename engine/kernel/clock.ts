import TinyQueue from 'tinyqueue';

/** Virtual time. Timers fire in the order (due, sequence), so a run never depends on how it is sliced. */
export class Clock {
  /** Milliseconds since 1970, as an integer. */
  now: number;
  /** An opaque tag that each timer carries from where it was set to where it fires. 0 is "none". */
  cause = 0;
  /** How many timers have fired: the measure of work done. */
  fired = 0;
  private sequence = 0;
  private readonly timers = new TinyQueue<Timer>([], (a, b) => a.due - b.due || a.sequence - b.sequence);

  constructor(now: number) {
    this.now = now;
  }

  /** When the next timer is due, or Infinity. */
  get nextDue(): number {
    return this.timers.peek()?.due ?? Infinity;
  }

  schedule(delay: number, action: () => void, owner: Owner): Timer {
    const timer = new Timer(this.now + Math.max(0, Math.ceil(delay)), this.sequence++, this.cause, owner, action);
    if (delay !== Infinity) this.timers.push(timer);
    return timer;
  }

  /** Fires the timers due up to and including `time`. Returns false if it had to stop after `budget` of them. */
  runUntil(time: number, budget = Infinity): boolean {
    for (let left = budget; this.nextDue <= time; left--) {
      if (left <= 0) return false;
      const timer = this.timers.pop();
      if (!timer?.action || !timer.owner.alive) continue;
      this.now = timer.due;
      this.cause = timer.cause;
      this.fired++;
      timer.action();
    }
    this.now = Math.max(this.now, time);
    this.cause = 0;
    return true;
  }
}

interface Owner {
  readonly alive: boolean;
}

export class Timer {
  constructor(
    readonly due: number,
    readonly sequence: number,
    readonly cause: number,
    readonly owner: Owner,
    public action: (() => void) | undefined,
  ) {}

  cancel(): void {
    this.action = undefined;
  }
}
