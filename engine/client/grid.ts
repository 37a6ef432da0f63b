import type { Stream } from '../kernel/random.ts';
import type { Scope } from '../kernel/scope.ts';
import type { Task } from '../kernel/task.ts';

/** A periodic loop that skips the rounds in which it has nothing to look at. Rounds never overlap. */
export class Grid<Item> {
  private readonly phase: number;
  private readonly rounds = new Map<number, Set<Item>>();
  private readonly due = new Set<Item>();
  private isRunning = false;

  constructor(
    private readonly scope: Scope,
    private readonly period: number,
    chance: Stream,
    private readonly round: (items: Item[]) => Task,
  ) {
    this.phase = chance.below(period);
  }

  /** The first round at or after a time. */
  next(time: number): number {
    return Math.ceil((time - this.phase) / this.period) * this.period + this.phase;
  }

  /** Has an item looked at in the first round that is still to come and not before `time`. Gives when that is. */
  add(item: Item, time = 0): number {
    const at = this.next(Math.max(time, this.scope.now + 1));
    if (!this.rounds.has(at)) this.scope.at(at, () => this.begin(at));
    this.rounds.set(at, (this.rounds.get(at) ?? new Set()).add(item));
    return at;
  }

  private begin(at: number): void {
    for (const item of this.rounds.get(at) ?? []) this.due.add(item);
    this.rounds.delete(at);
    if (!this.isRunning) this.scope.spawn(this.run());
    this.isRunning = true;
  }

  private *run(): Task {
    while (this.due.size > 0) {
      const items = [...this.due];
      this.due.clear();
      yield* this.round(items);
    }
    this.isRunning = false;
  }
}
