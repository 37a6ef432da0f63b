/** Numbers as they stand from `time` until the next sample. */
interface Sample {
  time: number;
  available: number;
}

/** Past this, a series is thinned to a fifth as many stretches of time. */
const MOST_SAMPLES = 10_000;

/** Of several samples at one time, only the last was ever true. */
export function record<T extends Sample>(series: T[], sample: T): void {
  if (series.at(-1)?.time === sample.time) series.pop();
  if (series.push(sample) <= MOST_SAMPLES) return;
  series.splice(0, Infinity, ...thin(series, { from: series[0]?.time ?? 0, to: sample.time }, MOST_SAMPLES / 5));
}

/**
 * What holds at the start of a range, and then at most two samples for each of its `parts`: the last, and the one with
 * the fewest available, so that no dip is lost.
 */
export function thin<T extends Sample>(series: readonly T[], range: { from: number; to: number }, parts: number): T[] {
  const { from, to } = range;
  const partOf = ({ time }: T): number => Math.floor(((time - from) * parts) / (to - from));
  const first = series.findLast(({ time }) => time <= from);
  const kept = first ? [{ ...first, time: from }] : [];
  const inside = series.filter(({ time }) => time > from && time <= to);
  let lowest: T | undefined;
  for (const [index, sample] of inside.entries()) {
    if (!lowest || sample.available < lowest.available) lowest = sample;
    const next = inside[index + 1];
    if (next && partOf(next) === partOf(sample)) continue;
    if (lowest.available < Math.min(sample.available, kept.at(-1)?.available ?? 0)) kept.push(lowest);
    kept.push(sample);
    lowest = undefined;
  }
  return kept;
}
