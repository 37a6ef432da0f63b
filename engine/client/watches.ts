import type { Reflector } from './reflector.ts';

/** All the watches of one run of a component. Faults act on them here, and the component cannot. */
export class Watches {
  private readonly all: { kind: string; watch: Pick<Reflector, 'setDelay'> }[] = [];
  private readonly breakable: Reflector[] = [];
  private broken: Reflector[] = [];

  /** `delayOf` gives how many milliseconds late the changes of a kind arrive. */
  constructor(private readonly delayOf: (kind: string) => number) {}

  add(kind: string, watch: Pick<Reflector, 'setDelay'>): void {
    this.all.push({ kind, watch });
    watch.setDelay(this.delayOf(kind));
  }

  /** For one that follows the API server itself, rather than another informer. */
  addBreakable(kind: string, reflector: Reflector): void {
    this.add(kind, reflector);
    this.breakable.push(reflector);
  }

  delaysChanged(): void {
    for (const { kind, watch } of this.all) watch.setDelay(this.delayOf(kind));
  }

  break(): void {
    this.broken = [...this.breakable];
    for (const reflector of this.broken) reflector.breakWatch();
  }

  relist(): void {
    for (const reflector of this.broken.splice(0)) reflector.relist();
  }
}
