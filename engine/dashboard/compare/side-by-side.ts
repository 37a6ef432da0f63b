import { BLIP, firstDifference, TOLERANCE } from '../../analysis/comparison.ts';
import type { Recording } from '../../analysis/recording.ts';
import { verdictOf } from '../../analysis/sweep/trial.ts';
import { Timeline } from '../../analysis/timeline.ts';
import type { Target } from '../../model/meta.ts';
import { durationOf, milliseconds, type Scenario } from '../../scenario/format.ts';
import { onlyReads } from '../../simulation/peek.ts';
import { Simulation } from '../../simulation/simulation.ts';
import { InputError } from '../../util/input-error.ts';
import { isEqual } from '../../util/json.ts';
import { chartOf } from '../charts/chart.ts';
import type { Range } from '../charts/lanes.ts';
import { Drawn } from './drawn.ts';
import { figuresOf } from './figures.ts';
import { pairsOf } from './measures.ts';

interface Run {
  timeline: Timeline;
  scenario?: Scenario;
  simulation?: Simulation;
}

const KINDS = ['lifecycles', 'availability', 'termination'] as const;
const MOST_WORKLOADS = 100;
const MOST_STEPS = 100;

/** One run or two, simulated or recorded, on one time axis. */
export class SideBySide {
  private readonly runs: Run[];
  private readonly end: number;

  constructor(sources: (Scenario | Recording)[]) {
    this.end = Math.max(...sources.map((source) => ('timeline' in source ? source.duration : durationOf(source))));
    this.runs = sources.map((source) => {
      if ('timeline' in source)
        return {
          timeline: source.timeline,
          ...(!(source.scenario instanceof InputError) && { scenario: source.scenario }),
        };
      const simulation = new Simulation(source);
      const timeline = new Timeline(simulation.journal.startTime);
      simulation.journal.listen((entry) => timeline.add(entry));
      return { timeline, scenario: source, simulation };
    });
  }

  /** From 0 to 1. */
  get progress(): number {
    const played = this.runs.map(({ simulation }) => simulation?.present().time ?? this.end);
    return played.reduce((sum, time) => sum + time, 0) / (played.length * this.end || 1);
  }

  /** Does about `budget` units of work. Gives true once every run is at its end. */
  work(budget: number): boolean {
    return this.runs.every(({ simulation }) => simulation?.runUntil(this.end, budget) ?? true);
  }

  /** The words, the figures and the charts are all of the chosen workload, or else of all pods. */
  view(chosen?: Target) {
    const { runs, end } = this;
    const targets = runs.flatMap(({ timeline }) => timeline.workloads.map(({ target }) => target));
    const workloads = [...new Map(targets.map((target) => [`${target.kind}/${target.key}`, target])).values()];
    const subject = workloads.find((target) => isEqual(target, chosen));
    const isOneWorkload =
      workloads.length === 1 && runs.every(({ timeline }) => timeline.workloads[0]?.pods.size === timeline.pods.size);
    const untilOf = ({ simulation }: Run): number => simulation?.stopped?.time ?? end;
    const range = {
      from: Math.max(...runs.map(({ timeline }) => timeline.foldedUntil)),
      to: Math.min(...runs.map(untilOf)),
    };
    return {
      end,
      /** What is known of every run. The words and the figures are about this. */
      range,
      difference: this.differenceIn(subject ? [subject] : isOneWorkload ? workloads : [...workloads, undefined], range),
      tolerance: TOLERANCE,
      blip: BLIP,
      workloads: workloads.slice(0, MOST_WORKLOADS),
      subject,
      runs: runs.map(({ timeline, scenario, simulation }) => ({
        figures: figuresOf(timeline, subject, range),
        charts: KINDS.map((kind) =>
          chartOf(timeline, { kind, workload: subject, from: 0, to: end, until: untilOf({ timeline, simulation }) }),
        ),
        steps: (scenario?.steps ?? [])
          .flatMap(({ at, run }) => (run && milliseconds(at) <= end ? [{ at: milliseconds(at), run }] : []))
          .slice(0, MOST_STEPS)
          .map(({ at, run }) => ({ at, label: run.slice(0, 200), acts: !onlyReads(run) })),
        expectations: scenario?.steps?.filter(({ expect }) => expect !== undefined).length ?? 0,
        verdict: simulation && verdictOf(simulation),
      })),
    };
  }

  private differenceIn(workloads: (Target | undefined)[], range: Range) {
    const [a, b] = this.runs;
    if (!a || !b) return undefined;
    const hasProcesses = this.runs.every(({ simulation }) => simulation);
    return firstDifference(
      workloads.flatMap((one) =>
        pairsOf(new Drawn(a.timeline, one, range), new Drawn(b.timeline, one, range), one, hasProcesses),
      ),
    );
  }
}

export type Compared = ReturnType<SideBySide['view']>;
