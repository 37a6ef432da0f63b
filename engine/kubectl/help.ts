import { compareText } from '../util/json.ts';
import type { Call } from './command.ts';
import { labelOf } from './flags.ts';
import { flagsOf } from './parse.ts';

/** What `--help` prints, in kubectl's layout. */
export function helpText({ line: { command, path }, release }: Call): string {
  const { summary, usage, subcommands = {} } = command;
  const names = Object.entries(subcommands).map(([name, other]) => `  ${name.padEnd(21)} ${other.summary}`);
  const options = flagsOf(command, release)
    .toSorted((a, b) => compareText(a.name, b.name))
    .map((flag) => `    ${labelOf(flag)}=${flag.shown}:\n\t${flag.help}`);
  return [
    summary,
    names.length > 0 && `Available Commands:\n${names.join('\n')}`,
    `Options:\n${options.join('\n\n')}`,
    `Usage:\n  ${[path, usage ?? (names.length > 0 && 'COMMAND'), '[options]'].filter(Boolean).join(' ')}`,
    names.length > 0 && `Use "${path} <command> --help" for more information about a given command.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
