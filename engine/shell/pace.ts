import type { Clock } from '../kernel/clock.ts';
import { Signal, type Task } from '../kernel/task.ts';
import type { Budget } from './budget.ts';

/** How many commands run between two pauses. */
const BATCH = 1000;

/** What one turn of a `while` loop has done so far. */
export interface Turn {
  sleeps: number;
  slept: number;
  /** Set when the turn before changed nothing: the count of effects for which this turn is the same again. */
  repeatsAt: number | undefined;
}

/**
 * Keeps scripts cheap. One that computes without rest is given ever longer pauses, and a loop that changes nothing is
 * parked until something disturbs it.
 */
export class Pace {
  /** Counts all that could make one turn of a loop differ from the last, or that can be seen from outside. */
  effects = 0;
  hasReadClock = false;
  private readonly disturbance = new Signal();
  /** In commands. Each millisecond of rest pays one off. */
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
  forgive(): void {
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

  /** In a turn that only repeats the last, one sleep stands for all that follow, and ends when one of them would. */
  *sleep(duration: number, turn: Turn | undefined): Task {
    if (turn) {
      turn.sleeps++;
      turn.slept += duration;
    }
    if (turn?.repeatsAt !== this.effects || duration === 0) return yield duration;
    const start = this.clock.now;
    yield* this.park();
    const elapsed = this.clock.now - start;
    yield Math.max(1, Math.ceil(elapsed / duration)) * duration - elapsed;
  }
}
