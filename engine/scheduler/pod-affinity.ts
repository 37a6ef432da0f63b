import { matches } from '../model/labels.ts';
import type { Pod } from '../model/types/index.ts';
import type { CycleState, Filter, Rejection } from './cycle.ts';
import type { NodeInfo } from './node-info.ts';
import type { DomainCounts } from './node-table.ts';
import type { Term } from './pod-info.ts';

/** The pod's required affinity, its required anti-affinity, and the anti-affinity of pods that are placed already. */
export function podAffinityFilters(cycle: CycleState): Filter[] {
  const { pod, podInfo, cache } = cycle;
  if (!hasTerms(cycle)) return [];
  const wanted = podInfo.terms.filter(({ required, weight }) => required && weight > 0);
  const antiAffinity = podInfo.terms.filter(({ required, weight }) => required && weight < 0);
  const existing = cache
    .termsAbout(pod)
    .filter(({ term }) => term.required && term.weight < 0 && selects(cycle, term, pod));
  const apart = (podCounts: DomainCounts, reason: string): Filter => {
    const rejection = rejectionFor(cycle, reason, true);
    return (node) => (podCounts.around(node) > 0 ? rejection : undefined);
  };
  return [
    ...(wanted.length > 0 ? [affinityFilter(cycle, wanted)] : []),
    ...antiAffinity.map((term) => apart(countsFor(cycle, term), "didn't match pod anti-affinity rules")),
    ...existing.map((term) => apart(cache.holdersOf(term), "didn't satisfy existing pods anti-affinity rules")),
  ];
}

/** The sum of the weights of the terms that a node satisfies, if any term applies. Terms of placed pods count too. */
export function podAffinityScore(cycle: CycleState): ((node: NodeInfo) => number) | undefined {
  const { pod, podInfo, cache } = cycle;
  if (!hasTerms(cycle)) return undefined;
  const own = podInfo.terms
    .filter(({ required }) => !required)
    .map((term) => ({ term, podCounts: countsFor(cycle, term) }));
  const others = cache
    .termsAbout(pod)
    .filter(({ term }) => (!term.required || term.weight > 0) && selects(cycle, term, pod))
    .map((existing) => ({ term: existing.term, podCounts: cache.holdersOf(existing) }));
  const all = [...own, ...others];
  if (all.length === 0) return undefined;
  return (node) => all.reduce((sum, { term, podCounts }) => sum + term.weight * podCounts.around(node), 0);
}

const hasTerms = ({ podInfo, cache }: CycleState): boolean => podInfo.terms.length > 0 || cache.hasPlacedTerms;

function affinityFilter(cycle: CycleState, terms: Term[]): Filter {
  const allCounts = terms.map((term) => countsFor(cycle, term, terms));
  const rejection = rejectionFor(cycle, "didn't match pod affinity rules", false);
  const wantsItsOwnKind = terms.every((term) => selects(cycle, term, cycle.pod));
  return (node) => {
    // The first of a group that wants to stay together may go anywhere.
    const isFirst = wantsItsOwnKind && allCounts.every(({ total }) => total === 0);
    const fits = allCounts.every((podCounts) => podCounts.covers(node) && (isFirst || podCounts.around(node) > 0));
    return fits ? undefined : rejection;
  };
}

/** Counts, over the term's topology, the pods that all of `terms` select. */
function countsFor(cycle: CycleState, term: Term, terms = [term]): DomainCounts {
  const { id, topologyKey, selector, namespaces, namespaceSelector } = term;
  return cycle.cache.podCounts({
    id: terms.length > 1 ? id + terms.map((other) => other.id).join() : id,
    topologyKey,
    namespace: namespaces.length === 1 && !namespaceSelector ? namespaces[0] : undefined,
    selector,
    countsPod: (pod) => terms.every((other) => selects(cycle, other, pod)),
  });
}

export function selects(
  { cache }: Pick<CycleState, 'cache'>,
  term: Term,
  { metadata: { namespace = '', labels } }: Pod,
): boolean {
  if (!matches(term.selector, labels)) return false;
  if (term.namespaces.includes(namespace)) return true;
  return matches(term.namespaceSelector, cache.objects.of('Namespace').get(namespace)?.metadata.labels);
}

function rejectionFor({ release }: CycleState, reason: string, isAntiAffinity: boolean): Rejection {
  const general = release.has('podAffinitySingleReason') ? [] : ["node(s) didn't match pod affinity/anti-affinity"];
  return {
    reasons: [...general, `node(s) ${reason}`],
    resolvable: isAntiAffinity,
    plugins: ['InterPodAffinity'],
  };
}
