import { availableAt, isReady } from '../../model/pods.ts';
import type { Pod } from '../../model/types/index.ts';
import type { Unavailability } from './availability.ts';
import { byRank, type Member } from './counter.ts';
import { MOST_NAMED } from './explain.ts';
import { SortedList } from './sorted-list.ts';

/** The part of a `Counter` that tells what `unavailabilityOf` would. */
export class Readiness {
  size = 0;
  private readonly unready = new SortedList<Member<Pod>>(byRank);
  /** Kept only with `minReadySeconds`. The first to have become Ready comes first. */
  private readonly ready = new SortedList<Member<Pod>>(
    (a, b) => availableAt(a.object) - availableAt(b.object) || byRank(a, b),
  );

  constructor(private readonly minReadySeconds: number | undefined) {}

  count(member: Member<Pod>, sign: 1 | -1): void {
    this.size += sign;
    if (!isReady(member.object)) this.unready.count(member, sign);
    else if (this.minReadySeconds) this.ready.count(member, sign);
  }

  at(now: number): Unavailability {
    const { items } = this.ready;
    const available = items.findLastIndex(({ object }) => availableAt(object, this.minReadySeconds) <= now) + 1;
    return {
      unready: this.unready.size,
      someUnready: this.unready.items.slice(0, MOST_NAMED).map(({ object }) => object),
      notYetAvailable: items.length - available,
      next: items[available]?.object,
    };
  }
}
