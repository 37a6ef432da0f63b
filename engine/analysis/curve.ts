/** From `from` up to, but without, `to`. */
export interface Span {
  from: number;
  to: number;
}

interface Point {
  time: number;
  value: number;
}

/** A count over time. It is 0 until its first point, and each value lasts until the next. */
export class Curve {
  private readonly points: Point[] = [];

  /** In order of time. Of several at one time the last holds. */
  constructor(points: readonly Point[]) {
    for (const [i, point] of points.entries())
      if (points[i + 1]?.time !== point.time && point.value !== this.last) this.points.push(point);
  }

  /** How many of the spans are under way. */
  static counting(spans: readonly Span[]): Curve {
    const edges = spans.flatMap(({ from, to }) => [
      { time: from, step: 1 },
      ...(to === Infinity ? [] : [{ time: to, step: -1 }]),
    ]);
    let value = 0;
    return new Curve(
      edges.toSorted((a, b) => a.time - b.time).map(({ time, step }) => ({ time, value: (value += step) })),
    );
  }

  /** When it changes. */
  get times(): number[] {
    return this.points.map(({ time }) => time);
  }

  get highest(): number {
    return this.points.reduce((most, { value }) => Math.max(most, value), 0);
  }

  get last(): number {
    return this.points.at(-1)?.value ?? 0;
  }

  at(time: number): number {
    let [low, high] = [0, this.points.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.points[middle]?.time ?? Infinity) <= time) low = middle + 1;
      else high = middle;
    }
    return this.points[low - 1]?.value ?? 0;
  }

  /** The times at which it and another pass a test, which two zeros must fail. */
  spansWhere(other: Curve, test: (own: number, others: number) => boolean): Span[] {
    const spans: Span[] = [];
    for (const time of [...this.times, ...other.times].toSorted((a, b) => a - b)) {
      const open = spans.at(-1)?.to === Infinity ? spans.at(-1) : undefined;
      const passes = test(this.at(time), other.at(time));
      if (open && !passes) open.to = time;
      if (!open && passes) spans.push({ from: time, to: Infinity });
    }
    return spans;
  }

  negated(): Curve {
    return new Curve(this.points.map(({ time, value }) => ({ time, value: 0 - value })));
  }

  /** At each time, its highest value within `reach` before or after. */
  widened(reach: number): Curve {
    const edges = this.points.flatMap(({ time, value }, index) => [
      { time: time - reach, comes: { value, goesAt: (this.points[index + 1]?.time ?? Infinity) + reach } },
      { time: time + reach, comes: undefined },
    ]);
    // From `first` on: the values within reach that no later one beats, so the highest comes first.
    const near = [{ value: 0, goesAt: (this.points[0]?.time ?? Infinity) + reach }];
    let first = 0;
    const highest = edges
      .toSorted((a, b) => a.time - b.time)
      .map(({ time, comes }) => {
        if (comes) {
          while (near.length > first && (near.at(-1)?.value ?? 0) <= comes.value) near.pop();
          near.push(comes);
        }
        while ((near[first]?.goesAt ?? Infinity) <= time) first++;
        return { time, value: near[first]?.value ?? 0 };
      });
    return new Curve(highest);
  }

  /** With every peak cut off that lasts no longer than `length`. */
  withoutPeaks(length: number): Curve {
    const narrowed = this.negated()
      .widened(length / 2)
      .negated();
    return narrowed.widened(length / 2);
  }
}
