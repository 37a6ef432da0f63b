import { formatDuration, parseDuration } from '../kernel/duration.ts';
import type { Behaviour } from '../config/releases.ts';
import { Failure } from './errors.ts';

/** Declare one at module level, list it in a command's `flags`, and read it with `call.get`. */
export interface Flag<Value = unknown> {
  name: string;
  short?: string;
  help: string;
  /** What the flag means without `=value`. Such a flag never takes the next word. */
  bare?: string;
  deprecated?: { by: Behaviour; advice: string };
  removedBy?: Behaviour;
  /** The default, as `--help` prints it. */
  shown: string;
  /** The value, from each text that the flag was given in order. Throws if one is malformed. */
  read(texts: readonly string[]): Value;
}

/** `names` is the long name, then the short one if there is one: `'output o'`. */
export function text(names: string, help: string, fallback = ''): Flag<string> {
  return { help, shown: `'${fallback}'`, read: (texts) => texts.at(-1) ?? fallback, ...named(names) };
}

export function toggle(names: string, help: string, fallback = false): Flag<boolean> {
  const read = lastOf(
    names,
    fallback,
    parseBoolean,
    (given) => `strconv.ParseBool: parsing "${given}": invalid syntax`,
  );
  return { help, bare: 'true', shown: String(fallback), read, ...named(names) };
}

export function integer(names: string, help: string, fallback = 0, bits = 64): Flag<number> {
  const isInteger = (given: string): boolean => /^[+-]?\d+$/.test(given);
  const parse = (given: string): number | undefined =>
    isInteger(given) && BigInt.asIntN(bits, BigInt(given)) === BigInt(given) ? Number(given) : undefined;
  const problem = (given: string): string =>
    `strconv.ParseInt: parsing "${given}": ${isInteger(given) ? 'value out of range' : 'invalid syntax'}`;
  return { help, shown: String(fallback), read: lastOf(names, fallback, parse, problem), ...named(names) };
}

export const int32 = (names: string, help: string, fallback = 0): Flag<number> => integer(names, help, fallback, 32);

/** In milliseconds. */
export function duration(names: string, help: string, fallback = 0): Flag<number> {
  const read = lastOf(names, fallback, parseDuration, (given) =>
    /^[\d.]+$/.test(given) ? `time: missing unit in duration "${given}"` : `time: invalid duration "${given}"`,
  );
  return { help, shown: formatDuration(fallback), read, ...named(names) };
}

/** May be given several times. */
export function repeated(names: string, help: string): Flag<string[]> {
  return { help, shown: '[]', read: (texts) => [...texts], ...named(names) };
}

/** May be given several times, each with values that commas divide. */
export function list(names: string, help: string): Flag<string[]> {
  return { ...repeated(names, help), read: (texts) => texts.flatMap((given) => (given ? given.split(',') : [])) };
}

export function parseBoolean(given: string): boolean | undefined {
  if (/^(1|t|T|true|True|TRUE)$/.test(given)) return true;
  return /^(0|f|F|false|False|FALSE)$/.test(given) ? false : undefined;
}

function named(names: string): { name: string; short?: string } {
  const [name = '', short] = names.split(' ');
  return { name, short };
}

function lastOf<Value>(
  names: string,
  fallback: Value,
  parse: (given: string) => Value | undefined,
  problem: (given: string) => string,
): (texts: readonly string[]) => Value {
  const { name, short } = named(names);
  const checked = (given: string): Value => {
    const value = parse(given);
    if (value !== undefined) return value;
    throw new Failure(
      `invalid argument "${given}" for "${short ? `-${short}, ` : ''}--${name}" flag: ${problem(given)}`,
    );
  };
  return (texts) => texts.map(checked).at(-1) ?? fallback;
}

export const NAMESPACE = text('namespace n', 'The namespace to work in.');
export const HELP = toggle('help h', 'Explain the command.');
export const OUTPUT = text('output o', 'How to print: json, yaml, name or jsonpath=TEMPLATE.');
export const FILENAME = list('filename f', 'A file or folder of manifests, or - for standard input.');
export const RECURSIVE = toggle('recursive R', 'Also read the folders inside the folder given to -f.');
export const SELECTOR = text('selector l', 'Keep to objects with these labels, such as app=web,tier!=db.');
export const FIELD_SELECTOR = text(
  'field-selector',
  'Keep to objects with these fields, such as status.phase=Running.',
);
export const ALL = toggle('all', 'Take every object of the given kinds in the namespace.');
export const ALL_NAMESPACES = toggle('all-namespaces A', 'Look in every namespace.');
export const IGNORE_NOT_FOUND = toggle('ignore-not-found', 'Do not count a missing object as an error.');
export const TIMEOUT = duration('timeout', 'How long to wait. Zero is for ever.');
