import type { Command } from '../command.ts';
import { apiResources, apiVersions } from './api-resources.ts';
import { describe } from './describe.ts';
import { events } from './events.ts';
import { get } from './get.ts';

export const ROOT: Command = {
  summary: 'kubectl controls the simulated cluster.',
  subcommands: { get, describe, events, 'api-resources': apiResources, 'api-versions': apiVersions },
};
