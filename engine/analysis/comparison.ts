import { SECOND } from '../kernel/task.ts';
import type { Curve, Span } from './curve.ts';
import { USUAL_LAG } from './pod-life.ts';

/** The same thing happening this much sooner or later is jitter. */
export const TOLERANCE = USUAL_LAG;
/** A state that lasts no longer is a passing one. */
export const BLIP = 2 * SECOND;

/** One thing that is counted in two runs. */
export interface Pair<Name> {
  name: Name;
  curves: [Curve, Curve];
}

/** What both runs have of a count at one time. */
interface Reading {
  time: number;
  values: [number, number];
}

/** Where two runs first part ways, and what comes of that. */
export interface Difference<Name> extends Reading {
  name: Name;
  /** Where that count is furthest apart before it meets again, if that is later. */
  widest?: Reading;
  /** When every count is the same again, and none differs meaningfully afterwards. */
  until?: number;
  /** In place of `until`: a count that is not the same at the end. */
  remaining?: { name: Name; values: [number, number] };
}

interface Gap<Name> extends Span, Pair<Name> {
  isMeaningful: boolean;
}

/** Undefined if the runs differ only by jitter and passing states. Of several that part together, the first is told. */
export function firstDifference<Name>(pairs: Pair<Name>[]): Difference<Name> | undefined {
  const gaps = pairs.flatMap(gapsOf).toSorted((a, b) => a.from - b.from);
  const first = gaps.find(({ isMeaningful }) => isMeaningful);
  if (!first) return undefined;
  const parting = { name: first.name, ...read(first, first.from), widest: widestOf(first) };
  const lasting = [first, ...pairs].find(({ curves: [x, y] }) => x.last !== y.last);
  if (lasting) return { ...parting, remaining: { name: lasting.name, values: read(lasting, Infinity).values } };
  let until = gaps.reduce((latest, { to, isMeaningful }) => (isMeaningful ? Math.max(latest, to) : latest), 0);
  for (const { from, to } of gaps) if (from <= until) until = Math.max(until, to);
  return { ...parting, until };
}

/** The spans in which a count is not the same in both runs. */
function gapsOf<Name>(pair: Pair<Name>): Gap<Name>[] {
  const [x, y] = pair.curves;
  const unequal = x.spansWhere(y, (a, b) => a !== b);
  if (unequal.every(({ from, to }) => to - from <= BLIP))
    return unequal.map((span) => ({ ...span, ...pair, isMeaningful: false }));
  const [belowX, belowY] = [x.negated(), y.negated()];
  const apart = [exceeding(x, y), exceeding(y, x), exceeding(belowX, belowY), exceeding(belowY, belowX)]
    .flat()
    .toSorted((a, b) => a - b);
  let next = 0;
  return unequal.map((span) => {
    const before = next;
    while ((apart[next] ?? Infinity) < span.to) next++;
    return { ...span, ...pair, isMeaningful: next > before };
  });
}

/** Each time that `x` begins to stay above all that `y` has nearby. */
const exceeding = (x: Curve, y: Curve): number[] =>
  x
    .withoutPeaks(BLIP)
    .spansWhere(y.widened(TOLERANCE), (held, near) => held > near)
    .map(({ from }) => from);

const read = ({ curves: [x, y] }: Pair<unknown>, time: number): Reading => ({ time, values: [x.at(time), y.at(time)] });

function widestOf(gap: Gap<unknown>): Reading | undefined {
  const width = ({ values: [a, b] }: Reading): number => Math.abs(a - b);
  const widest = gap.curves
    .flatMap(({ times }) => times)
    .filter((time) => time > gap.from && time < gap.to)
    .toSorted((a, b) => a - b)
    .map((time) => read(gap, time))
    .reduce((most, reading) => (width(reading) > width(most) ? reading : most), read(gap, gap.from));
  return widest.time > gap.from ? widest : undefined;
}
