import type { Reflector } from './reflector.ts';

/** All the watches of one run of a component. Faults act on them here, and the component cannot. */
export class Watches {
  private readonly all: { kind: string; reflector: Reflector; canBreak: boolean }[] = [];
  private isBroken = false;

  /** `delayOf` gives how many milliseconds late the changes of a kind arrive. */
  constructor(private readonly delayOf: (kind: string) => number) {}

  /** `canBreak` is false for one that does not depend on a connection of its own. */
  add(kind: string, reflector: Reflector, canBreak: boolean): void {
    this.all.push({ kind, reflector, canBreak });
    reflector.setDelay(this.delayOf(kind));
  }

  delaysChanged(): void {
    for (const { kind, reflector } of this.all) reflector.setDelay(this.delayOf(kind));
  }

  break(): void {
    this.isBroken = true;
    for (const { reflector, canBreak } of this.all) if (canBreak) reflector.breakWatch();
  }

  relist(): void {
    if (!this.isBroken) return;
    this.isBroken = false;
    for (const { reflector, canBreak } of this.all) if (canBreak) reflector.relist();
  }
}
