import { Objects } from '../model/collection.ts';
import { groupKindOf } from '../model/group-kind.ts';
import { isChange } from './entries.ts';
import type { Journal } from './journal.ts';
import { Facts, type Moment } from './moment.ts';

/** Rebuilds earlier moments from a journal that has folded nothing away. Going forward costs only the difference. */
export class Rewinder {
  private objects = new Objects();
  private facts = new Facts();
  private applied = 0;

  constructor(private readonly journal: Journal) {}

  /** The moment stays true only until the next call. */
  at(time: number): Moment {
    const { entries, startTime } = this.journal;
    if ((entries[this.applied - 1]?.time ?? 0) > time) {
      this.objects = new Objects();
      this.facts = new Facts();
      this.applied = 0;
    }
    for (let entry = entries[this.applied]; entry && entry.time <= time; entry = entries[++this.applied]) {
      this.facts.apply(entry);
      if (isChange(entry))
        this.objects.of(groupKindOf(entry.object)).set(entry.key, entry.type === 'DELETED' ? undefined : entry.object);
    }
    return { time, now: startTime + time, objects: this.objects, facts: this.facts };
  }
}
