import type { Scenario } from '../../scenario/format.ts';
import { isList, valueAt } from '../../util/json.ts';

const LONGEST = 100;

/** One line on a change to a scenario, from the keys that changed and the steps that it had before. */
export function summaryOf(keys: string[], stepsBefore: unknown, { steps = [], kubernetes, seed }: Scenario): string {
  const before = isList(stepsBefore) ? stepsBefore : [];
  const [added, removed] = [missingFrom(before, steps), missingFrom(steps, before)];
  const verb = removed.length === 0 ? 'Added' : added.length === 0 ? 'Deleted' : 'Changed';
  const step = added[0] ?? removed[0];
  const words = new Map([
    ['steps', step ? `${verb} ${String(valueAt(step, 'run') ?? valueAt(step, 'note'))}` : 'Moved a step'],
    ['kubernetes', `Kubernetes ${kubernetes}`],
    ['seed', `Seed ${seed ?? 1}`],
  ]);
  // A step that brings its files says enough.
  const told = keys.filter((key) => key !== 'files' || !keys.includes('steps'));
  const line = told.map((key) => words.get(key) ?? `Changed the ${key}`).join(', ') || 'Changed the duration';
  return line.length > LONGEST ? `${line.slice(0, LONGEST)}…` : line;
}

function missingFrom(list: unknown[], items: unknown[]): unknown[] {
  const known = new Set(list.map((item) => JSON.stringify(item)));
  return items.filter((item) => !known.has(JSON.stringify(item)));
}
