import { isNode, isScalar, LineCounter, parseDocument, stringify, visit } from 'yaml';
import { InputError } from '../manifests/input-error.ts';
import { checkScenario } from './check.ts';
import type { Scenario } from './format.ts';

/** Keys whose numbers are meant as numbers. Elsewhere `1.20` and `007` are text, and must keep their zeros. */
const NUMERIC = new Set<unknown>(['format', 'seed', 'nodes', 'exitCode', 'pods']);

/** Reads a scenario from YAML or JSON, or throws an `InputError`. */
export function parseScenario(text: string, file?: string): Scenario {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false });
  const [error] = document.errors;
  if (error) throw new InputError(error.message, { file, line: lineCounter.linePos(error.pos[0]).line });
  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || !isScalar(value)) return undefined;
      if (typeof value.value === 'number' && !NUMERIC.has(key.value)) value.value = value.source;
      return value.value === null ? visit.REMOVE : undefined;
    },
  });
  return checkScenario(document.toJS(), (path) => {
    const nearest = path.map((_, i) => document.getIn(path.slice(0, i + 1), true)).findLast(isNode);
    return { file, line: lineCounter.linePos(nearest?.range?.[0] ?? 0).line };
  });
}

/** As a file that `parseScenario` reads back unchanged. */
export const formatScenario = (scenario: Scenario): string =>
  stringify(scenario, { lineWidth: 0, aliasDuplicateObjects: false });
