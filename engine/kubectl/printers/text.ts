import { checkPrintedLength } from '../../model/size.ts';
import { timeOf } from '../../model/time.ts';
import type { Timestamp, Toleration } from '../../model/types/index.ts';
import { isList, isRecord, sortedEntries, withSortedKeys } from '../../util/json.ts';

/**
 * Aligns cells as Go's tabwriter does. Neighbouring lines that all have a column share its width, and a line's last
 * cell is not padded. `widths` holds the least width of each column, and is updated for the next call.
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
      checkPrintedLength((characters += width * (end - start)));
      for (let line = start; line < end; line++) lines[line] += (cell(line) ?? '').padEnd(width);
      if (widths) widths[column] = width;
    }
  }
  return rows.map((row, line) => `${lines[line]}${row.at(-1) ?? ''}\n`).join('');
}

/** Such as `Wed, 01 Jan 2025 00:00:00 +0000`. */
export const longDate = (stamp: Timestamp | null | undefined): string =>
  stamp ? new Date(timeOf(stamp)).toUTCString().replace('GMT', '+0000') : 'Mon, 01 Jan 0001 00:00:00 +0000';

/** `key=value:effect`, without the parts that are missing. */
export const taintText = ({ key = '', value, effect }: Pick<Toleration, 'key' | 'value' | 'effect'>): string =>
  `${key}${value ? `=${value}` : ''}${effect ? `:${effect}` : ''}`;

/** As Go writes JSON: sorted keys, and HTML's special characters escaped. */
export const toJson = (value: unknown, indent?: number): string =>
  JSON.stringify(withSortedKeys(value), null, indent).replace(/[<>&]/g, (c) => `\\u00${c.charCodeAt(0).toString(16)}`);

/** As Go's `%#v` prints a value. */
export function goSyntax(value: unknown): string {
  if (isList(value)) return `[]interface {}{${value.map(goSyntax).join(', ')}}`;
  if (!isRecord(value)) return value === null ? 'interface {}(nil)' : JSON.stringify(value);
  return `map[string]interface {}{${sortedEntries(value)
    .map(([key, item]) => `"${key}":${goSyntax(item)}`)
    .join(', ')}}`;
}
