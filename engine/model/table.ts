import type { ApiObject } from './types/index.ts';

export type Cell = string | number | boolean;

/** Objects of one kind, as the server lays them out for `kubectl get`. */
export interface Table {
  /** A `wide` column is shown only by `-o wide`. */
  columns: { name: string; wide: boolean }[];
  rows: { cells: Cell[]; object: ApiObject }[];
}
