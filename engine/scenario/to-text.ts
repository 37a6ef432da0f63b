import { stringify } from 'yaml';
import type { Scenario } from './format.ts';

/** As a file that `parseScenario` reads back unchanged. */
export const formatScenario = (scenario: Scenario): string =>
  stringify(scenario, { lineWidth: 0, aliasDuplicateObjects: false });
