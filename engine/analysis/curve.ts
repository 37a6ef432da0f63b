/** A count over time. It is 0 until its first point, and each value lasts until the next. */
export class Curve {
  readonly times: number[] = [];
  private readonly values: number[] = [];

  /** In order of time. Of several at one time the last holds. */
  constructor(points: readonly { time: number; value: number }[]) {
    for (const [i, { time, value }] of points.entries()) {
      if (points[i + 1]?.time === time || value === (this.values.at(-1) ?? 0)) continue;
      this.times.push(time);
      this.values.push(value);
    }
  }

  /** How many of the spans are under way. */
  static counting(spans: readonly { from: number; to?: number }[]): Curve {
    const edges = spans.flatMap(({ from, to }) => [
      { time: from, step: 1 },
      ...(to === undefined ? [] : [{ time: to, step: -1 }]),
    ]);
    let value = 0;
    return new Curve(
      edges.toSorted((a, b) => a.time - b.time).map(({ time, step }) => ({ time, value: (value += step) })),
    );
  }

  get highest(): number {
    return this.values.reduce((a, b) => Math.max(a, b), 0);
  }

  at(time: number): number {
    return this.values[this.indexAt(time)] ?? 0;
  }

  /** Whether it has a value at some time in a span, or jumps across it. */
  passes(value: number, from: number, to: number): boolean {
    const side = Math.sign(this.at(from) - value);
    const last = this.indexAt(to);
    for (let i = this.indexAt(from) + 1; side !== 0 && i <= last; i++)
      if (Math.sign((this.values[i] ?? 0) - value) !== side) return true;
    return side === 0;
  }

  /** -1 before the first point. */
  private indexAt(time: number): number {
    let [low, high] = [0, this.times.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.times[middle] ?? Infinity) <= time) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }
}
