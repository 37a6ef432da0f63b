import { formatSelector } from '../../model/labels.ts';
import { timeOf } from '../../model/time.ts';
import type { ApiObject, Event, Kinds, LabelSelector, Modelled, Timestamp } from '../../model/types/index.ts';
import type { Context } from '../../client/connection.ts';
import { JsonPath } from '../jsonpath/index.ts';
import { goValue, humanDuration } from './text.ts';

/** What printing depends on, besides the object. */
export type Viewer = Pick<Context, 'release' | 'scope'>;

/** One function for each of some kinds. */
export type ByKind<Argument, Result> = {
  [Kind in keyof Kinds]?: (object: Kinds[Kind], argument: Argument) => Result;
};

export function callForKind<Argument, Result>(
  functions: ByKind<Argument, Result>,
  object: ApiObject,
  argument: Argument,
): Result | undefined {
  const isListed = (candidate: ApiObject): candidate is Modelled => Object.hasOwn(functions, candidate.kind);
  const call = <Kind extends keyof Kinds>(kind: Kind, typed: Kinds[Kind]) => functions[kind]?.(typed, argument);
  return isListed(object) ? call(object.kind, object) : undefined;
}

export const NONE = '<none>';
export const UNSET = '<unset>';

export const since = (stamp: Timestamp | null | undefined, { scope, release }: Viewer): string =>
  stamp ? humanDuration(scope.now - timeOf(stamp), release.has('preciseAges')) : '<unknown>';

export const selectorText = (selector: LabelSelector | undefined): string => formatSelector(selector) || NONE;

/** The first three, and how many more there are. */
export const firstFew = (items: string[]): string =>
  items.slice(0, 3).join(',') + (items.length > 3 ? ` + ${items.length - 3} more...` : '');

const ACCESS_MODES = { ReadWriteOnce: 'RWO', ReadOnlyMany: 'ROX', ReadWriteMany: 'RWX', ReadWriteOncePod: 'RWOP' };

export const accessModes = (modes: string[] = []): string =>
  Object.entries(ACCESS_MODES)
    .flatMap(([mode, short]) => (modes.includes(mode) ? short : []))
    .join(',');

/** Reads a kind that has no type here. */
export const textsAt = (object: unknown, path: string): string[] =>
  JsonPath.relaxed(path).find(object).flat().map(goValue);

/** The same facts from an event of either API. */
export function occurrences(
  event: Event,
  { release }: Viewer,
): { first: string | null; last: string | null; count: number } {
  const first = event.firstTimestamp ?? (release.has('eventTimeAges') ? event.eventTime : null);
  const last = event.series?.lastObservedTime ?? event.lastTimestamp ?? first;
  return { first, last, count: event.series?.count ?? (event.count || 1) };
}

/** Such as `10s (x4 over 35s)`. */
export function eventInterval(event: Event, viewer: Viewer): string {
  const { first, last, count } = occurrences(event, viewer);
  return count > 1 ? `${since(last, viewer)} (x${count} over ${since(first, viewer)})` : since(first, viewer);
}

export const eventSource = ({ source, reportingComponent }: Event, host: string | undefined): string =>
  [source?.component || reportingComponent, host].filter(Boolean).join(', ');
