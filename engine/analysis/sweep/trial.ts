import type { Behaviours } from '../../config/releases.ts';
import { SECOND } from '../../kernel/task.ts';
import { refusalOf } from '../../scenario/configuration.ts';
import { durationOf, minorOf, type Scenario } from '../../scenario/format.ts';
import { onlyReads } from '../../simulation/peek.ts';
import { Simulation } from '../../simulation/simulation.ts';
import type { StepRun } from '../../simulation/steps.ts';
import { type NameInStep, watchGeneratedNames } from './generated-names.ts';

/** One run of a sweep. `behaviours` go on top of the scenario's own. */
export interface Trial {
  kubernetes: string;
  seed: number;
  behaviours?: Behaviours;
}

/** Steps are named by their index. */
export interface Verdict {
  unmet: number[];
  /** The steps that asked for something that this release does not have. */
  refusals: { step: number; message: string }[];
  /** Why the run ended early, if a limit ended it. */
  stopped?: string;
  /** Why there was no run: this release does not take the scenario's gates or flags. */
  misconfigured?: string;
  generatedNames?: NameInStep[];
}

const STRIDE = 10 * SECOND;
const NOT_IN_RELEASE =
  /(no matches for kind|the server doesn't have a resource type|unknown (flag|command|field)|invalid argument ".*" for "--)[^\n]{0,160}/;

/** Plays only until every expectation is settled. */
export function runTrial(scenario: Scenario, { behaviours, ...trial }: Trial): Verdict {
  const refusal = refusalOf(scenario, minorOf(trial.kubernetes));
  if (refusal) return { unmet: [], refusals: [], misconfigured: refusal.message };
  const simulation = new Simulation({ ...scenario, ...trial, behaviours: { ...scenario.behaviours, ...behaviours } });
  const generatedNames = watchGeneratedNames(simulation);
  const checks = simulation.steps.filter(({ step }) => step.expect !== undefined);
  const end = durationOf(scenario);
  while (simulation.reached < end && !simulation.stopped && checks.some(({ met }) => met === undefined)) {
    simulation.runUntil(Math.min(end, simulation.reached + STRIDE));
  }
  return { ...verdictOf(simulation), generatedNames: generatedNames() };
}

export function verdictOf(simulation: Simulation): Verdict {
  return {
    unmet: simulation.steps.filter(({ step, met }) => step.expect !== undefined && !met).map(({ index }) => index),
    refusals: simulation.steps.flatMap((run) => {
      const [message] = NOT_IN_RELEASE.exec(run.stderr) ?? [];
      return message === undefined || mayFail(run) ? [] : [{ step: run.index, message }];
    }),
    stopped: simulation.stopped?.reason,
  };
}

/** The step tests for the failure, has a way round it, or only shows something. */
function mayFail({ step: { run = '', expect }, exitCode, met }: StepRun): boolean {
  if (expect !== undefined) return met === true || (exitCode === 0 && !onlyReads(run));
  return onlyReads(run) || (exitCode === 0 && /\|\||^\s*(if|!)\s/.test(run));
}
