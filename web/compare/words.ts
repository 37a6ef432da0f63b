// What Compare says in words.
import type { Compared, Target } from '../../engine/dashboard/index.ts';
import { outage } from '../charts/words.ts';
import { clockTime, grouped, span } from '../format.ts';

type Run = Compared['runs'][number];
type Difference = NonNullable<Compared['difference']>;
/** Text, or the place for a run's label. */
type Part = string | { side: number };

export const nameOf = ({ kind, key }: Target): string => `${kind} ${key.replace(/^default\//, '')}`;

/** Where the runs part ways, and what comes of that. */
export function findingOf({ difference, tolerance, blip, range, end, runs }: Compared): {
  lead: string;
  parts: Part[];
} {
  const isWhole = range.from === 0 && range.to === end;
  const limit = isWhole ? '' : ` Only ${clockTime(range.from)} to ${clockTime(range.to)} is known of both.`;
  if (!difference) {
    const rule = `Any count of pods that lasts over ${span(blip)} in one run, the other has within ${span(tolerance)}.`;
    const losses = runs.some(({ traffic }) => traffic?.lost)
      ? ' Neither loses over twice as many requests as the other.'
      : '';
    return { lead: 'No meaningful difference.', parts: [rule, losses, limit] };
  }
  const { time, name, values, widest } = difference;
  const when = widest && clockTime(widest.time) !== clockTime(time) ? `at ${clockTime(widest.time)}` : 'a moment later';
  const growth = widest ? `, then ${against(widest.values)} ${when}` : '';
  return {
    lead: `First difference at ${clockTime(time)}.`,
    parts: [
      `${measureOf(name).replace(/^./, (letter) => letter.toUpperCase())}: `,
      { side: 0 },
      ` has ${grouped(values[0])} and `,
      { side: 1 },
      ` has ${grouped(values[1])}${growth}. ${endingOf(difference)}${limit}`,
    ],
  };
}

function endingOf({ name, until = 0, remaining }: Difference): string {
  if (!remaining) return `They agree again from ${clockTime(until)}.`;
  const other = measureOf(remaining.name) === measureOf(name) ? '' : `, in ${measureOf(remaining.name)}`;
  return `They still differ at the end${other}: ${against(remaining.values)}.`;
}

const measureOf = ({ what, workload }: Difference['name']): string =>
  workload ? `${what} (${nameOf(workload)})` : what;
const against = (values: number[]): string => values.map((value) => grouped(value)).join(' against ');

/** The columns of the table: each name, and what a run has under it. */
export const figuresIn = ({ subject, workloads }: Compared) =>
  Object.entries<(run: Run) => string | number | undefined>({
    [subject || workloads.length < 2 ? 'Time to finish the rollout' : 'Slowest rollout']: ({ figures: { rollout } }) =>
      rollout?.time === 0 && rollout.outcome === 'finished' ? 'no pod to replace' : lasting(rollout),
    'Fewest pods available': ({ figures }) => figures.fewestAvailable,
    'Most pods at once': ({ figures }) => figures.mostPods,
    'Longest termination': ({ figures }) => lasting(figures.longestTermination),
    'Requests lost': ({ traffic }) =>
      traffic?.sent ? `${grouped(traffic.lost)} of ${grouped(traffic.sent)}` : undefined,
    'Longest outage': ({ traffic }) =>
      traffic?.sent ? (traffic.lost > 0 ? outage(traffic.longestOutage) : 'none') : undefined,
    'Expectations met': ({ expectations, verdict }) =>
      verdict && expectations > 0 ? `${expectations - verdict.unmet.length} of ${expectations}` : undefined,
  });

function lasting(duration: Run['figures']['rollout']): string | undefined {
  if (!duration) return undefined;
  const { time, outcome } = duration;
  if (outcome === 'unfinished') return time < 100 ? 'just begun' : `over ${span(time)}, unfinished`;
  const length = time < 100 ? 'under 0.1s' : span(time);
  return outcome === 'finished' ? length : `${outcome} after ${length}`;
}
