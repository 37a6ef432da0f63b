import { matches } from '../model/labels.ts';
import { remembering } from '../util/memoize.ts';
import type { CycleState, Filter, NodeScores, Rejection } from './cycle.ts';
import { MAX_SCORE } from './node-resources.ts';
import type { DomainCounts } from './node-table.ts';
import { type Constraint, constraintsOf, HOSTNAME, ZONE } from './spread-constraints.ts';

const WEIGHT = 2;
const REASON = "node(s) didn't match pod topology spread constraints";
const SKEWED: Rejection = {
  reasons: [REASON],
  resolvable: true,
  plugins: ['PodTopologySpread'],
};
const UNLABELLED: Rejection = { reasons: [`${REASON} (missing required label)`], plugins: ['PodTopologySpread'] };

export function spreadFilters(cycle: CycleState): Filter[] {
  if (!cycle.pod.spec.topologySpreadConstraints) return [];
  return constraintsOf(cycle).hard.map(({ query, maxSkew, minDomains = 1 }) => {
    const podCounts = cycle.cache.podCounts(query);
    const self = matches(query.selector, cycle.pod.metadata.labels) ? 1 : 0;
    const eligible = podCounts.eligibleDomains(cycle.cache.table.nodes, query.countsNode);
    return (node) => {
      if (!podCounts.covers(node)) return UNLABELLED;
      const skew = podCounts.around(node) + self - (eligible < minDomains ? 0 : podCounts.least);
      return skew > maxSkew ? SKEWED : undefined;
    };
  });
}

/** Adds points for having few matching pods on a node, and in its zone. */
export function scoreSpread(cycle: CycleState, scores: NodeScores): void {
  const { cache, release } = cycle;
  const { soft, isDefault } = constraintsOf(cycle);
  const constraints =
    isDefault && !cache.table.hasZones ? soft.filter(({ topologyKey }) => topologyKey !== ZONE) : soft;
  const countsOf = ({ query }: Constraint): DomainCounts => cache.podCounts(query);
  if (isDefault && !release.has('defaultTopologySpread')) return scoreSelectorSpread(constraints.map(countsOf), scores);
  if (constraints.length === 0) return;

  // `crowding` is upstream's raw score, where less is better. It starts at 0.5, so that truncating rounds it.
  // A node that lacks one of the pod's own keys gets no points.
  const { indexes } = scores;
  const crowding = cache.table.scratch.values.fill(0.5, 0, indexes.length);
  const scored = isDefault ? indexes : inAllDomains(indexes, constraints.map(countsOf));
  constraints.forEach(({ topologyKey, maxSkew, query }) => {
    const podCounts = cache.podCounts(query);
    const weight = logarithm(2 + (topologyKey === HOSTNAME ? scored.length : domainsAmong(scored, podCounts)));
    addCrowding(crowding, indexes, podCounts, weight, maxSkew - 1, isDefault ? 0 : -Infinity);
  });
  normalizeScores(crowding, scores);
}

const inAllDomains = (indexes: Int32Array, allCounts: DomainCounts[]): Int32Array =>
  indexes.filter((index) => allCounts.every(({ domains }) => domains[index]));

function addCrowding(
  crowding: Float64Array,
  indexes: Int32Array,
  { domains, counts }: DomainCounts,
  weight: number,
  base: number,
  unlabelled: number,
): void {
  for (let i = 0; i < indexes.length; i++) {
    const domain = domains[indexes[i] ?? 0] ?? 0;
    crowding[i] = (crowding[i] ?? 0) + (domain === 0 ? unlabelled : (counts[domain] ?? 0) * weight + base);
  }
}

function normalizeScores(crowding: Float64Array, { indexes: { length }, points }: NodeScores): void {
  let least = Infinity;
  let most = 0;
  for (let i = 0; i < length; i++) {
    const own = crowding[i] ?? 0;
    if (own >= 0 && own < least) least = own;
    if (own > most) most = own;
  }
  const floor = least | 0;
  const ceiling = most | 0;
  for (let i = 0; i < length; i++) {
    const own = crowding[i] ?? 0;
    if (own < 0) continue;
    const above = (own | 0) - floor;
    points[i] = (points[i] ?? 0) + WEIGHT * (above === 0 ? MAX_SCORE : ((MAX_SCORE * (ceiling - above)) / ceiling) | 0);
  }
}

/** The older rule: the zone counts for two thirds, and the node for one. */
function scoreSelectorSpread([hosts, zones]: DomainCounts[], { indexes, points }: NodeScores): void {
  function emptiness({ domains, counts }: DomainCounts): (index: number) => number {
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

function domainsAmong(indexes: Int32Array, { domains, counts }: DomainCounts): number {
  const seen = new Uint8Array(counts.length);
  for (let i = 0; i < indexes.length; i++) seen[domains[indexes[i] ?? 0] ?? 0] = 1;
  return seen.reduce((sum, one) => sum + one, 0);
}

/** By its series, since `Math.log` differs between JavaScript engines. */
const logarithm = remembering((x: number): number => {
  const halvings = 31 - Math.clz32(x);
  const rest = x / (1 << halvings);
  const ratio = (rest - 1) / (rest + 1);
  let sum = 0;
  for (let n = 1, power = ratio; n < 20; n += 2, power *= ratio * ratio) sum += power / n;
  return halvings * Math.LN2 + 2 * sum;
});
