import type { Component } from './flags.ts';
import { modelledGates } from './gates.ts';
import { NEWER_FLAGS, NEWER_GATES } from './newer-names.ts';
import { readRealNames } from './real-names.ts';
import { DEFAULT_MINOR, NEWEST_MINOR } from './releases.ts';

/** The first and the last release that have a name. Where that is not known exactly, the span is the wider one. */
export interface Span {
  first: number;
  last: number;
}

export interface KnownGate extends Span {
  lockedFrom: number;
  lockedTo: boolean;
}

export interface KnownFlag extends Span {
  /** `bool`, `duration`, `float` or `int`. Any other kind of value is not checked. */
  type: string | undefined;
}

/** Upstream's gates, whether the model follows them or not. */
export function knownGates(): Map<string, KnownGate> {
  const gates = new Map<string, KnownGate>();
  for (const [name = '', first, last, lockedFrom = Infinity, lockedTo] of rowsOf(readRealNames().gates, NEWER_GATES))
    gates.set(name, {
      first: Number(first),
      last: Number(last),
      lockedFrom: Number(lockedFrom),
      lockedTo: lockedTo === 'true',
    });
  for (const [name, { since, locked = Infinity, removed = NEWEST_MINOR + 1 }] of modelledGates())
    gates.set(name, { first: since, last: removed - 1, lockedFrom: locked, lockedTo: true });
  return gates;
}

/** A component's flags, and the top-level fields of its configuration file. */
export function knownFlags(component: Component): Map<string, KnownFlag> {
  const rows = rowsOf(readRealNames().flags[component], NEWER_FLAGS[component]);
  return new Map(
    rows.map(([name = '', first, last, type]) => [name, { first: Number(first), last: Number(last), type }]),
  );
}

export const spans = ({ first, last }: Span, minor: number): boolean => first <= minor && minor <= last;

/** A name that is still there where the generated lists end stays, unless a newer row says otherwise. */
const rowsOf = (generated: string[], newer: string[] = []): string[][] => [
  ...generated.map(columnsOf).map((row) => (Number(row[2]) === DEFAULT_MINOR ? row.with(2, `${NEWEST_MINOR}`) : row)),
  ...newer.map(columnsOf),
];

const columnsOf = (row: string): string[] => row.split(' ');
