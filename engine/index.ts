// What `import … from 'kubesim'` gives. Everything here is promised to keep working, so it stays small.
import { checkScenario } from './scenario/check.ts';
import { Driver } from './simulation/driver.ts';
import type { Scenario } from './scenario/format.ts';
import { readInput } from './scenario/input.ts';
import { type RunResult, runToEnd } from './simulation/result.ts';

export type { ApiObject, ObjectOf } from './model/types/index.ts';
export { InputError } from './util/input-error.ts';
export type { RunChange, StepResult } from './simulation/result.ts';
export type { Driver as Cluster, RunResult, Scenario };

/** Plays a scenario to its end. Text may be a scenario, plain manifests or a link. Throws an `InputError` for bad input. */
export function run(scenario: Scenario | string): RunResult {
  return runToEnd(typeof scenario === 'string' ? readInput(scenario, 'input').scenario : checkScenario(scenario));
}

/** A cluster at 0s, to be driven step by step. */
export function createCluster(settings: Partial<Scenario> = {}): Driver {
  return new Driver(checkScenario({ format: 1, ...settings }));
}
