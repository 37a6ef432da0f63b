import { valueAt } from '../../util/json.ts';
import { isKind } from '../../model/meta.ts';
import type { ApiObject } from '../../model/types/index.ts';
import { callForKind, selectorText, since, type Viewer } from './cells.ts';
import { CLUSTER_ROWS, eventRow, storedRow } from './cluster-rows.ts';
import { align, goValue } from './text.ts';
import { WORKLOAD_ROWS } from './workload-rows.ts';

/** Cells by their headings, in order. */
export type Row = Record<string, string | number | boolean>;

export interface RowOptions extends Viewer {
  wide: boolean;
  AGE: string;
}

interface TableOptions {
  wide: boolean;
  showLabels: boolean;
  labelColumns: string[];
  withNamespace: boolean;
}

export type Cells = [heading: string, text: string][];

const ROWS = { ...WORKLOAD_ROWS, ...CLUSTER_ROWS };

/** An object's line in the table of its kind. `prefix` stands before its name. */
export function cellsOf(object: ApiObject, viewer: Viewer, table: TableOptions, prefix: string): Cells {
  const { name, namespace, labels, creationTimestamp } = object.metadata;
  const { release, scope } = viewer;
  const options = { release, scope, wide: table.wide, AGE: since(creationTimestamp, viewer) };
  const row: Row = isKind(object, 'Event')
    ? eventRow(object, options)
    : { NAME: name, ...(callForKind(ROWS, object, options) ?? storedRow(object, options)) };
  const cells: Cells = Object.entries(row).map(([heading, value]) => [
    heading,
    `${heading === 'NAME' ? prefix : ''}${value}`.replace(/\n[^]*/, '...'),
  ]);
  if (table.withNamespace && namespace) cells.unshift(['NAMESPACE', namespace]);
  for (const key of table.labelColumns) {
    cells.push([key.replace(/.*\//, '').toUpperCase(), goValue(valueAt(labels, key) ?? '')]);
  }
  if (table.showLabels) cells.push(['LABELS', selectorText({ matchLabels: labels })]);
  return cells;
}

/** Prints its headings once. Columns only ever widen, so lines that are printed later line up as far as they can. */
export class Table {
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
