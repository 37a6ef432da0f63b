// What `import … from 'kubesim'` gives. Everything here is promised to keep working, so it stays small.
import { checkScenario } from './scenario/check.ts';
import type { Scenario } from './scenario/format.ts';
import { readInput } from './scenario/input.ts';
import { decodeText } from './scenario/manifests/text.ts';
import { Driver } from './simulation/driver.ts';
import { type RunResult, runToEnd } from './simulation/result.ts';
import { InputError } from './util/input-error.ts';
import { isRecord } from './util/json.ts';

export type { ApiObject, ObjectOf } from './model/types/index.ts';
export { InputError };
export type { RunChange, StepResult } from './simulation/result.ts';
export type { Driver as Cluster, RunResult, Scenario };

/**
 * Plays a scenario to its end. Text, or its bytes, may be a scenario, plain manifests or a link. Throws an `InputError`
 * for bad input.
 */
export function run(scenario: Scenario | string | Uint8Array): RunResult {
  const given = scenario instanceof Uint8Array ? decodeText(scenario, 'input') : scenario;
  return runToEnd(typeof given === 'string' ? readInput(given, 'input').scenario : checkScenario(given));
}

/** A cluster at 0s, to be driven step by step. */
export function createCluster(settings: Partial<Scenario> = {}): Driver {
  if (settings !== null && !isRecord(settings))
    throw new InputError('the settings must be a mapping, such as { nodes: 3 }');
  return new Driver(checkScenario({ format: 1, ...settings }));
}
