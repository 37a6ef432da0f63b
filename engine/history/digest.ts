import type { Objects } from '../api/collection.ts';
import { compareText } from '../api/json.ts';
import { hashText } from '../kernel/random.ts';
import { type Entry, isChange } from './entries.ts';

/**
 * A fingerprint of a history: when each write happened and to what, and all that the objects hold at the end.
 * Hashing every version whole would cost more than making it.
 */
export class Digest {
  private writes = 0;

  add(entry: Entry): void {
    if (!isChange(entry)) return;
    this.writes = hashText(
      entry.object.metadata.uid,
      Math.imul(this.writes ^ entry.time, 0x9e3779b1) + entry.type.length,
    );
  }

  of(objects: Objects): string {
    let state = 0;
    for (const kind of objects.kinds().toSorted(compareText)) {
      for (const object of objects.of(kind).all()) state = hashText(JSON.stringify(object), state);
    }
    return [this.writes, state].map((half) => half.toString(16).padStart(8, '0')).join('');
  }
}
