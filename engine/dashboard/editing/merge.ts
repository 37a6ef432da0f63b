import { isEqual, isList, isRecord, valueAt, withSortedKeys } from '../../util/json.ts';

/** `mine` is the draft, and `theirs` is what its subject has become since the draft began. */
export type Side = 'mine' | 'theirs';

/** A place that both sides have changed, each in its own way. A side that has deleted it is undefined. */
export interface Conflict {
  place: string;
  mine: unknown;
  theirs: unknown;
}

/** What tells a list's items apart, from the surest to the weakest. Steps have no name, and any part may be edited. */
const IDENTITIES = [['name'], ['at', 'run'], ['run'], ['note'], ['at']];

/** Merges JSON values three ways: each side's changes to `base` are kept, and `winner` decides the conflicts. */
export function merge(base: unknown, mine: unknown, theirs: unknown, winner: Side) {
  const conflicts: Conflict[] = [];

  function mergeAt(place: string, old: unknown, own: unknown, other: unknown): unknown {
    if (isEqual(old, other) || isEqual(own, other)) return own;
    if (isEqual(old, own)) return other;
    if (isRecord(own) && isRecord(other)) {
      const keys = [...new Set([...Object.keys(own), ...Object.keys(other)])];
      const entries = keys.map((key) => {
        const [was, a, b] = [old, own, other].map((side) => valueAt(side, key));
        return [key, mergeAt(place ? `${place}.${key}` : key, was, a, b)] as const;
      });
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    }
    const before = old ?? [];
    if (hasIdentities(before) && hasIdentities(own) && hasIdentities(other))
      return pairUp(before, own, other)
        .map(([was, a, b]) => mergeAt(`${place}[${labelOf(was ?? a)}]`, was, a, b))
        .filter((item) => item !== undefined);
    conflicts.push({ place, mine: own, theirs: other });
    return winner === 'mine' ? own : other;
  }

  return { value: mergeAt('', base, mine, theirs), conflicts };
}

const labelOf = (item: unknown): string => String(valueAt(item, 'name') ?? valueAt(item, 'at'));

const hasIdentities = (list: unknown): list is unknown[] =>
  isList(list) && list.every((item) => (valueAt(item, 'name') ?? valueAt(item, 'at')) !== undefined);

type Row = [base: unknown, mine?: unknown, theirs?: unknown];

/** The three forms of each item, in the order that the merged list has. */
function pairUp(base: unknown[], mine: unknown[], theirs: unknown[]): Row[] {
  const baseRows = base.map((item): Row => [item]);
  const rowsOf = (side: unknown[]): Row[] =>
    match(base, side, IDENTITIES).map((twin): Row => baseRows[twin] ?? [undefined]);
  const [myRows, theirRows] = [rowsOf(mine), rowsOf(theirs)];
  myRows.forEach((row, i) => (row[1] = mine[i]));
  // What both sides have added is one item only if it is the same, or has the same name.
  const added = myRows.filter(([was]) => was === undefined);
  const addedItems = added.map(([, item]) => item);
  const theirNew = theirs.map((item, i) => (theirRows[i]?.[0] === undefined ? item : undefined));
  match(addedItems, theirNew, [['name']]).forEach((twin, i) => added[twin] && (theirRows[i] = added[twin]));
  theirRows.forEach((row, i) => (row[2] = theirs[i]));

  const kept = baseRows.filter(([, item]) => item !== undefined);
  const isReordered = myRows.filter(([was]) => was !== undefined).some((row, i) => row !== kept[i]);
  return isReordered ? interleave(myRows, theirRows) : interleave(theirRows, myRows);
}

/** For each item, the index of its twin among the `candidates`, or -1. Equal items pair up first. */
function match(candidates: unknown[], items: unknown[], identities: string[][]): number[] {
  const twins = items.map(() => -1);
  const free = new Set(candidates.keys());
  for (const fields of [undefined, ...identities]) {
    const keyOf = (item: unknown): string | undefined => {
      const parts = fields?.map((field) => valueAt(item, field)) ?? [withSortedKeys(item)];
      return parts.includes(undefined) ? undefined : JSON.stringify(parts);
    };
    const waiting = new Map<string | undefined, number[]>();
    for (const i of free) {
      const key = keyOf(candidates[i]);
      if (key !== undefined) waiting.set(key, [...(waiting.get(key) ?? []), i]);
    }
    items.forEach((item, i) => {
      const twin = twins[i] === -1 ? waiting.get(keyOf(item))?.shift() : undefined;
      if (twin !== undefined && free.delete(twin)) twins[i] = twin;
    });
  }
  return twins;
}

/** `rows` in their order, with each row that only `others` has after the row that it follows there. */
function interleave(rows: Row[], others: Row[]): Row[] {
  const followers = new Map(rows.map((row): [Row, Row[]] => [row, []]));
  const first: Row[] = [];
  let run = first;
  for (const row of others) {
    const own = followers.get(row);
    if (own) run = own;
    else run.push(row);
  }
  return [...first, ...rows.flatMap((row) => [row, ...(followers.get(row) ?? [])])];
}
