import { distance } from 'fastest-levenshtein';
import type { Release } from '../config/releases.ts';
import type { Command, CommandLine } from './command.ts';
import { Failure, notModelled, UsageError } from './errors.ts';
import { AS, AS_GROUP, FILENAME, type Flag, HELP, KUSTOMIZE, NAMESPACE, TEMPLATE } from './flags.ts';

const UNMODELLED_GLOBALS =
  'as-uid cache-dir certificate-authority client-certificate client-key cluster context disable-compression insecure-skip-tls-verify kubeconfig kuberc log-flush-frequency match-server-version password profile profile-output request-timeout server s tls-server-name token user username v vmodule warnings-as-errors';

/** Reads a command line as cobra and pflag do. */
export function parse(root: Command, words: readonly string[], release: Release): CommandLine {
  const { command, path, rest } = findCommand(root, words);
  const operand = rest[firstOperand(command, rest)];
  if (isAmong(command.unmodelledCommands, operand)) throw notModelled(`"${path} ${operand}"`);
  if (!command.run && operand !== undefined)
    throw command === root ? unknownCommand(root, operand) : new UsageError(`unknown command "${operand}"`);
  const line = { command, path, words, args: new Array<string>(), flags: new Map<Flag, string[]>() };
  const declared = flagsOf(command, release);
  const misuse = (problem: string): Failure => new Failure(`${problem}\nSee '${path} --help' for usage.`);

  const unknown = (name: string, written: string, problem: string): Failure =>
    isAmong(command.unmodelled, name) || isAmong(UNMODELLED_GLOBALS, name)
      ? notModelled(`the flag ${written}`)
      : misuse(problem);

  const set = (flag: Flag, value: string | undefined, written: string): void => {
    if (value === undefined) throw misuse(`flag needs an argument: ${written}`);
    try {
      flag.read([value]);
    } catch (error) {
      throw error instanceof Failure ? misuse(error.message) : error;
    }
    line.flags.set(flag, [...(line.flags.get(flag) ?? []), value]);
  };

  const readLong = (word: string): void => {
    const [name, value] = splitOnce(word.slice(2), '=');
    if (/^--[-=]/.test(word)) throw misuse(`bad flag syntax: ${word}`);
    const flag = declared.find((other) => other.name === name);
    if (!flag) throw unknown(name, `--${name}`, `unknown flag: --${name}`);
    set(flag, value ?? flag.bare ?? rest.shift(), word);
  };

  const readShort = (letters: string): void => {
    const [letter, attached] = [letters.charAt(0), letters.slice(1)];
    const flag = declared.find(({ short }) => short === letter);
    const written = `'${letter}' in -${letters}`;
    if (!flag) throw unknown(letter, `-${letter}`, `unknown shorthand flag: ${written}`);
    if (/^=./s.test(attached)) return set(flag, attached.slice(1), written);
    set(flag, flag.bare ?? (attached || rest.shift()), written);
    if (flag.bare !== undefined && attached) readShort(attached);
  };

  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') return { ...line, flags: withImplied(line.flags, declared), afterDash: rest };
    if (word.startsWith('--')) readLong(word);
    else if (/^-./s.test(word)) readShort(word.slice(1));
    else line.args.push(word);
  }
  return { ...line, flags: withImplied(line.flags, declared) };
}

/** `-k` names the input as `-f` does, and `--template` completes `-o`. */
function withImplied(flags: Map<Flag, string[]>, declared: readonly Flag[]): Map<Flag, string[]> {
  const [folder, template] = [flags.get(KUSTOMIZE)?.at(-1), flags.get(TEMPLATE)?.at(-1)];
  if (folder && flags.has(FILENAME)) throw new Failure('only one of -f or -k can be specified');
  if (folder) flags.set(FILENAME, [folder]);
  const output = template ? declared.find(({ name }) => name === 'output') : undefined;
  const format = output && (flags.get(output)?.at(-1) ?? 'go-template');
  if (output && format && /^(go-template|template|jsonpath)[-a-z]*$/.test(format))
    flags.set(output, [`${format}=${template}`]);
  return flags;
}

export const flagsOf = ({ flags = [] }: Command, release: Release): Flag[] =>
  [...flags, NAMESPACE, AS, AS_GROUP, HELP].filter(({ removedBy }) => !removedBy || !release.has(removedBy));

/** Follows the words that name commands, and leaves the others in `rest`. */
export function findCommand(
  command: Command,
  words: readonly string[],
  path = 'kubectl',
): { command: Command; path: string; rest: string[] } {
  const at = firstOperand(command, words);
  const { subcommands = {} } = command;
  const name = Object.keys(subcommands).find(
    (other) => other === words[at] || isAmong(subcommands[other]?.aliases, words[at]),
  );
  const next = name && subcommands[name];
  return next ? findCommand(next, words.toSpliced(at, 1), `${path} ${name}`) : { command, path, rest: [...words] };
}

/** As in cobra, a flag that this command does not know is assumed to take the next word as its value. */
function firstOperand(command: Command, words: readonly string[]): number {
  const isSwitch = (word: string): boolean =>
    [...(command.flags ?? []), HELP].some(
      ({ bare, name, short = '' }) => bare !== undefined && (word === `--${name}` || word === `-${short}`),
    );
  for (let at = 0; at < words.length && words[at] !== '--'; at++) {
    const word = words[at] ?? '';
    if (!word.startsWith('-')) return at;
    if (/^(--[^=]+|-.)$/.test(word) && !isSwitch(word)) at++;
  }
  return -1;
}

function unknownCommand({ subcommands = {} }: Command, typed: string): Failure {
  const near = Object.keys(subcommands).filter((name) => name.startsWith(typed) || distance(name, typed) <= 2);
  const advice = near.length > 0 ? `\n\nDid you mean this?${near.map((name) => `\n\t${name}`).join('')}` : '';
  return new Failure(`unknown command "${typed}" for "kubectl"${advice}`);
}

const isAmong = (names: string | undefined, name = ''): boolean => names?.split(' ').includes(name) ?? false;

/** The text before the first separator, and the text after it if there is one. */
export function splitOnce(text: string, separator: string): [string, string?] {
  const at = text.indexOf(separator);
  return at < 0 ? [text] : [text.slice(0, at), text.slice(at + separator.length)];
}
