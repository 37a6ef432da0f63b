import { findUtility } from './commands/index.ts';
import { parseFlags } from './commands/utility.ts';
import { Failure, Fatal } from './errors.ts';
import { foreignInterpreter } from './scripts.lazy.ts';
import { parse } from './syntax/parser.ts';
import { literal, type Command, type Part, type Word } from './syntax/tree.ts';

/** Why `start` cannot run this command line (an unknown command, or unsupported syntax), or undefined if it can. */
export const cannotFollow = (argv: readonly string[], surroundings: Surroundings = {}): string | undefined =>
  checkCommand(argv, { functions: new Set(), seen: new Set(), ...surroundings }, 0);

export interface Surroundings {
  /** Such a command would not be found by a real shell either, so it is no obstacle. */
  isAbsent?: (name: string) => boolean;
  read?: (path: string) => string | undefined;
  /** Whether a script may read a server's answer, though that may be empty where a real one is not. */
  readsAnswers?: boolean;
}

interface Names extends Surroundings {
  functions: Set<string>;
  /** The script files that have been checked. */
  seen: Set<string>;
}

export const isKnown = (name: string): boolean => findUtility(name) !== undefined;

/** The words of each simple command in a script, with `$…` for what is substituted. Undefined on a syntax error. */
export function simpleCommands(script: string): string[][] | undefined {
  const tree = parse(script);
  if (tree instanceof Fatal) return undefined;
  return [...walk(tree)].flatMap((node) =>
    node.kind === 'simple' && node.words.length > 0 ? [node.words.map(sketch)] : [],
  );
}

/** Each word and here-document in a script, with `$…` for what is substituted. None on a syntax error. */
export function scriptTexts(script: string): string[] {
  const tree = parse(script);
  return (tree instanceof Fatal ? [] : [...walk(tree)]).flatMap((node) => wordsOf(node).map(sketch));
}

function wordsOf(node: Node): Word[] {
  const targets = 'redirections' in node ? node.redirections.map(({ target }) => target) : [];
  return node.kind === 'simple'
    ? [...node.assignments.flatMap(({ value, items }) => items ?? [value]), ...node.words, ...targets]
    : targets;
}

const UNKNOWN = '$…';
const MAX_DEPTH = 16;

const sketch = (word: Word): string => word.map((part) => literal([part]) ?? UNKNOWN).join('');

function checkCommand([name, ...args]: readonly string[], known: Names, depth: number): string | undefined {
  if (name === undefined || known.functions.has(name)) return undefined;
  if (depth > MAX_DEPTH) return 'commands are nested too deeply';
  if (name.includes(UNKNOWN)) return 'a command is named by a substitution';
  const utility = findUtility(name);
  if (!utility && name.includes('/') && known.read?.(name) !== undefined)
    return checkFile(name, known, depth + 1, true);
  if (!utility) return known.isAbsent?.(name) ? undefined : `unknown command "${name}"`;
  if (utility.needsAnswers && !known.readsAnswers) return `${name} needs a server's answers`;
  try {
    const { operands, flags } = parseFlags(args, utility);
    const inner = utility.inspect?.(operands, flags);
    if (typeof inner === 'string') return checkScript(inner, known, depth + 1);
    if (inner && 'file' in inner) return checkFile(inner.file, known, depth + 1, false);
    return checkCommand(inner ?? [], known, depth + 1);
  } catch (error) {
    if (error instanceof Failure) return `${name}: ${error.message}`;
    throw error;
  }
}

function checkFile(path: string, known: Names, depth: number, isProgram: boolean): string | undefined {
  if (known.seen.has(path)) return undefined;
  known.seen.add(path);
  const script = known.read?.(path);
  if (script === undefined) return `the script "${path}" is not known`;
  const interpreter = isProgram && foreignInterpreter(script);
  return interpreter ? `"${path}" is a script for ${interpreter}` : checkScript(script, known, depth);
}

function checkScript(script: string, known: Names, depth: number): string | undefined {
  const tree = parse(script);
  if (tree instanceof Fatal) return tree.message;
  const nodes = [...walk(tree)];
  for (const node of nodes) if (node.kind === 'function') known.functions.add(node.name);
  for (const node of nodes) {
    if (node.kind === 'parameter' && node.name === 'SECONDS') return '$SECONDS is not supported';
    const problem = node.kind === 'simple' && checkCommand(node.words.map(sketch), known, depth);
    if (problem) return problem;
  }
  const read = nodes.flatMap((node) =>
    node.kind === 'pipeline' ? node.commands.slice(0, -1) : node.kind === 'command' ? node.body : [],
  );
  return !known.readsAnswers && read.some((command) => [...walk(command)].some(printsUnknown))
    ? 'it reads what a server would answer'
    : undefined;
}

/** With its output redirected, or its errors mixed in, a script is after something else. */
function printsUnknown(node: Node): boolean {
  if (
    node.kind !== 'simple' ||
    node.redirections.some(({ descriptor, operator }) => descriptor === 1 || operator === '>&')
  )
    return false;
  const [name, ...args] = node.words.map(sketch);
  const utility = name === undefined ? undefined : findUtility(name);
  try {
    return utility?.printsUnknown?.(parseFlags(args, utility).flags) ?? false;
  } catch (error) {
    // A function of the script has taken the command's name.
    if (error instanceof Failure) return false;
    throw error;
  }
}

type Node = Command | Part;

function* walk(node: Node): Generator<Node> {
  yield node;
  for (const child of children(node)) yield* walk(child);
}

function children(node: Node): Node[] {
  switch (node.kind) {
    case 'simple':
      return wordsOf(node).flat();
    case 'list':
    case 'pipeline':
      return node.commands;
    case 'logic':
      return [node.first, ...node.rest.map((link) => link.command)];
    case 'redirected':
      return [node.body, ...wordsOf(node).flat()];
    case 'if':
      return [node.condition, node.body, node.otherwise];
    case 'while':
    case 'until':
      return [node.condition, node.body];
    case 'for':
      return [...node.words.flat(), node.body];
    case 'case':
      return [...node.subject, ...node.branches.flatMap((branch) => [...branch.patterns.flat(), branch.body])];
    case 'comparison':
      return node.words.flat();
    case 'text':
      return [];
    case 'parameter':
      return [...(node.index ?? []), ...node.operand];
    case 'arithmetic':
      return node.expression;
    default:
      return [node.body];
  }
}
