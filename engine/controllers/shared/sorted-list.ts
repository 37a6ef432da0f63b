/** A list that is kept in order. No two of its items may compare as equal. */
export class SortedList<T> {
  readonly items: T[] = [];

  constructor(private readonly compare: (a: T, b: T) => number) {}

  /** Puts the item in, or takes it out again. */
  count(item: T, sign: 1 | -1): void {
    let low = 0;
    for (let high = this.items.length; low < high;) {
      const middle = (low + high) >> 1;
      const other = this.items[middle];
      if (other !== undefined && this.compare(other, item) < 0) low = middle + 1;
      else high = middle;
    }
    if (sign > 0) this.items.splice(low, 0, item);
    else this.items.splice(low, 1);
  }
}
