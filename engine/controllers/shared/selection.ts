import type { Lister } from '../../model/collection.ts';
import { matches } from '../../model/labels.ts';
import { type Key, keyOf } from '../../model/meta.ts';
import type { ApiObject, LabelSelector } from '../../model/types/index.ts';

export interface Member<T> {
  readonly object: T;
  /** Orders the members as a list of them would. */
  readonly rank: number;
}

/** Adds a member to some totals, and gives a function that takes it out again. */
type Count<T> = (member: Member<T>) => (() => void) | undefined;

export const byRank = (a: { rank: number }, b: { rank: number }): number => a.rank - b.rank;

export const inOrder = <T>(members: Member<T>[]): T[] => members.toSorted(byRank).map(({ object }) => object);

/** The totals kept for a key, or new ones if there are none or they were taken by other rules. */
export function keptFor<Totals>(
  kept: Map<Key, Totals>,
  key: Key,
  stillHold: (totals: Totals) => boolean,
  start: () => Totals,
): Totals {
  const known = kept.get(key);
  if (known && stillHold(known)) return known;
  const totals = start();
  kept.set(key, totals);
  return totals;
}

/**
 * The objects that a selector matches. Upstream lists and counts them all at each sync, and there is a sync for each
 * change to one of them. This counts only what has changed, so that thousands do not take quadratic time.
 */
export class Selection<T extends ApiObject> {
  private readonly members = new Map<Key, { member: Member<T>; uncount: (() => void) | undefined }>();
  private revision: number | undefined;
  private ranks = 0;

  constructor(
    private readonly objects: Lister<T>,
    private readonly namespace: string | undefined,
    private readonly selector: LabelSelector | undefined,
    private readonly count: Count<T>,
  ) {}

  get size(): number {
    return this.members.size;
  }

  get(key: Key): Member<T> | undefined {
    return this.members.get(key)?.member;
  }

  /** Catches up by the collection's latest writes or, if that is less work, by listing again. */
  refresh(): void {
    const { objects, namespace, selector, revision } = this;
    const isNear = revision !== undefined && objects.revision - revision <= 4 * this.size;
    const writes = isNear ? objects.writesSince(revision) : undefined;
    this.revision = objects.revision;
    if (!writes) return this.relist();
    for (const { key, object } of writes) {
      const isSelected = object?.metadata.namespace === namespace && matches(selector, object?.metadata.labels);
      this.note(key, isSelected ? object : undefined);
    }
  }

  private relist(): void {
    const listed = new Map(
      this.objects.matching(this.namespace, this.selector).map((object) => [keyOf(object), object]),
    );
    for (const key of this.members.keys()) if (!listed.has(key)) this.note(key, undefined);
    for (const [key, object] of listed) this.note(key, object);
  }

  private note(key: Key, object: T | undefined): void {
    const { member: old, uncount } = this.members.get(key) ?? {};
    if (old?.object === object) return;
    uncount?.();
    if (!object) return void this.members.delete(key);
    const { uid, labels } = object.metadata;
    const keepsPlace = old?.object.metadata.uid === uid && old.object.metadata.labels === labels;
    const member = { object, rank: keepsPlace ? old.rank : this.ranks++ };
    this.members.set(key, { member, uncount: this.count(member) });
  }
}
