export class JsonPathError extends Error {}

/** Text, or what stands between a pair of braces. */
export type Part = string | Step[];

export type Step =
  | { type: 'field' | 'identifier'; name: string }
  | { type: 'constant'; value: string | number | boolean }
  | { type: 'wildcard' | 'recursive' }
  | { type: 'union'; paths: Step[][] }
  | Slice
  | Filter;

export interface Slice {
  type: 'slice';
  start?: number;
  end?: number;
  stride?: number;
  /** A single index, as in `[-1]`. */
  single?: boolean;
}

export interface Filter {
  type: 'filter';
  left: Step[];
  /** Absent when the filter only asks whether `left` exists. */
  comparison?: { operator: string; right: Step[] };
}

export function parseTemplate(template: string): Part[] {
  const parts: Part[] = [];
  let rest = template;
  for (let brace = rest.indexOf('{'); brace >= 0; brace = rest.indexOf('{')) {
    if (brace > 0) parts.push(rest.slice(0, brace));
    const steps: Step[] = [];
    rest = rest.slice(brace + 1);
    while (!rest.startsWith('}')) rest = rest.slice(readStep(rest, steps));
    parts.push(steps);
    rest = rest.slice(1);
  }
  return rest ? [...parts, rest] : parts;
}

const parsePath = (path: string): Step[] => parseTemplate(`{${path}}`).find((part) => typeof part !== 'string') ?? [];

/** A step's type is told by its first characters. The first pattern that fits is taken. */
const TOKENS: [RegExp, (text: string, before: Step[]) => Step[]][] = [
  [/^[ @$]/, () => []],
  [/^\[\?\((?:"[^"]*"|'[^']*'|[^)"'])*\)\]/, (text) => [filter(text.slice(3, -2))]],
  [/^\[\?\([^)]*$/, () => fail('unterminated filter')],
  [/^\[\?\(/, () => fail('unclosed array expect ]')],
  [/^\[[^\]\n]*\]/, (text) => subscript(text.slice(1, -1))],
  [/^\[/, () => fail('unterminated array')],
  [/^\.\.(?:\w(?:\\.|[^\s.,[\]$@{}])*)?/, recursive],
  [/^\.\*/, () => [{ type: 'wildcard' }]],
  [/^\.(?:\\.|[^\s.,[\]$@{}])*/, (text) => [field(text.slice(1))]],
  [/^(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')/, (text) => [{ type: 'constant', value: unquote(text) }]],
  [/^["']/, () => fail('unterminated quoted string')],
  [/^[-+\d][\d.]*/, number],
  [/^(?:true|false)\b/, (text) => [{ type: 'constant', value: text === 'true' }]],
  [/^\w[^\s.,[\]$@{}]*/, (name) => [{ type: 'identifier', name }]],
  [/^(?:$|[\r\n])/, () => fail('unclosed action')],
];

/** Appends the step that the text begins with, and gives its length. */
function readStep(text: string, steps: Step[]): number {
  for (const [pattern, read] of TOKENS) {
    const token = pattern.exec(text)?.[0];
    if (token === undefined) continue;
    steps.push(...read(token, steps));
    return token.length;
  }
  const code = text.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  return fail(`unrecognized character in action: U+${code} '${text[0]}'`);
}

const field = (name: string): Step => ({ type: 'field', name: name.replaceAll('\\', '') });

function recursive(text: string, before: Step[]): Step[] {
  if (before.at(-1)?.type === 'recursive') fail('invalid multiple recursive descent');
  return text === '..' ? [{ type: 'recursive' }] : [{ type: 'recursive' }, field(text.slice(2))];
}

function number(text: string): Step[] {
  const value = Number(text);
  return Number.isNaN(value) ? fail(`cannot parse number ${text}`) : [{ type: 'constant', value }];
}

function subscript(text: string): Step[] {
  if (text === '*') return [{ type: 'slice' }];
  if (text.includes(',')) return [{ type: 'union', paths: text.split(',').map((part) => subscript(part.trim())) }];
  if (/^'[^']*'$/.test(text)) return parsePath(`.${text.slice(1, -1)}`);
  if (!/^(-?\d+)?(:(-?\d+)?){0,2}$/.test(text)) fail(`invalid array index ${text}`);
  const [start, end, stride] = text.split(':').map((part) => (part ? Number(part) : undefined));
  return [{ type: 'slice', start, end, stride, single: !text.includes(':') }];
}

function filter(text: string): Filter {
  const [, left, operator = '', right = ''] = /^([^!<>=]+)([!<>=]+)(.+)$/.exec(text) ?? [];
  if (left === undefined) return { type: 'filter', left: parsePath(text) };
  return { type: 'filter', left: parsePath(left), comparison: { operator, right: parsePath(right) } };
}

const ESCAPES = new Map(Object.entries({ n: '\n', t: '\t', r: '\r', '\\': '\\', '"': '"', "'": "'" }));

const unquote = (quoted: string): string =>
  quoted
    .slice(1, -1)
    .replace(/\\(x[\da-f]{2}|u[\da-f]{4}|.)/gi, (_, escape: string) =>
      escape.length > 1
        ? String.fromCharCode(parseInt(escape.slice(1), 16))
        : (ESCAPES.get(escape) ?? fail(`unquote string ${quoted} error invalid syntax`)),
    );

export function fail(message: string): never {
  throw new JsonPathError(message);
}
