import type { Step } from '../scenario/format.ts';
import type { StepRun } from '../simulation/steps.ts';

/** Whether something is true of a run. Undefined while the expectations behind it are not settled. */
export type Question = (runs: readonly StepRun[]) => boolean | undefined;

/** Whether all the expectations with these names are met. A name that no expectation has is not. */
export const claimHolds =
  (holdsIf: Step['holdsIf'] = []): Question =>
  (runs) =>
    all([holdsIf].flat().map((name) => areMet(runs.filter(({ step }) => step.name === name))));

/** A scenario that marks no expectation in any way, as older ones do not, describes its symptom with all of them. */
export const symptomShows: Question = (runs) =>
  areMet(runs.some(({ step }) => step.name ?? step.symptom) ? runs.filter(({ step }) => step.symptom) : runs);

function areMet(runs: readonly StepRun[]): boolean | undefined {
  const checks = runs.filter(({ step }) => step.expect !== undefined);
  return checks.length > 0 && all(checks.map(({ met }) => met));
}

const all = (verdicts: (boolean | undefined)[]): boolean | undefined =>
  verdicts.includes(false) ? false : verdicts.includes(undefined) ? undefined : true;
