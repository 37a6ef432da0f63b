import type { Component } from '../../client/api.ts';
import { NONE } from '../../model/cells.ts';
import type { Kinds, Labels } from '../../model/types/index.ts';
import { sortedEntries } from '../../util/json.ts';
import { align } from '../printers/text.ts';

/** Lines of text, with tabs between their cells. What is false or undefined is left out. */
export type Lines = string | false | undefined | Lines[];

/** One function for each kind that has a layout of its own. */
export type Describers = { [Kind in keyof Kinds]?: (object: Kinds[Kind], connection: Component) => Lines };

export const flatten = (lines: Lines): string[] =>
  Array.isArray(lines) ? lines.flatMap(flatten) : typeof lines === 'string' ? [lines] : [];

export const render = (lines: Lines): string =>
  align(
    flatten(lines).flatMap((text) => text.split('\n').map((line) => line.split('\t'))),
    2,
  );

/** `Label: value` for each value that is there. A list takes a line for each item. */
export const fields = (values: Record<string, string | number | boolean | string[] | undefined>): Lines =>
  Object.entries(values).map(([label, value]) => {
    if (value === undefined) return undefined;
    return `${label}:\t${Array.isArray(value) ? value.join('\n\t') || NONE : value}`;
  });

export const indented = (lines: Lines, indent = '  '): Lines => flatten(lines).map((line) => indent + line);

/** Left out when it has no lines. */
export const section = (title: string, ...lines: Lines[]): Lines =>
  flatten(lines).length > 0 && [`${title}:`, indented(lines)];

export const sectionOrNone = (title: string, ...lines: Lines[]): Lines => section(title, lines) || `${title}:\t${NONE}`;

/** Rows under underlined headings. Nothing without rows. */
export const grid = (headings: string[], rows: (string | number | undefined)[][]): Lines =>
  rows.length > 0 &&
  [headings, headings.map((heading) => '-'.repeat(heading.length)), ...rows].map((row) => row.join('\t'));

export const pairs = (map: Labels | undefined, separator = '='): string[] =>
  sortedEntries(map).map((entry) => entry.join(separator));
