import { matchesNodeTerm } from '../api/labels.ts';
import { type Cycle, MAX_SCORE, type Ranking } from './cycle.ts';
import type { NodeInfo } from './node-info.ts';
import { isTolerated } from './node-rules.ts';
import { podAffinityScore } from './pod-affinity.ts';
import { scoreSpread } from './spread.ts';
import type { Template } from './template.ts';

/** The nodes with the most points. A score that would be the same for every node is left out. */
export function bestOf(cycle: Cycle, nodes: readonly NodeInfo[]): readonly NodeInfo[] {
  if (nodes.length < 2) return nodes;
  const { pod, template, cache, release } = cycle;
  const ranking = { nodes, points: nodes.map((node) => leastAllocated(template, node) + balanced(template, node)) };
  const [taintWeight, affinityWeight] = release.has('preferencesOutweighResources') ? [3, 2] : [1, 1];
  scoreSpread(cycle, ranking);

  if (cache.softTainted.size > 0)
    addScaled(
      ranking,
      -taintWeight,
      ({ softTaints }) => softTaints.filter((taint) => !isTolerated(pod.spec, taint)).length,
      0,
    );
  const preferences = pod.spec.affinity?.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution;
  if (preferences)
    addScaled(
      ranking,
      affinityWeight,
      ({ node }) =>
        preferences.reduce((sum, { weight, preference }) => sum + (matchesNodeTerm(preference, node) ? weight : 0), 0),
      0,
    );
  const company = podAffinityScore(cycle);
  if (company) addScaled(ranking, affinityWeight, company);

  const most = Math.max(...ranking.points);
  return nodes.filter((_, i) => ranking.points[i] === most);
}

function leastAllocated({ scoredCpu, scoredMemory }: Template, node: NodeInfo): number {
  return (
    (percentLeft(node.scoredCpu + scoredCpu, node.cpu) + percentLeft(node.scoredMemory + scoredMemory, node.memory)) >>
    1
  );
}

const percentLeft = (requested: number, capacity: number): number =>
  requested < capacity ? Math.floor(((capacity - requested) * MAX_SCORE) / capacity) : 0;

/** Highest where the same share of CPU and of memory would be taken. */
function balanced({ cpu, memory }: Template, node: NodeInfo): number {
  if (cpu + memory === 0) return 0;
  const imbalance = share(node.requestedCpu + cpu, node.cpu) - share(node.requestedMemory + memory, node.memory);
  return Math.floor(MAX_SCORE * (1 - Math.abs(imbalance) / 2));
}

const share = (requested: number, capacity: number): number => (requested < capacity ? requested / capacity : 1);

/** Scales a score so that `floor`, by default its lowest value, earns nothing and its highest earns all. */
function addScaled(
  { nodes, points }: Ranking,
  weight: number,
  score: (node: NodeInfo) => number,
  floor?: number,
): void {
  const values = nodes.map(score);
  const least = floor ?? Math.min(...values);
  const range = Math.max(...values) - least;
  if (range > 0)
    values.forEach(
      (value, i) => (points[i] = (points[i] ?? 0) + weight * Math.floor((MAX_SCORE * (value - least)) / range)),
    );
}
