import { compareText, isList, isRecord } from '../../util/json.ts';

/** As Go's YAML library writes it: sorted keys, lists not indented, long text folded. */
export const toYaml = (value: unknown): string => `${block(value, '') ?? scalar(value, '', 0)}\n`;

const WIDTH = 80;

/** A map or a list with something in it. Its first line comes without the indent. */
function block(value: unknown, indent: string): string | undefined {
  const inner = `${indent}  `;
  const entry = (key: string, item: unknown): string => {
    const head = `${scalar(key, inner, -Infinity)}:`;
    const nested = isList(item) ? indent : inner;
    const body = block(item, nested);
    return body ? `${head}\n${nested}${body}` : `${head} ${scalar(item, inner, indent.length + head.length + 1)}`;
  };
  let lines: string[] = [];
  if (isList(value)) lines = value.map((item) => `- ${block(item, inner) ?? scalar(item, inner, inner.length)}`);
  if (isRecord(value)) {
    const keys = Object.keys(value).filter((key) => value[key] !== undefined);
    lines = keys.toSorted(compareKeys).map((key) => entry(key, value[key]));
  }
  return lines.join(`\n${indent}`) || undefined;
}

/** Letters come after all else, and runs of digits compare as numbers. */
function compareKeys(a: string, b: string): number {
  const rank = (key: string): string =>
    key.replace(/\d+|[a-z]/gi, (run) => (/\d/.test(run) ? `\u00fe${run.padStart(20, '0')}` : `\u00ff${run}`));
  return compareText(rank(a), rank(b));
}

/** Text that YAML 1.1 would read as another type. */
const AMBIGUOUS = [
  /^(|~|null|Null|NULL|[yYnN]|yes|Yes|YES|no|No|NO|on|On|ON|off|Off|OFF|true|True|TRUE|false|False|FALSE)$/,
  /^[-+]?((\d[\d_]*(\.[\d_]*)?|\.\d+)(e[-+]?\d+)?|0x[\da-f_]+|0o[0-7_]+|0b[01_]+|\.inf|\.nan)$/i,
  /^[-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?$/,
  /^\d{4}-\d\d?-\d\d?([Tt ]\d\d?:\d\d?:\d\d?(\.\d+)?(Z|[-+]\d\d:\d\d)?)?$/,
];
const UNPRINTABLE = /[^\n -~\u00a0-\ud7ff\ue000-\ufffd]/u;
const NOT_PLAIN = /^([ #,[\]{}&*!|>'"%@`]|[-?]( |$)|---|\.\.\.)|:( |$)| #| $/;
const ESCAPES = new Map(Object.entries({ '\n': 'n', '\t': 't', '\r': 'r', '"': '"', '\\': '\\', '\u001b': 'e' }));

function scalar(value: unknown, indent: string, column: number): string {
  if (typeof value !== 'string') return isRecord(value) ? '{}' : JSON.stringify(value ?? null);
  const endsLineWithSpace = value.includes('\n') && / (\n|$)/.test(value);
  if (UNPRINTABLE.test(value) || endsLineWithSpace || AMBIGUOUS.some((pattern) => pattern.test(value))) {
    return fold(`"${Array.from(value, escaped).join('')}"`, indent, column);
  }
  if (value.includes('\n')) return literal(value, indent);
  return fold(NOT_PLAIN.test(value) ? `'${value.replaceAll("'", "''")}'` : value, indent, column);
}

function escaped(character: string): string {
  if (ESCAPES.has(character)) return `\\${ESCAPES.get(character)}`;
  if (!UNPRINTABLE.test(character)) return character;
  const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return code.length > 2 ? `\\U${code.padStart(8, '0')}` : `\\x${code.padStart(2, '0')}`;
}

function literal(text: string, indent: string): string {
  const chomping = /(^|\n)\n$/.test(text) ? '+' : text.endsWith('\n') ? '' : '-';
  const lines = text.replace(/\n$/, '').split('\n');
  return `|${/^[ \n]/.test(text) ? 2 : ''}${chomping}${lines.map((line) => `\n${line && indent + line}`).join('')}`;
}

/** Breaks at each single space that lies past the width. */
function fold(text: string, indent: string, start: number): string {
  let column = start;
  let folded = '';
  for (const word of text.split(/(?<=[^ ]) (?=[^ ])/)) {
    const gap = folded === '' ? '' : column > WIDTH ? `\n${indent}` : ' ';
    column = (gap.length > 1 ? indent.length : column + gap.length) + word.length;
    folded += gap + word;
  }
  return folded;
}
