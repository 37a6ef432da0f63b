import { selectorText, type Viewer } from '../../model/cells.ts';
import type { Table } from '../../model/table.ts';
import type { ApiObject } from '../../model/types/index.ts';
import { goValue, valueAt } from '../../util/json.ts';
import { align } from './text.ts';

interface TableOptions {
  wide: boolean;
  showLabels: boolean;
  labelColumns: string[];
  withNamespace: boolean;
}

export type Cells = [heading: string, text: string][];

/** An object with its line of a table, which is empty if no table was asked for. */
export type Row = Table['rows'][number] & Pick<Table, 'columns'>;

export const rowsOf = ({ columns, rows }: Table): Row[] => rows.map((row) => ({ ...row, columns }));

export const bareRow = (object: ApiObject): Row => ({ object, cells: [], columns: [] });

/** An object's line in the table of its kind. `prefix` stands before its name. */
export function cellsOf({ columns, cells: values, object }: Row, table: TableOptions, prefix: string): Cells {
  const { namespace, labels } = object.metadata;
  const cells = columns.flatMap(({ name, wide }, i): Cells => {
    const text = `${name === 'Name' ? prefix : ''}${values[i]}`.replace(/\n[^]*/, '...');
    return wide && !table.wide ? [] : [[name.toUpperCase(), text]];
  });
  if (table.withNamespace && namespace) cells.unshift(['NAMESPACE', namespace]);
  for (const key of table.labelColumns) {
    cells.push([key.replace(/.*\//, '').toUpperCase(), goValue(valueAt(labels, key) ?? '')]);
  }
  if (table.showLabels) cells.push(['LABELS', selectorText({ matchLabels: labels })]);
  return cells;
}

/** Prints its headings once. Columns never get narrower, so later lines align with earlier ones where they can. */
export class TablePrinter {
  private readonly widths: number[] = [];
  private readonly minimum: number;

  constructor(
    { release }: Viewer,
    private withHeadings = true,
  ) {
    this.minimum = release.has('compactTables') ? 6 : 10;
  }

  print(lines: Cells[], headings = lines[0]?.map(([heading]) => heading)): string {
    const rows = lines.map((cells) => cells.map(([, text]) => text));
    if (headings && this.withHeadings) rows.unshift(headings);
    this.withHeadings &&= !headings;
    return align(rows, 3, this.minimum, this.widths);
  }
}
