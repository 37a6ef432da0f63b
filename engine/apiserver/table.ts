import type { Viewer } from '../model/cells.ts';
import type { Table } from '../model/table.ts';
import type { ApiObject } from '../model/types/index.ts';
import { AGE, isCurrent, type Kind, NAME } from './kinds/kind.ts';

export function tableOf({ columns = [AGE] }: Kind, objects: readonly ApiObject[], viewer: Viewer): Table {
  const all = columns.some(({ name }) => name === NAME.name) ? columns : [NAME, ...columns];
  const shown = all.filter((column) => isCurrent(viewer.release, column.since, column.until));
  return {
    columns: shown.map(({ name, wide = false }) => ({ name, wide })),
    rows: objects.map((object) => ({ cells: shown.map((column) => column.cell(object, viewer)), object })),
  };
}
