import { checkScenario } from './check.ts';
import { parseLink } from './link.ts';
import { isLink } from './manifests/text.ts';
import { type Input, readText } from './read.ts';

/** The one reader of whatever a person gives: a link, a scenario, manifests or commands. Throws an `InputError`. */
export function readInput(text: string, file: string, kubernetes?: string): Input {
  if (!isLink(text)) return readText(text, file, kubernetes);
  const { scenario } = parseLink(text);
  return {
    scenario: checkScenario({ ...scenario, kubernetes: kubernetes ?? scenario.kubernetes }),
    isPlain: false,
    notes: [],
  };
}
