import { InputError } from '../util/input-error.ts';
import { isRecord } from '../util/json.ts';
import { checkScenario } from './check.ts';
import type { Scenario } from './format.ts';
import { parseYaml, scenarioScalar } from './manifests/yaml.ts';

/**
 * Reads a scenario from YAML or JSON, or throws an `InputError`. `offset` counts the file's lines before the text.
 * `kubernetes` stands in for its own release.
 */
export function parseScenario(text: string, file = '', offset = 0, kubernetes?: string): Scenario {
  const [document, extra] = parseYaml(text, { file, offset, dialect: scenarioScalar });
  if (extra)
    throw new InputError('a scenario is one document. Manifests go under its "files".', {
      file,
      line: extra.lineOf([]),
    });
  const value = document?.value;
  const chosen = kubernetes !== undefined && isRecord(value) ? { ...value, kubernetes } : value;
  return checkScenario(chosen, (path) => ({ file, line: document?.lineOf(path) }));
}
