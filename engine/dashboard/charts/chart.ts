import { type PodLife, USUAL_LAG } from '../../analysis/pod-life.ts';
import { thin } from '../../analysis/series.ts';
import type { Timeline } from '../../analysis/timeline.ts';
import { type StageCounts, Cohort, type Counts } from '../../analysis/workload-life.ts';
import type { Target } from '../../model/meta.ts';
import { compareText } from '../../util/json.ts';
import { ASPECTS } from './aspects.ts';
import { type Drawing, type Lane, lanesOf, type Range } from './lanes.ts';

export interface Subject {
  kind: keyof typeof ASPECTS;
  /** Without one, all pods. */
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

/** What a chart's heading says of its range, as things stood at `until`. */
export interface Tally {
  kind: Subject['kind'];
  until: number;
  /** How many pods have a lane, and how many of those have gone. */
  total: number;
  gone: number;
  /** How many are late or overdue, the worst time, and whose that is. */
  flagged: number;
  worst: number;
  worstName?: string;
}

export interface ChartData extends Tally {
  /** Folded, these are the worst few, or `stageCounts` stands for them. */
  lanes: Lane[];
  stageCounts?: StageCounts[];
  counts?: Counts[];
  /** Pods that went before this time have been forgotten. */
  foldedUntil: number;
}

const THIN_LANES_PER_NAMED = 5;
const MOST_LANES = 300;
const SERIES_PARTS = 160;

/** What one chart draws of a range of time. Its size does not depend on the cluster's. */
export function chartOf(timeline: Timeline, query: ChartQuery): ChartData {
  const { kind, workload, until, room = 8, first } = query;
  const aspect = ASPECTS[kind];
  const { lives, flagged, tally } = survey(timeline, query);

  // A thin lane has no room to say how late it is, so it is better to show only the worst.
  const most = flagged.length > 0 ? room : Math.min(MOST_LANES, room * THIN_LANES_PER_NAMED);
  const isFolded = first === undefined && lives.length > most;
  const showsCounts = isFolded && kind === 'lifecycles';
  function choose(): PodLife[] {
    if (!isFolded) return first === undefined ? inOrder(lives) : inOrder(lives).slice(first, first + room);
    if (showsCounts) return [];
    const few = new Set([...worstOf(flagged, room), ...lives.slice(-room).toReversed()]);
    return inOrder([...few].slice(0, room).toSorted((a, b) => a.createdAt - b.createdAt));
  }
  function draw(life: PodLife): Drawing {
    const excess = aspect.excess(life, until);
    return { ...aspect.draw(life, until, timeline), excess, isFlagged: excess >= USUAL_LAG };
  }
  return {
    ...tally,
    lanes: lanesOf(choose(), draw, timeline, query),
    stageCounts: showsCounts ? thin(cohortOf(timeline, workload).stageCounts, query, SERIES_PARTS) : undefined,
    counts: kind === 'availability' ? thin(countsFor(timeline, workload), query, SERIES_PARTS) : undefined,
    foldedUntil: timeline.foldedUntil,
  };
}

/** The pods that have a lane, and those among them that are late or overdue. */
export function survey(timeline: Timeline, { kind, workload, from, to, until }: Subject & Range) {
  const aspect = ASPECTS[kind];
  const lives: PodLife[] = [];
  const flagged: { life: PodLife; excess: number }[] = [];
  let gone = 0;
  for (const life of cohortOf(timeline, workload).pods) {
    if ((aspect.start(life) ?? Infinity) > Math.min(to, until) || (from > 0 && aspect.end(life, until) < from))
      continue;
    lives.push(life);
    if ((life.goneAt ?? Infinity) <= until) gone++;
    const excess = aspect.excess(life, until);
    if (excess >= USUAL_LAG) flagged.push({ life, excess });
  }
  const [worst] = worstOf(flagged, 1);
  const tally: Tally = {
    kind,
    until,
    total: lives.length,
    gone,
    flagged: flagged.length,
    worst: worst ? aspect.excess(worst, until) : 0,
    worstName: worst?.name,
  };
  return { lives, flagged, tally };
}

/** A workload that the run does not have has no pods. */
export const cohortOf = (timeline: Timeline, workload: Target | undefined): Cohort =>
  workload ? (timeline.workload(workload) ?? new Cohort()) : timeline.whole;

export const countsFor = (timeline: Timeline, workload: Target | undefined): Counts[] =>
  workload && !timeline.workload(workload)?.serves ? [] : cohortOf(timeline, workload).counts;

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
