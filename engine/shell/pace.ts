import type { Clock } from '../kernel/clock.ts';
import { Signal, type Task } from '../kernel/task.ts';
import type { Budget } from './budget.ts';

/** How many commands run between two pauses. */
const BATCH = 1000;

/** What one iteration of a `while` loop has done so far. */
export interface Iteration {
  sleeps: number;
  slept: number;
  /** Set if the last iteration changed nothing. While `Pace.effects` has this value, this one is the same. */
  repeatsAt: number | undefined;
}

/**
 * Keeps scripts cheap. One that computes without rest is given ever longer pauses, and a loop that changes nothing is
 * parked until something disturbs it.
 */
export class Pace {
  /** Counts all that could make one iteration of a loop differ from the last, or that can be seen from outside. */
  effects = 0;
  hasReadClock = false;
  private readonly disturbance = new Signal();
  /** In commands. Each idle millisecond takes one away. */
  private work = 0;
  private sincePause = 0;
  private busyUntil: number;

  constructor(
    private readonly clock: Clock,
    private readonly budget: Budget,
  ) {
    this.busyUntil = clock.now;
  }

  charge(commands: number): void {
    const rest = Math.max(0, this.clock.now - this.busyUntil);
    this.busyUntil += rest;
    this.work = Math.max(0, this.work - rest) + commands;
    this.sincePause = Math.max(0, this.sincePause - rest) + commands;
  }

  chargeText(text: string): void {
    this.budget.spendOnText(text.length);
    this.charge(text.length / 128);
  }

  /** Called wherever a script can repeat itself. 30,000 commands take about 2 s, and a day holds about 500,000. */
  *throttle(): Task {
    if (this.sincePause >= BATCH) {
      const batches = this.work / BATCH;
      this.busyUntil = Math.max(this.busyUntil, this.clock.now) + Math.ceil((batches * batches * batches) / 100);
      this.sincePause = 0;
    }
    if (this.busyUntil > this.clock.now) yield* this.disturbance.wait(this.busyUntil - this.clock.now);
  }

  /** Lets a trap run at full speed, however busy the script was. */
  reset(): void {
    this.work = this.sincePause = 0;
    this.busyUntil = this.clock.now;
  }

  /** A signal has come or a file has changed. */
  disturb(): void {
    this.effects++;
    this.disturbance.notify();
  }

  *park(): Task {
    yield* this.disturbance.wait();
  }

  /** In an iteration that repeats the last, one long sleep replaces all that follow. It ends when one of them would. */
  *sleep(duration: number, iteration: Iteration | undefined): Task {
    if (iteration) {
      iteration.sleeps++;
      iteration.slept += duration;
    }
    if (iteration?.repeatsAt !== this.effects || duration === 0) return yield duration;
    const start = this.clock.now;
    yield* this.park();
    const elapsed = this.clock.now - start;
    yield Math.max(1, Math.ceil(elapsed / duration)) * duration - elapsed;
  }
}
