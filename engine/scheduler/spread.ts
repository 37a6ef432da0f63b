import type { Cycle, Filter, Ranking, Rejection } from './cycle.ts';
import type { Tally } from './layout.ts';
import { MAX_SCORE } from './room.ts';
import { constraintsOf, HOSTNAME, ZONE } from './spread-constraints.ts';

const WEIGHT = 2;
const REASON = "node(s) didn't match pod topology spread constraints";
const SKEWED: Rejection = { reasons: [REASON], resolvable: true, triggers: ['podPlaced', 'podGone'] };
const UNLABELLED: Rejection = { reasons: [`${REASON} (missing required label)`] };

export function spreadFilters(cycle: Cycle): Filter[] {
  if (!cycle.pod.spec.topologySpreadConstraints) return [];
  return constraintsOf(cycle).hard.map(({ query, maxSkew, minDomains = 1 }) => {
    const tally = cycle.cache.tally(query);
    const self = query.countsPod(cycle.pod) ? 1 : 0;
    const eligible = tally.eligibleDomains(cycle.cache.layout.nodes, query.countsNode);
    return (node) => {
      if (!tally.covers(node)) return UNLABELLED;
      return tally.around(node) + self - (eligible < minDomains ? 0 : tally.least) > maxSkew ? SKEWED : undefined;
    };
  });
}

/** Adds points for having few of the pod's kind on a node, and in its zone. */
export function scoreSpread(cycle: Cycle, ranking: Ranking): void {
  const { cache, release } = cycle;
  const { soft, isDefault } = constraintsOf(cycle);
  const constraints =
    isDefault && !cache.layout.hasZones ? soft.filter(({ topologyKey }) => topologyKey !== ZONE) : soft;
  const tallies = constraints.map(({ query }) => cache.tally(query));
  if (isDefault && !release.has('defaultTopologySpread')) return scoreSelectorSpread(tallies, ranking);
  if (tallies.length === 0) return;

  // Crowding starts at a half, so that truncating rounds it. A node that lacks one of the pod's own keys gets no points.
  const { indexes } = ranking;
  const crowding = cache.layout.scratch.values.fill(0.5, 0, indexes.length);
  const scored = isDefault ? indexes : indexes.filter((index) => tallies.every(({ domains }) => domains[index]));
  for (const { topologyKey, maxSkew, query } of constraints) {
    const tally = cache.tally(query);
    const weight = logarithm(2 + (topologyKey === HOSTNAME ? scored.length : domainsAmong(scored, tally)));
    addCrowding(crowding, indexes, tally, weight, maxSkew - 1, isDefault ? 0 : -Infinity);
  }
  addEmptiness(crowding, ranking);
}

function addCrowding(
  crowding: Float64Array,
  indexes: Int32Array,
  { domains, counts }: Tally,
  weight: number,
  base: number,
  unlabelled: number,
): void {
  for (let i = 0; i < indexes.length; i++) {
    const domain = domains[indexes[i] ?? 0] ?? 0;
    crowding[i] = (crowding[i] ?? 0) + (domain === 0 ? unlabelled : (counts[domain] ?? 0) * weight + base);
  }
}

function addEmptiness(crowding: Float64Array, { indexes: { length }, points }: Ranking): void {
  let least = Infinity;
  let most = 0;
  for (let i = 0; i < length; i++) {
    const own = crowding[i] ?? 0;
    if (own >= 0 && own < least) least = own;
    if (own > most) most = own;
  }
  const [floor, ceiling] = [least | 0, most | 0];
  for (let i = 0; i < length; i++) {
    const own = crowding[i] ?? 0;
    if (own < 0) continue;
    const above = (own | 0) - floor;
    points[i] = (points[i] ?? 0) + WEIGHT * (above === 0 ? MAX_SCORE : ((MAX_SCORE * (ceiling - above)) / ceiling) | 0);
  }
}

/** The older rule: the zone counts for two thirds, and the node for one. */
function scoreSelectorSpread([hosts, zones]: Tally[], { indexes, points }: Ranking): void {
  function emptiness({ domains, counts }: Tally): (index: number) => number {
    const around = (index: number): number => counts[domains[index] ?? 0] ?? 0;
    const most = indexes.reduce((largest, index) => Math.max(largest, around(index)), 1);
    return (index) => MAX_SCORE * (1 - around(index) / most);
  }
  if (!hosts) return;
  const [ofHost, ofZone] = [emptiness(hosts), zones && emptiness(zones)];
  indexes.forEach((index, i) => {
    points[i] =
      (points[i] ?? 0) + (ofZone && zones?.domains[index] ? (ofHost(index) + 2 * ofZone(index)) / 3 : ofHost(index));
  });
}

function domainsAmong(indexes: Int32Array, { domains, counts }: Tally): number {
  const seen = new Uint8Array(counts.length);
  for (let i = 0; i < indexes.length; i++) seen[domains[indexes[i] ?? 0] ?? 0] = 1;
  return seen.reduce((sum, one) => sum + one, 0);
}

/** By its series, since `Math.log` differs between JavaScript engines. */
function logarithm(x: number): number {
  const halvings = 31 - Math.clz32(x);
  const rest = x / (1 << halvings);
  const ratio = (rest - 1) / (rest + 1);
  let sum = 0;
  for (let n = 1, power = ratio; n < 20; n += 2, power *= ratio * ratio) sum += power / n;
  return halvings * Math.LN2 + 2 * sum;
}
