import type { Command } from '../command.ts';

export const ROOT: Command = {
  summary: 'kubectl controls the simulated cluster.',
  subcommands: {},
};
