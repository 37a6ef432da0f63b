import { compareText, isList, isRecord, withSortedKeys } from '../../util/json.ts';
import { sizeOf } from '../../model/size.ts';
import { timeOf } from '../../model/time.ts';
import type { Timestamp } from '../../model/types/index.ts';
import { HOUR, MINUTE, SECOND } from '../../kernel/task.ts';
import { LIMITS } from '../../util/limits.ts';
import { Failure } from '../errors.ts';

/** Refuses a value whose text would be too large, before that text is built. */
export function checkPrintable(value: unknown): void {
  const { bytes, values, depth } = sizeOf(value, LIMITS.printed);
  // Each value may be indented.
  checkLength(bytes + values * depth * 2);
}

function checkLength(characters: number): void {
  if (characters > LIMITS.printed) throw new Failure(`the output is past the limit of ${LIMITS.printed} characters`);
}

/**
 * Lines up cells as Go's tabwriter does: a column is as wide as it needs to be over each run of lines that have it,
 * and a line's last cell belongs to no column. Columns start at `widths`, which is raised to what they came to.
 */
export function align(rows: string[][], padding: number, minimum = 0, widths?: number[]): string {
  const lines = rows.map(() => '');
  const columns = rows.reduce((most, row) => Math.max(most, row.length - 1), 0);
  let characters = 0;
  for (let column = 0; column < columns; column++) {
    const cell = (line: number): string | undefined =>
      column < (rows[line]?.length ?? 0) - 1 ? rows[line]?.[column] : undefined;
    for (let start = 0, end = 0; start < rows.length; start = ++end) {
      let width = widths?.[column] ?? minimum;
      for (; cell(end) !== undefined; end++) width = Math.max(width, (cell(end)?.length ?? 0) + padding);
      checkLength((characters += width * (end - start)));
      for (let line = start; line < end; line++) lines[line] += (cell(line) ?? '').padEnd(width);
      if (widths) widths[column] = width;
    }
  }
  return rows.map((row, line) => `${lines[line]}${row.at(-1) ?? ''}\n`).join('');
}

const DAY = 24 * HOUR;
const YEAR = 365 * DAY;
const UNITS = { s: SECOND, m: MINUTE, h: HOUR, d: DAY, y: YEAR };
type Unit = keyof typeof UNITS;
type Scale = [below: number, unit: Unit, remainder?: Unit][];

const PRECISE: Scale = [
  [2 * MINUTE, 's'],
  [10 * MINUTE, 'm', 's'],
  [3 * HOUR, 'm'],
  [8 * HOUR, 'h', 'm'],
  [2 * DAY, 'h'],
  [8 * DAY, 'd', 'h'],
  [2 * YEAR, 'd'],
  [8 * YEAR, 'y', 'd'],
];
const SHORT: Scale = [
  [MINUTE, 's'],
  [HOUR, 'm'],
  [DAY, 'h'],
  [YEAR, 'd'],
];

/** Such as `3m20s`, or `3m` if not `precise`. */
export function humanDuration(milliseconds: number, precise = true): string {
  if (milliseconds <= -2 * SECOND) return '<invalid>';
  const span = Math.max(milliseconds, 0);
  const [, unit = 'y', remainder] = (precise ? PRECISE : SHORT).find(([below]) => span < below) ?? [];
  const rest = remainder ? Math.floor((span % UNITS[unit]) / UNITS[remainder]) : 0;
  return `${Math.floor(span / UNITS[unit])}${unit}${rest ? `${rest}${remainder}` : ''}`;
}

/** Such as `Wed, 01 Jan 2025 00:00:00 +0000`. */
export const longDate = (stamp: Timestamp | null | undefined): string =>
  stamp ? new Date(timeOf(stamp)).toUTCString().replace('GMT', '+0000') : 'Mon, 01 Jan 0001 00:00:00 +0000';

export const sortedEntries = <T>(map: Readonly<Record<string, T>> = {}): [string, T][] =>
  Object.entries(map)
    .filter(([, value]) => value !== undefined)
    .toSorted(([a], [b]) => compareText(a, b));

/** As Go writes JSON: sorted keys, and HTML's special characters escaped. */
export const toJson = (value: unknown, indent?: number): string =>
  JSON.stringify(withSortedKeys(value), null, indent).replace(/[<>&]/g, (c) => `\\u00${c.charCodeAt(0).toString(16)}`);

/** As Go's `%v` prints a value: `map[app:web]`, `[a b]`. */
export function goValue(value: unknown): string {
  if (isList(value)) return `[${value.map(goValue).join(' ')}]`;
  if (!isRecord(value)) return typeof value === 'string' ? value : (JSON.stringify(value ?? undefined) ?? '<nil>');
  return `map[${sortedEntries(value)
    .map(([key, item]) => `${key}:${goValue(item)}`)
    .join(' ')}]`;
}

/** As Go's `%#v` prints one. */
export function goSyntax(value: unknown): string {
  if (isList(value)) return `[]interface {}{${value.map(goSyntax).join(', ')}}`;
  if (!isRecord(value)) return value === null ? 'interface {}(nil)' : JSON.stringify(value);
  return `map[string]interface {}{${sortedEntries(value)
    .map(([key, item]) => `"${key}":${goSyntax(item)}`)
    .join(', ')}}`;
}
