import { isChange } from '../../journal/entries.ts';
import { SECOND } from '../../kernel/task.ts';
import { LAST_APPLIED } from '../../model/templates.ts';
import { milliseconds, type Scenario, type Step } from '../../scenario/format.ts';
import { onlyReads } from '../../simulation/peek.ts';
import { Simulation } from '../../simulation/simulation.ts';
import { isEqual, isList, isRecord } from '../../util/json.ts';

/** The most work that one look ahead may take, since the person waits for it. A gallery entry needs far less. */
export const LOOK_AHEAD_BUDGET = 50_000;
/** Long enough for a command to make its writes. */
const WRITING_TIME = 2 * SECOND;

const changes = ({ run }: Step): boolean => run !== undefined && !onlyReads(run);

/** The later steps of a script that would overwrite a field which the person's steps set. It plays ahead to find them. */
export function overwritingSteps(scenario: Scenario, script: readonly Step[], own: Step[]): Step[] {
  const from = Math.min(...own.filter(changes).map(({ at }) => milliseconds(at)));
  const ahead = script.filter((step) => milliseconds(step.at) > from && changes(step));
  const steps = scenario.steps ?? [];
  const suspects = steps.filter((step) => ahead.some((scripted) => isEqual(scripted, step)));
  if (suspects.length === 0) return [];

  const until = Math.max(...suspects.map(({ at }) => milliseconds(at))) + WRITING_TIME;
  const written = fieldsWritten(scenario, until);
  const theirs = new Set(own.flatMap((step) => written.get(step) ?? []));
  const found = suspects.filter((step) => written.get(step)?.some((field) => theirs.has(field)));
  if (found.length === 0) return [];
  // Without these, a step that changed nothing may come to overwrite it.
  const rest = steps.filter((step) => !found.includes(step));
  return [...found, ...overwritingSteps({ ...scenario, steps: rest }, script, own)];
}

/** The fields of existing objects that each step's kubectl changes. */
function fieldsWritten(scenario: Scenario, until: number): Map<Step | undefined, string[]> {
  const simulation = new Simulation(scenario);
  const stepOfEntry = new Map<number, Step | undefined>();
  const written = new Map<Step | undefined, string[]>();
  simulation.journal.listen((entry) => {
    if (entry.type === 'step') stepOfEntry.set(entry.id, scenario.steps?.[entry.index]);
    if (entry.actor !== 'kubectl') return;
    const step = stepOfEntry.get(entry.cause);
    stepOfEntry.set(entry.id, step);
    if (!isChange(entry) || entry.type !== 'MODIFIED') return;
    const fields = changedFields(entry.previous, entry.object, entry.object.metadata.uid);
    written.set(step, [...(written.get(step) ?? []), ...fields]);
  });
  simulation.runUntil(until, LOOK_AHEAD_BUDGET);
  return written;
}

/** Every write changes these, whatever it is about. */
const BOOKKEEPING = new Set(['resourceVersion', 'generation', 'templateGeneration', 'status', LAST_APPLIED]);

function changedFields(before: unknown, after: unknown, path: string): string[] {
  if (isEqual(before, after)) return [];
  const [old, fresh] = [partsOf(before), partsOf(after)];
  if (old.size + fresh.size === 0) return [path];
  return [...new Set([...old.keys(), ...fresh.keys()])]
    .filter((key) => !BOOKKEEPING.has(key))
    .flatMap((key) => changedFields(old.get(key), fresh.get(key), `${path}.${key}`));
}

const partsOf = (value: unknown): Map<string, unknown> =>
  new Map(isRecord(value) || isList(value) ? Object.entries(value) : []);
