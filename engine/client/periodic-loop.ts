import type { Stream } from '../kernel/random.ts';
import type { Scope } from '../kernel/scope.ts';
import type { Task } from '../kernel/task.ts';

/** A periodic loop that skips the rounds in which it has nothing to look at. Rounds never overlap. */
export class PeriodicLoop<Item> {
  private readonly phase: number;
  /** Each item is kept with the journal entry that first asked for it. */
  private readonly rounds = new Map<number, Map<Item, number>>();
  private due = new Map<Item, number>();
  private isRunning = false;

  constructor(
    private readonly scope: Scope,
    private readonly period: number,
    random: Stream,
    private readonly round: (causes: ReadonlyMap<Item, number>) => Task,
  ) {
    this.phase = random.below(period);
  }

  /** The first round at or after a time. */
  next(time: number): number {
    return Math.ceil((time - this.phase) / this.period) * this.period + this.phase;
  }

  /** Has an item looked at in the first round that is still to come and not before `time`. Gives when that is. */
  add(item: Item, time = 0): number {
    const at = this.next(Math.max(time, this.scope.now + 1));
    if (!this.rounds.has(at)) this.scope.at(at, () => this.begin(at));
    const round = this.rounds.get(at) ?? new Map<Item, number>();
    if (!round.has(item)) this.rounds.set(at, round.set(item, this.scope.clock.cause));
    return at;
  }

  private begin(at: number): void {
    for (const [item, cause] of this.rounds.get(at) ?? []) if (!this.due.has(item)) this.due.set(item, cause);
    this.rounds.delete(at);
    if (!this.isRunning) this.scope.spawn(this.run());
    this.isRunning = true;
  }

  private *run(): Task {
    while (this.due.size > 0) {
      const { due } = this;
      this.due = new Map();
      yield* this.round(due);
    }
    this.isRunning = false;
  }
}
