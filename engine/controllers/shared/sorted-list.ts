/** A list that is kept in order. No two of its items may compare as equal. */
export class SortedList<T> {
  private readonly sorted: T[] = [];
  /** The item that was last taken out, still in its place. Its next version mostly follows, and then nothing need move. */
  private leaving: { item: T; place: number } | undefined;

  constructor(private readonly compare: (a: T, b: T) => number) {}

  get size(): number {
    return this.sorted.length - (this.leaving ? 1 : 0);
  }

  get items(): T[] {
    this.closeGap();
    return this.sorted;
  }

  /** Puts the item in, or takes it out again. */
  count(item: T, sign: 1 | -1): void {
    if (sign > 0 && this.leaving && this.compare(this.leaving.item, item) === 0) {
      this.sorted[this.leaving.place] = item;
      this.leaving = undefined;
      return;
    }
    this.closeGap();
    const place = this.placeOf(item);
    if (sign < 0) this.leaving = { item, place };
    else this.sorted.splice(place, 0, item);
  }

  /** The first item that does not come before this one. */
  from(item: T): T | undefined {
    this.closeGap();
    return this.sorted[this.placeOf(item)];
  }

  private closeGap(): void {
    if (this.leaving) this.sorted.splice(this.leaving.place, 1);
    this.leaving = undefined;
  }

  private placeOf(item: T): number {
    const { sorted } = this;
    let low = 0;
    for (let high = sorted.length; low < high;) {
      const middle = (low + high) >> 1;
      const other = sorted[middle];
      if (other !== undefined && this.compare(other, item) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
