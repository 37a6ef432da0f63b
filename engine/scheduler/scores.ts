import { matchesNodeTerm } from '../model/labels.ts';
import type { Cycle, Ranking } from './cycle.ts';
import type { NodeInfo } from './node-info.ts';
import { isTolerated } from './node-rules.ts';
import { podAffinityScore } from './pod-affinity.ts';
import { MAX_SCORE } from './room.ts';
import { scoreSpread } from './spread.ts';

/** Of the nodes with these indexes, those with the most points. A score that would be the same for all is left out. */
export function bestOf(cycle: Cycle, indexes: Int32Array): number[] {
  if (indexes.length < 2) return [...indexes];
  const { room, scratch } = cycle.cache.layout;
  const ranking = { indexes, points: scratch.points };
  room.score(cycle.template, indexes, ranking.points);
  scoreSpread(cycle, ranking);
  scorePreferences(cycle, ranking);
  return highest(ranking);
}

function scorePreferences(cycle: Cycle, ranking: Ranking): void {
  const {
    pod: { spec },
    cache,
    release,
  } = cycle;
  const hasWeights = release.has('preferencesOutweighResources');
  if (cache.softTainted.size > 0) {
    const untolerated = ({ softTaints }: NodeInfo): number =>
      softTaints.filter((taint) => !isTolerated(spec, taint)).length;
    addScaled(cycle, ranking, hasWeights ? -3 : -1, untolerated, 0);
  }
  const terms = spec.affinity?.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution;
  if (terms) {
    const liking = ({ node }: NodeInfo): number =>
      terms.reduce((sum, { weight, preference }) => sum + (matchesNodeTerm(preference, node) ? weight : 0), 0);
    addScaled(cycle, ranking, hasWeights ? 2 : 1, liking, 0);
  }
  const company = podAffinityScore(cycle);
  if (company) addScaled(cycle, ranking, hasWeights ? 2 : 1, company);
}

/** Scales a score so that `floor`, by default its lowest value, earns nothing and its highest earns all. */
function addScaled(
  { cache }: Cycle,
  { indexes, points }: Ranking,
  weight: number,
  score: (node: NodeInfo) => number,
  floor = Infinity,
): void {
  const {
    nodes,
    scratch: { values },
  } = cache.layout;
  let least = floor;
  let most = -Infinity;
  for (let i = 0; i < indexes.length; i++) {
    const node = nodes[indexes[i] ?? 0];
    const value = (values[i] = node ? score(node) : 0);
    least = Math.min(least, value);
    most = Math.max(most, value);
  }
  for (let i = 0; i < indexes.length && most > least; i++)
    points[i] = (points[i] ?? 0) + weight * Math.floor((MAX_SCORE * ((values[i] ?? 0) - least)) / (most - least));
}

function highest({ indexes, points }: Ranking): number[] {
  const best: number[] = [];
  let most = -Infinity;
  for (let i = 0; i < indexes.length; i++) {
    const own = points[i] ?? 0;
    if (own > most) best.length = 0;
    if (own >= most) best.push(indexes[i] ?? 0);
    if (own > most) most = own;
  }
  return best;
}
