import type { PodLife, Stage } from '../../analysis/pod-life.ts';
import type { Timeline } from '../../analysis/timeline.ts';
import type { Target } from '../../model/meta.ts';

/** One pod in one chart. Times are milliseconds from the start of the run. */
export interface Lane extends Drawing {
  uid: string;
  target: Target;
  name: string;
  node: string | undefined;
  workload: Target | undefined;
  /** Which of its workload's templates it has, from 0, if there are several. */
  revision: number | undefined;
  /** What that template is called. */
  letter: string | undefined;
  /** 2 for the second pod of its name on the chart, and so on. */
  namesake: number;
}

export interface Drawing {
  bars: Bar[];
  marks: Mark[];
  /** How late it was counted, or how long it is overdue. */
  excess?: number;
  /** Whether that is more than any cluster's lag. */
  isFlagged?: boolean;
  /** Whether what the chart is about is still going on. */
  isOpen?: boolean;
  /** What an overdue pod waits for, and the root of that in fewer words. */
  wait?: { for: string; cause: string };
  restarts?: number;
}

export interface Bar {
  kind: Stage | 'dead' | 'stray' | 'hung' | 'minReady' | 'late' | 'grace' | 'preStop' | 'stopping' | 'overdue';
  from: number;
  to: number;
}

export interface Mark {
  kind: 'restart' | 'turnedReady' | 'due' | 'counted' | 'sigterm' | 'deadline' | 'sigkill' | 'gone';
  at: number;
}

export interface Range {
  from: number;
  to: number;
}

/** What one chart makes of a pod, in a run that is known up to `until`. */
export interface Aspect {
  /** When its lane starts, if it has one. */
  start(life: PodLife): number | undefined;
  end(life: PodLife, until: number): number;
  excess(life: PodLife, until: number): number;
  draw(life: PodLife, until: number, timeline: Timeline): Drawing;
}

/** All the lanes of a chart together have about this many bars at most, and one lane no more than it has pixels. */
const MOST_BARS = 4000;
const MOST_BARS_IN_LANE = 500;

export function lanesOf(lives: PodLife[], draw: (life: PodLife) => Drawing, timeline: Timeline, range: Range): Lane[] {
  const seen = new Map<string, number>();
  const parts = Math.min(MOST_BARS_IN_LANE, MOST_BARS / lives.length);
  return lives.map((life) => {
    const { uid, key, name, node, workload } = life;
    const namesake = (seen.get(key) ?? 0) + 1;
    seen.set(key, namesake);
    const revision = revisionOf(life, timeline);
    return {
      uid,
      target: { kind: 'Pod', key },
      name,
      node,
      workload,
      revision,
      letter: revision === undefined ? undefined : revisionLetter(revision),
      namesake,
      ...fit(draw(life), range, parts),
    };
  });
}

export function revisionOf({ workload, revision = '' }: PodLife, timeline: Timeline): number | undefined {
  const revisions = workload && timeline.workload(workload)?.revisions;
  return revisions && revisions.size > 1 ? revisions.get(revision) : undefined;
}

/** A, B, C and so on: a rollback renumbers a revision, so numbers would mislead. */
export const revisionLetter = (revision: number): string =>
  String.fromCodePoint(65 + (revision % 26)) + (revision < 26 ? '' : Math.floor(revision / 26));

/** Leaves out what is outside the range and, from a crowded lane, what is too fine to see. */
function fit(drawing: Drawing, { from, to }: Range, parts: number): Drawing {
  const partOf = (time: number): number => Math.floor(((time - from) * parts) / (to - from));
  let bars = drawing.bars.filter((bar) => bar.to > bar.from && bar.to >= from && bar.from <= to);
  let marks = drawing.marks.filter(({ at }) => at >= from && at <= to);
  if (bars.length > parts) bars = bars.filter((bar) => partOf(bar.from) !== partOf(bar.to));
  if (marks.length > parts) marks = [...new Map(marks.map((mark) => [partOf(mark.at), mark])).values()];
  return { ...drawing, bars, marks };
}
