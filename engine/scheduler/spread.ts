import { type Cycle, type Filter, MAX_SCORE, type Ranking, type Rejection } from './cycle.ts';
import type { Tally } from './layout.ts';
import type { NodeInfo } from './node-info.ts';
import { constraintsOf, HOSTNAME, ZONE } from './spread-constraints.ts';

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
  const { soft, isDefault } = constraintsOf(cycle);
  const { cache, release } = cycle;
  const tallied = soft
    .filter(({ topologyKey }) => !isDefault || topologyKey !== ZONE || cache.layout.hasZones)
    .map((constraint) => ({ constraint, tally: cache.tally(constraint.query) }));
  if (tallied.length === 0) return;
  if (isDefault && !release.has('defaultTopologySpread'))
    return scoreSelectorSpread(
      tallied.map(({ tally }) => tally),
      ranking,
    );

  const { nodes, points } = ranking;
  const scored = isDefault ? nodes : nodes.filter((node) => tallied.every(({ tally }) => tally.covers(node)));
  const crowding = scored.map(() => 0.5);
  for (const { constraint, tally } of tallied) {
    const weight = logarithm(2 + (constraint.topologyKey === HOSTNAME ? scored.length : domainsAmong(scored, tally)));
    scored.forEach((node, i) => {
      if (tally.covers(node)) crowding[i] = (crowding[i] ?? 0) + tally.around(node) * weight + constraint.maxSkew - 1;
    });
  }
  const least = Math.floor(Math.min(...crowding));
  const most = Math.floor(Math.max(...crowding));
  for (let i = 0, next = 0; i < nodes.length; i++) {
    if (nodes[i] !== scored[next]) continue;
    const own = Math.floor(crowding[next++] ?? 0);
    points[i] = (points[i] ?? 0) + 2 * (most === 0 ? MAX_SCORE : Math.floor((MAX_SCORE * (most + least - own)) / most));
  }
}

/** The older rule: the zone counts for two thirds, and the node for one. */
function scoreSelectorSpread([hosts, zones]: Tally[], { nodes, points }: Ranking): void {
  function emptiness(tally: Tally | undefined): (node: NodeInfo) => number {
    const most = nodes.reduce((largest, node) => Math.max(largest, tally?.around(node) ?? 0), 0);
    return (node) => (tally && most > 0 ? MAX_SCORE * (1 - tally.around(node) / most) : MAX_SCORE);
  }
  const [ofHost, ofZone] = [emptiness(hosts), emptiness(zones)];
  nodes.forEach((node, i) => {
    points[i] =
      (points[i] ?? 0) + Math.floor(zones?.covers(node) ? (ofHost(node) + 2 * ofZone(node)) / 3 : ofHost(node));
  });
}

function domainsAmong(nodes: readonly NodeInfo[], { domains, counts }: Tally): number {
  const seen = new Uint8Array(counts.length);
  for (const { index } of nodes) seen[domains[index] ?? 0] = 1;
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
