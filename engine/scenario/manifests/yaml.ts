import { isAlias, isMap, isNode, isScalar, isSeq, Lexer, LineCounter, parseAllDocuments } from 'yaml';
import type { Node, YAMLMap } from 'yaml';
import { InputError } from '../../util/input-error.ts';
import { isRecord } from '../../util/json.ts';
import { LIMITS } from '../../util/limits.ts';
import { explainSyntax, TEMPLATE } from './syntax-errors.ts';

export interface YamlDocument {
  value: unknown;
  /** The line of a field or, if it is missing, of its nearest parent. */
  lineOf: (path: readonly PropertyKey[]) => number;
}

/** Gives an unquoted scalar its type. `key` is the one that it is the value of. */
type Dialect = (text: string, key: string | undefined) => unknown;

interface YamlOptions {
  file: string;
  dialect: Dialect;
  /** Lines of the file before this text. */
  offset?: number;
  /** As kubectl does, let the last of two equal keys win. */
  allowsDuplicates?: boolean;
}

/** The documents of a YAML or JSON text, without the empty ones. Throws an `InputError`. */
export function parseYaml(text: string, options: YamlOptions): YamlDocument[] {
  const { file, offset = 0 } = options;
  if (depthOf(text) > LIMITS.nesting * 10) throw new InputError(TOO_DEEP, { file });
  if (hasTooManyTokens(text))
    throw new InputError(
      `it is past the limit of ${LIMITS.tokens} tokens. Leave out what needs no simulating, such as CRDs.`,
      { file },
    );
  const lineCounter = new LineCounter();
  const lineAt = (position = 0): number => offset + lineCounter.linePos(position).line;
  // JSON may be indented with tabs and may follow more JSON. Its strings hold neither a tab nor a line break.
  const yaml = /^\s*[{[]\s*["{]/.test(text)
    ? text.replaceAll('\t', ' ').replace(/(?<=^\}\s*\n)(?=\{)|(?<=\}\n)(?=\{")/gm, '--- ')
    : text;
  // The library's own check for duplicate keys takes quadratic time.
  const documents = parseAllDocuments(yaml, {
    lineCounter,
    schema: 'failsafe',
    uniqueKeys: false,
    prettyErrors: false,
  });
  const errorAt = (problem: string, node: Node): InputError =>
    new InputError(problem, { file, line: lineAt(node.range?.[0]) });
  const converter = new Converter(options, errorAt);
  return documents.flatMap(({ errors: [error], contents }) => {
    if (error?.code === 'RESOURCE_EXHAUSTION') throw new InputError(TOO_DEEP, { file });
    if (error) {
      const { problem, line } = explainSyntax(error, text.split('\n'), lineAt(error.pos[0]) - offset);
      throw new InputError(problem, { file, line: line + offset });
    }
    const value = converter.convert(contents, undefined, 0);
    if (value === null || value === undefined) return [];
    return [{ value, lineOf: (path) => lineAt(positionOf(contents, path)) }];
  });
}

/** The documents of a file as kubectl itself reads them, with none of the help that a paste gets. */
export function readManifests(text: string, file: string): { documents: YamlDocument[] } {
  return { documents: parseYaml(text, { file, dialect: kubectlScalar, allowsDuplicates: true }) };
}

const NULL = ['', '~', 'null', 'Null', 'NULL'];
const TRUE = ['y', 'Y', 'yes', 'Yes', 'YES', 'on', 'On', 'ON', 'true', 'True', 'TRUE'];
const FALSE = ['n', 'N', 'no', 'No', 'NO', 'off', 'Off', 'OFF', 'false', 'False', 'FALSE'];
const NUMERIC_KEYS = ['format', 'seed', 'nodes', 'exitCode', 'pods', 'terminal'];

/** YAML 1.1 as kubectl reads it: `yes` is true and `0644` is octal, but dates and `12:30` stay text. */
export const kubectlScalar: Dialect = (text) => {
  if (NULL.includes(text)) return null;
  if (TRUE.includes(text)) return true;
  if (FALSE.includes(text)) return false;
  const [, sign, digits] = /^([+-]?)([\d.][\w.+-]*)$/.exec(text) ?? [];
  const bare = digits?.replaceAll('_', '').replace(/^0(?=[0-7]+$)/, '0o');
  const number = Number(bare) * (sign === '-' ? -1 : 1);
  return Number.isFinite(number) ? number : text;
};

/** Outside these keys a scenario holds text, in which `1.20`, `007` and `on` must stay as they are. */
export const scenarioScalar: Dialect = (text, key) => {
  if (NULL.includes(text)) return undefined;
  const lower = text.toLowerCase();
  if (lower === 'true' || lower === 'false') return lower === 'true';
  return NUMERIC_KEYS.includes(key ?? '') && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
};

const TOO_DEEP = `it is nested past the limit of ${LIMITS.nesting} levels.`;

/** An estimate, so that text which would exhaust the parser's stack or memory is refused before it is parsed. */
function depthOf(text: string): number {
  let [depth, most] = [0, 0];
  for (const [token] of text.matchAll(/[[\]{}]|(?:[-?] +){10,4000}/g)) {
    if (token.length === 1) depth = Math.max(0, depth + ('[{'.includes(token) ? 1 : -1));
    most = Math.max(most, depth + token.length - 1);
    if (most > LIMITS.nesting * 10) break;
  }
  return most;
}

/** The parser takes a few hundred bytes for each token, so they are counted first. */
function hasTooManyTokens(text: string): boolean {
  if (text.length < LIMITS.tokens / 2) return false;
  const tokens = new Lexer().lex(text);
  for (let count = 0; count <= LIMITS.tokens; count++) if (tokens.next().done) return false;
  return true;
}

function positionOf(node: unknown, [step, ...rest]: readonly PropertyKey[]): number | undefined {
  const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
  const child: unknown = isSeq(node) && typeof step === 'number' ? node.items[step] : pair?.value;
  const here = [pair?.key, child, node].find(isNode)?.range?.[0];
  const isDeeper = rest.length > 0 && (isMap(child) || isSeq(child));
  return isDeeper ? positionOf(child, rest) : here;
}

/** Turns the syntax tree into JSON values, within the limits. */
class Converter {
  /** `size` is what each alias of the anchor adds to the total. */
  private readonly anchors = new Map<string, { value: unknown; size: number }>();
  private size = 0;

  constructor(
    private readonly options: YamlOptions,
    private readonly error: (problem: string, node: Node) => InputError,
  ) {}

  convert(node: unknown, key: string | undefined, depth: number): unknown {
    if (!isNode(node)) return this.options.dialect('', key);
    if (depth > LIMITS.nesting) throw this.error(TOO_DEEP, node);
    const before = this.size;
    const value = this.valueOf(node, key, depth);
    this.size += 1 + (typeof value === 'string' ? value.length >> 4 : 0);
    if (this.size > LIMITS.values)
      throw this.error(`with its aliases expanded, it is past the limit of ${LIMITS.values} values.`, node);
    if (node.anchor) this.anchors.set(node.anchor, { value, size: this.size - before });
    return value;
  }

  private valueOf(node: Node, key: string | undefined, depth: number): unknown {
    if (isSeq(node)) return node.items.map((item) => this.convert(item, key, depth + 1));
    if (isMap(node)) return this.mapping(node, depth);
    if (isAlias(node)) {
      const anchored = this.anchors.get(node.source);
      if (!anchored)
        throw this.error(`*${node.source} names no anchor above it. If it is text, put it in quotes.`, node);
      this.size += anchored.size;
      return anchored.value;
    }
    const text = typeof node.value === 'string' ? node.value : (node.source ?? '');
    const isPlain = node.type === 'PLAIN' && !node.tag?.endsWith(':str');
    if (isPlain && /^[“”‘’].*[“”‘’]$/.test(text))
      throw this.error(`${text} has curly quotes, which YAML takes for text. Use straight ones.`, node);
    return isPlain ? this.options.dialect(text, key) : text;
  }

  private mapping({ items }: YAMLMap, depth: number): Record<string, unknown> {
    const own = new Map<string, unknown>();
    const merged: [string, unknown][] = [];
    for (const { key, value } of items) {
      const name = this.keyOf(key, depth);
      const converted = this.convert(value, name, depth + 1);
      const sources = name === '<<' ? [converted].flat().filter(isRecord) : undefined;
      if (sources) merged.push(...sources.toReversed().flatMap((source) => Object.entries(source)));
      else if (own.has(name) && isNode(key) && !this.options.allowsDuplicates)
        throw this.error(duplicate(name, depth), key);
      else own.set(name, converted);
    }
    return Object.fromEntries([...merged, ...own].filter(([, value]) => value !== undefined));
  }

  private keyOf(key: unknown, depth: number): string {
    if (isMap(key) || isSeq(key))
      throw this.error(key.flow && isMap(key) ? TEMPLATE : 'a key must be plain text.', key);
    const name = this.convert(key, undefined, depth);
    return typeof name === 'string' ? name : JSON.stringify(name ?? null);
  }
}

function duplicate(key: string, depth: number): string {
  const isNextObject = depth === 0 && /^(apiVersion|kind)$/.test(key);
  const cure = isNextObject ? 'Put a line "---" between two objects.' : 'Remove one, or check its indentation.';
  return `duplicate key "${key}". ${cure}`;
}
