export interface Member<T> {
  readonly object: T;
  /** Orders the members by when they joined, as a list from an informer would. */
  readonly rank: number;
}

export const byRank = (a: { rank: number }, b: { rank: number }): number => a.rank - b.rank;

/**
 * Running totals over many objects, such as the pods of a ReplicaSet. Upstream counts them all in each sync, and there
 * is a sync for each change, which takes quadratic time. Here event handlers `touch` what has changed, and a sync
 * counts only that again. The totals stand still between two calls of `refresh`.
 */
export abstract class Counter<T> {
  protected readonly members = new Map<string, Member<T>>();
  protected readonly touched = new Set<string>();
  private ranks = 0;

  get size(): number {
    return this.members.size;
  }

  get(key: string): Member<T> | undefined {
    return this.members.get(key);
  }

  all(): T[] {
    return Array.from(this.members.values(), ({ object }) => object);
  }

  touch(key: string): void {
    this.touched.add(key);
  }

  /** `lookUp` gives what is to be counted for a key now, if anything. */
  refresh(lookUp: (key: string) => T | undefined): void {
    // Clearing a set makes a new table, even if it is empty.
    if (this.touched.size === 0) return;
    for (const key of this.touched) this.set(key, lookUp(key));
    this.touched.clear();
  }

  set(key: string, object: T | undefined): void {
    const old = this.members.get(key);
    if (old?.object === object) return;
    if (old) this.count(old, -1);
    if (!object) return void this.members.delete(key);
    const member = { object, rank: old?.rank ?? this.ranks++ };
    this.members.set(key, member);
    this.count(member, 1);
  }

  /** Adds a member to the totals, or takes it out again. */
  protected abstract count(member: Member<T>, sign: 1 | -1): void;
}
