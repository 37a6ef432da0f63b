import { Curve, type Span } from '../../analysis/curve.ts';
import type { PodLife } from '../../analysis/pod-life.ts';
import type { Timeline } from '../../analysis/timeline.ts';
import type { Counts } from '../../analysis/workload-life.ts';
import type { Target } from '../../model/meta.ts';
import { ASPECTS } from '../charts/aspects.ts';
import { cohortOf, countsFor } from '../charts/chart.ts';
import { type Bar, type Drawing, type Mark, type Range, revisionOf } from '../charts/lanes.ts';

/** What one run's charts draw of a workload, or of all pods, as counts over time. Compare reads nothing else. */
export class Drawn {
  /** The pods that are there within the range. */
  readonly pods: PodLife[];
  private readonly drawings: Drawing[];
  private readonly counts: Counts[];

  constructor(
    private readonly timeline: Timeline,
    workload: Target | undefined,
    readonly range: Range,
  ) {
    const { from, to } = range;
    this.pods = [...cohortOf(timeline, workload).pods].filter(
      ({ createdAt, goneAt = Infinity }) => createdAt < to && goneAt > from,
    );
    const { lifecycles, termination } = ASPECTS;
    this.drawings = this.pods.flatMap((life) => [
      lifecycles.draw(life, to, timeline),
      ...(termination.start(life) === undefined ? [] : [termination.draw(life, to, timeline)]),
    ]);
    this.counts = countsFor(timeline, workload);
  }

  /** A line of the availability chart. */
  line(key: Exclude<keyof Counts, 'time'>): Curve {
    const { from, to } = this.range;
    const known = this.counts.filter(({ time }) => time < to);
    return new Curve(known.map((counts) => ({ time: Math.max(from, counts.time), value: counts[key] })));
  }

  bars(...kinds: Bar['kind'][]): Curve {
    return this.counting(this.drawings.flatMap(({ bars }) => bars.filter(({ kind }) => kinds.includes(kind))));
  }

  /** How many there have been. */
  marks(wanted: Mark['kind']): Curve {
    const marks = this.drawings.flatMap((drawing) =>
      drawing.marks.filter(({ kind, at }) => kind === wanted && at >= this.range.from),
    );
    return this.counting(marks.map(({ at }) => ({ from: at, to: Infinity })));
  }

  /** How many lanes have begun. */
  created(): Curve {
    return this.counting(this.pods.map(({ createdAt }) => ({ from: createdAt, to: Infinity })));
  }

  /** How often a pod has gone from Ready back to not Ready, however briefly. */
  lossesOfReadiness(): Curve {
    const isReady = (bar: Bar | undefined): boolean => bar?.kind === 'ready' || bar?.kind === 'available';
    const losses = this.drawings.flatMap(({ bars }) =>
      bars.filter(({ kind }, i) => isReady(bars[i - 1]) && ['creating', 'running', 'failing'].includes(kind)),
    );
    return this.counting(losses.flatMap(({ from }) => (from < this.range.from ? [] : { from, to: Infinity })));
  }

  existing(pods = this.pods): Curve {
    return this.counting(pods.map(({ createdAt, goneAt = Infinity }) => ({ from: createdAt, to: goneAt })));
  }

  /** Without those that have ended, such as evicted ones, which stay until someone removes them. */
  living(pods = this.pods): Curve {
    const end = ({ stages, goneAt }: PodLife): number | undefined =>
      stages.find(({ stage }) => stage === 'succeeded' || stage === 'failed')?.from ?? goneAt;
    return this.counting(pods.map((life) => ({ from: life.createdAt, to: end(life) ?? Infinity })));
  }

  /** By the number behind a lane's letter. */
  byRevision(): Map<number, PodLife[]> {
    const groups = new Map<number, PodLife[]>();
    for (const life of this.pods) {
      const revision = revisionOf(life, this.timeline) ?? 0;
      const group = groups.get(revision) ?? [];
      groups.set(revision, group);
      group.push(life);
    }
    return groups;
  }

  /** What is drawn up to the end of the range has not ended. */
  private counting(spans: Span[]): Curve {
    const { from, to } = this.range;
    const clipped = spans.map((span) => ({ from: Math.max(span.from, from), to: span.to < to ? span.to : Infinity }));
    return Curve.counting(clipped.filter((span) => span.from < Math.min(span.to, to)));
  }
}
