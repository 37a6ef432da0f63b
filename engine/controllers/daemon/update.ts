import { isDeleting } from '../../model/meta.ts';
import { scaled } from '../../model/quantity.ts';
import type { Pod } from '../../model/types/index.ts';
import type { Census, Site } from './census.ts';

export interface Plan {
  createOn: string[];
  victims: Pod[];
  reason: string;
}

export const rollingUpdate = (census: Census): Plan => (allowsSurge(census) ? surge(census) : replace(census));

export const allowsSurge = ({ set: { spec }, context }: Census): boolean =>
  context.release.has('daemonSetSurge') &&
  spec.updateStrategy?.type === 'RollingUpdate' &&
  scaled(spec.updateStrategy.rollingUpdate?.maxSurge, 1, Math.ceil) > 0;

/** `maxSurge` or `maxUnavailable`, whichever applies, in nodes. At least 1, or nothing could move. */
export function rollingLimit(census: Census): number {
  const { maxSurge, maxUnavailable } = census.set.spec.updateStrategy?.rollingUpdate ?? {};
  return Math.max(1, scaled(allowsSurge(census) ? maxSurge : maxUnavailable, census.desired(), Math.ceil));
}

/** Deletes old pods, and leaves it to the next sync to fill their nodes. An unavailable one can go at no cost. */
function replace(census: Census): Plan {
  const { release } = census.context;
  const countsOld = !release.has('daemonSetRollsByNode') || release.has('daemonSetCountsOldUnavailable');
  const free: Pod[] = [];
  const candidates: Pod[] = [];
  let unavailable = 0;
  for (const site of census.sites()) {
    const [pod, second] = livePods(site);
    if (!pod || second) unavailable++;
    else if (census.isUpdated(pod)) unavailable += Number(!census.isAvailable(pod));
    else (census.isAvailable(pod) ? candidates : free).push(pod);
  }
  if (countsOld) unavailable += free.length;
  const limit = rollingLimit(census);
  const room = Math.max(0, limit - unavailable);
  return {
    createOn: [],
    victims: [...free, ...take(room, candidates, census.outdated.values())],
    reason: `maxUnavailable ${limit} − ${unavailable} counted as unavailable: ${room} available old pods may go, and ${free.length} that are not`,
  };
}

/** Starts new pods beside old ones, which `manage` then deletes. Beside an unavailable one, that costs nothing. */
function surge(census: Census): Plan {
  const free: string[] = [];
  const candidates: string[] = [];
  /** Old pods on nodes that take no new one. */
  const stranded: Pod[] = [];
  let surging = 0;
  const sites = census.sites();
  let available = census.updated.size + census.outdated.size;
  for (const site of sites) {
    const [pod, second] = livePods(site);
    if (pod && census.isAvailable(pod)) available++;
    if (second) surging++;
    else if (!pod || census.isUpdated(pod)) continue;
    else if (site.eligibility === 'run') (census.isAvailable(pod) ? candidates : free).push(site.node);
    else if (census.isAvailable(pod)) stranded.push(pod);
  }
  const limit = rollingLimit(census);
  const room = Math.max(0, limit - surging);
  return {
    createOn: [...free, ...take(room, candidates, census.outdated.keys())],
    victims: take(available - census.desired(), stranded),
    reason: `maxSurge ${limit} − ${surging} nodes with two pods: room for ${room}`,
  };
}

const livePods = ({ pods }: Site): Pod[] => pods.filter((pod) => !isDeleting(pod));

/** The first few, without reading the rest. */
function take<T>(amount: number, ...sources: Iterable<T>[]): T[] {
  const taken: T[] = [];
  for (const source of sources)
    for (const item of source) {
      if (taken.length >= amount) return taken;
      taken.push(item);
    }
  return taken;
}
