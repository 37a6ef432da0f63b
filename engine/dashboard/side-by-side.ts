import type { Target } from '../model/meta.ts';
import { figuresOf, firstDifference, TOLERANCE, workloadsOf } from '../analysis/comparison.ts';
import type { Recording } from '../analysis/recording.ts';
import { Timeline } from '../analysis/timeline.ts';
import { InputError } from '../util/input-error.ts';
import { durationOf, milliseconds, type Scenario } from '../scenario/format.ts';
import { onlyReads } from '../simulation/peek.ts';
import { Simulation } from '../simulation/simulation.ts';
import { verdictOf } from '../analysis/sweep/trial.ts';
import { chartOf } from './charts/chart.ts';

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

  /** The figures are of the chosen workload, or else of the one that differs first. The charts show all unless one is chosen. */
  view(chosen?: Target) {
    const { runs, end } = this;
    const [a, b] = runs;
    const difference = a && b && firstDifference(a.timeline, b.timeline, end);
    const workloads = workloadsOf(runs.map(({ timeline }) => timeline));
    const subject = chosen ?? (difference ? difference.workload : workloads[0]);
    return {
      end,
      difference,
      tolerance: TOLERANCE,
      workloads: workloads.slice(0, MOST_WORKLOADS),
      subject,
      runs: runs.map(({ timeline, scenario, simulation }) => ({
        figures: figuresOf(timeline, subject, end),
        charts: KINDS.map((kind) => chartOf(timeline, { kind, workload: chosen, from: 0, to: end, until: end })),
        steps: (scenario?.steps ?? [])
          .flatMap(({ at, run }) => (run && milliseconds(at) <= end ? [{ at: milliseconds(at), run }] : []))
          .slice(0, MOST_STEPS)
          .map(({ at, run }) => ({ at, label: run.slice(0, 200), acts: !onlyReads(run) })),
        expectations: scenario?.steps?.filter(({ expect }) => expect !== undefined).length ?? 0,
        verdict: simulation && verdictOf(simulation),
      })),
    };
  }
}
