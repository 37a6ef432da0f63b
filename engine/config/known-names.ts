import type { Component } from './flags.ts';
import { GATES } from './gates.ts';
import { readRealNames } from './real-names.ts';
import { NEWEST_MINOR } from './releases.ts';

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
  for (const [name = '', first, last, lockedFrom = Infinity, lockedTo] of readRealNames().gates.map(columnsOf))
    gates.set(name, {
      first: Number(first),
      last: Number(last),
      lockedFrom: Number(lockedFrom),
      lockedTo: lockedTo === 'true',
    });
  for (const [name, { since, locked = Infinity, removed = NEWEST_MINOR + 1 }] of GATES)
    gates.set(name, { first: since, last: removed - 1, lockedFrom: locked, lockedTo: true });
  return gates;
}

/** A component's flags, and the top-level fields of its configuration file. */
export function knownFlags(component: Component): Map<string, KnownFlag> {
  const rows = readRealNames().flags[component].map(columnsOf);
  return new Map(
    rows.map(([name = '', first, last, type]) => [name, { first: Number(first), last: Number(last), type }]),
  );
}

export const spans = ({ first, last }: Span, minor: number): boolean => first <= minor && minor <= last;

const columnsOf = (row: string): string[] => row.split(' ');
