import { readManifests } from '../manifests/read.ts';
import { checkScenario } from './check.ts';
import type { Scenario } from './format.ts';
import { isLink, parseLink } from './link.ts';
import { parseScenario } from './text.ts';

export interface Input {
  scenario: Scenario;
  /** Whether the scenario was made here, around plain manifests. */
  isPlain: boolean;
}

/** Reads whatever a person gives: a link, a scenario or plain manifests. Throws an `InputError`. */
export function readInput(text: string, file: string, kubernetes?: string): Input {
  const release = kubernetes === undefined ? {} : { kubernetes };
  if (isLink(text)) return { scenario: checkScenario({ ...parseLink(text).scenario, ...release }), isPlain: false };
  if (/^format:|"format"\s*:\s*\d/m.test(text))
    return { scenario: checkScenario({ ...parseScenario(text, file), ...release }), isPlain: false };
  readManifests(text, file);
  const steps = [{ at: '0s', run: 'kubectl apply -f manifests.yaml' }];
  return {
    scenario: checkScenario({ format: 1, ...release, steps, files: { 'manifests.yaml': text } }),
    isPlain: true,
  };
}
