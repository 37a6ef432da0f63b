/** A list that is kept in order. No two of its items may compare as equal. */
export class Sorted<T> {
  readonly items: T[] = [];

  constructor(private readonly compare: (a: T, b: T) => number) {}

  /** Gives a function that takes the item out again. */
  add(item: T): () => void {
    this.items.splice(this.placeOf(item), 0, item);
    return () => void this.items.splice(this.placeOf(item), 1);
  }

  private placeOf(item: T): number {
    let low = 0;
    for (let high = this.items.length; low < high;) {
      const middle = (low + high) >> 1;
      const other = this.items[middle];
      if (other !== undefined && this.compare(other, item) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
