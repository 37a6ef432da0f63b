import type { Component } from '../../client/api.ts';
import { groupKindOf } from '../../model/group-kind.ts';
import type { ApiObject, Condition, Kinds, Labels, Modelled, ObjectMeta } from '../../model/types/index.ts';
import { controllerOf } from '../../model/meta.ts';
import { NONE, since, type Viewer } from '../../model/cells.ts';
import { sortedEntries } from '../../util/json.ts';
import { align } from '../printers/text.ts';

/** Text whose tabs part cells. What is false or undefined is left out. */
export type Lines = string | false | undefined | Lines[];

export type Describers = ByKind<Component, Lines>;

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

export const identity = ({ metadata }: ApiObject): Lines =>
  fields({ Name: metadata.name, Namespace: metadata.namespace });

export const labelling = ({ metadata }: ApiObject, { release }: Viewer): Lines =>
  fields({
    Labels: pairs(metadata.labels),
    Annotations: release.has('describeShowsTemplate') ? annotationsOf(metadata) : undefined,
  });

export const heading = (object: ApiObject, viewer: Viewer): Lines => [identity(object), labelling(object, viewer)];

const ANNOTATION_WIDTH = 140;

export function annotationsOf({ annotations }: Partial<ObjectMeta>): string[] {
  const shorten = (line: string): string =>
    line.length > ANNOTATION_WIDTH - 2 ? `${line.slice(0, ANNOTATION_WIDTH - 2)}...` : line;
  return sortedEntries(annotations).flatMap(([key, whole]) => {
    if (key === 'kubectl.kubernetes.io/last-applied-configuration') return [];
    const value = whole.replace(/\n$/, '');
    if (key.length + value.length + 2 <= ANNOTATION_WIDTH && !value.includes('\n')) return `${key}: ${value}`;
    return [`${key}:`, ...value.split('\n').map((line) => `  ${shorten(line)}`)];
  });
}

export function controlledBy(object: ApiObject): Lines {
  const owner = controllerOf(object);
  return owner && `Controlled By:\t${owner.kind}/${owner.name}`;
}

export const terminating = ({ metadata: { deletionTimestamp } }: ApiObject, viewer: Viewer): string | undefined =>
  deletionTimestamp && `Terminating (lasts ${since(deletionTimestamp, viewer)})`;

export const conditionReasons = (conditions: Condition[] = []): Lines =>
  section(
    'Conditions',
    grid(
      ['Type', 'Status', 'Reason'],
      conditions.map(({ type, status, reason }) => [`${type} `, status, reason]),
    ),
  );

/** One function for each of some kinds. */
export type ByKind<Argument, Result> = {
  [Kind in keyof Kinds]?: (object: Kinds[Kind], argument: Argument) => Result;
};

export function callForKind<Argument, Result>(
  functions: ByKind<Argument, Result>,
  object: ApiObject,
  argument: Argument,
): Result | undefined {
  const isListed = (candidate: ApiObject): candidate is Modelled => Object.hasOwn(functions, groupKindOf(candidate));
  const call = <Kind extends keyof Kinds>(kind: Kind, typed: Kinds[Kind]) => functions[kind]?.(typed, argument);
  return isListed(object) ? call(object.kind, object) : undefined;
}
