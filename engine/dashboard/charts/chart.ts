import { compareText } from '../../util/json.ts';
import type { Target } from '../../model/meta.ts';
import { type PodLife, USUAL_LAG } from '../../analysis/pod-life.ts';
import { thin } from '../../analysis/series.ts';
import type { Timeline } from '../../analysis/timeline.ts';
import type { Census, Cohort, Counts } from '../../analysis/workload-life.ts';
import { ASPECTS } from './aspects.ts';
import { type Drawing, type Lane, lanesOf, type Range } from './lanes.ts';

export interface Subject {
  kind: keyof typeof ASPECTS;
  /** All of them, if there is no such workload. */
  workload?: Target;
  /** How far the run is known. What has not ended is drawn up to here. */
  until: number;
}

export interface ChartQuery extends Subject, Range {
  /** How many lanes have room for their names. Several times as many are drawn thin; past that the chart is folded. */
  room?: number;
  /** Asks for a page of named lanes that starts at this one, however many pods there are. */
  first?: number;
}

export interface ChartData {
  kind: Subject['kind'];
  until: number;
  /** How many pods have a lane in the range. Folded, `lanes` has the worst few, or `census` stands for them. */
  total: number;
  lanes: Lane[];
  census?: Census[];
  counts?: Counts[];
  /** How many are late or overdue, and the worst time. */
  flagged: number;
  worst: number;
  /** Pods that went before this time have been forgotten. */
  foldedUntil: number;
}

const THIN_LANES_PER_NAMED = 5;
const MOST_LANES = 300;
const SERIES_PARTS = 160;

/** What one chart draws of a range of time. Its size does not depend on the cluster's. */
export function chartOf(timeline: Timeline, query: ChartQuery): ChartData {
  const { kind, from, to, until, room = 8, first } = query;
  const aspect = ASPECTS[kind];
  const cohort = cohortOf(timeline, query);
  const lives: PodLife[] = [];
  const flagged: { life: PodLife; excess: number }[] = [];
  for (const life of cohort.pods) {
    if ((aspect.start(life) ?? Infinity) > to || (from > 0 && aspect.end(life, until) < from)) continue;
    lives.push(life);
    const excess = aspect.excess(life, until);
    if (excess >= USUAL_LAG) flagged.push({ life, excess });
  }

  // A thin lane has no room to say how late it is, so it is better to show only the worst.
  const most = flagged.length > 0 ? room : Math.min(MOST_LANES, room * THIN_LANES_PER_NAMED);
  const isFolded = first === undefined && lives.length > most;
  const hasCensus = isFolded && kind === 'lifecycles';
  function choose(): PodLife[] {
    if (!isFolded) return first === undefined ? inOrder(lives) : inOrder(lives).slice(first, first + room);
    if (hasCensus) return [];
    const few = new Set([...worstOf(flagged, room), ...lives.slice(-room).toReversed()]);
    return inOrder([...few].slice(0, room).toSorted((a, b) => a.createdAt - b.createdAt));
  }
  function draw(life: PodLife): Drawing {
    const excess = aspect.excess(life, until);
    return { ...aspect.draw(life, until, timeline), excess, isFlagged: excess >= USUAL_LAG };
  }
  return {
    kind,
    until,
    total: lives.length,
    lanes: lanesOf(choose(), draw, timeline, query),
    census: hasCensus ? thin(cohort.census, query, SERIES_PARTS) : undefined,
    counts: kind === 'availability' ? thin(countsFor(timeline, query), query, SERIES_PARTS) : undefined,
    flagged: flagged.length,
    worst: flagged.reduce((most, { excess }) => Math.max(most, excess), 0),
    foldedUntil: timeline.foldedUntil,
  };
}

export const cohortOf = (timeline: Timeline, { workload }: Subject): Cohort =>
  (workload && timeline.workload(workload)) ?? timeline.whole;

export function countsFor(timeline: Timeline, { workload }: Subject): Counts[] {
  const life = workload && timeline.workload(workload);
  return life ? (life.serves ? life.counts : []) : timeline.whole.counts;
}

/** By workload, and oldest first, but pods of one name together. Sorting a huge cluster is not worth its time. */
function inOrder(lives: PodLife[]): PodLife[] {
  if (lives.length > 10 * MOST_LANES) return lives;
  const firsts = new Map(lives.map(({ key }, index) => [key, index] as const).toReversed());
  const group = ({ workload }: PodLife): string => (workload ? `${workload.key} ${workload.kind}` : '');
  return lives.toSorted(
    (a, b) => compareText(group(a), group(b)) || (firsts.get(a.key) ?? 0) - (firsts.get(b.key) ?? 0),
  );
}

function worstOf(flagged: { life: PodLife; excess: number }[], count: number): PodLife[] {
  let worst: typeof flagged = [];
  for (const one of flagged) {
    if (one.excess > (worst[count - 1]?.excess ?? 0))
      worst = [...worst, one].toSorted((a, b) => b.excess - a.excess).slice(0, count);
  }
  return worst.map(({ life }) => life);
}
