import { NONE } from '../../model/cells.ts';
import { JsonPath } from '../../model/jsonpath/index.ts';
import { milli } from '../../model/quantity.ts';
import { compareText, goValue } from '../../util/json.ts';
import type { Call } from '../command.ts';
import { Failure } from '../errors.ts';
import { splitOnce } from '../parse.ts';
import { templateFile } from './index.ts';
import type { Cells, Row } from './table.ts';

interface CustomColumns {
  headings: string[];
  cellsOf: (row: Row) => Cells;
}

/** Undefined if `output` asks for another format. */
export function customColumns(call: Call, output: string): CustomColumns | undefined {
  const [format, argument] = splitOnce(output, '=');
  if (format !== 'custom-columns' && format !== 'custom-columns-file') return undefined;
  if (!argument) throw new Failure('custom-columns format specified but no custom columns given');
  const specs = format === 'custom-columns' ? argument.split(',') : specsIn(templateFile(call, argument));
  const columns = specs.map((spec) => {
    const [heading, path] = splitOnce(spec, ':');
    if (!path) throw new Failure(`unexpected custom-columns spec: ${spec}, expected <header>:<json-path-expr>`);
    return { heading, path: JsonPath.relaxed(path) };
  });
  return {
    headings: columns.map(({ heading }) => heading),
    cellsOf: ({ object }) =>
      columns.map(({ heading, path }) => {
        const values = path.find(object).flat();
        return [heading, values.length > 0 ? values.map(goValue).join(',') : NONE];
      }),
  };
}

/** A line of headings, then a line of paths. */
function specsIn(file: string): string[] {
  const [headings = [], paths = []] = file.split('\n').map((line) => line.trim().split(/\s+/));
  return headings.map((heading, index) => `${heading}:${paths[index] ?? ''}`);
}

/** Objects that lack the field come first. Undefined if all of them do. */
export function sortedBy(field: string, rows: Row[]): Row[] | undefined {
  const path = JsonPath.relaxed(field);
  const keyed = rows.map((row) => ({ row, value: path.find(row.object)[0]?.[0] }));
  if (keyed.length > 0 && keyed.every(({ value }) => value === undefined)) return undefined;
  return keyed.toSorted((a, b) => compareValues(a.value, b.value)).map(({ row }) => row);
}

/** Numbers and quantities by size, and text so that `web-2` comes before `web-10`. */
function compareValues(a: unknown, b: unknown): number {
  const [left, right] = [goValue(a ?? ''), goValue(b ?? '')];
  const padded = (text: string): string => text.replace(/\d+/g, (digits) => digits.padStart(20, '0'));
  return milli(left) - milli(right) || compareText(padded(left), padded(right));
}
