import { matches } from '../model/labels.ts';
import type { Pod } from '../model/types/index.ts';
import type { Cycle, Filter, Rejection, Trigger } from './cycle.ts';
import type { Tally } from './layout.ts';
import type { NodeInfo } from './node-info.ts';
import type { Term } from './template.ts';

/** The pod's required affinity, its required anti-affinity, and the anti-affinity of pods that are placed already. */
export function podAffinityFilters(cycle: Cycle): Filter[] {
  const { pod, template, cache } = cycle;
  const wanted = template.terms.filter(({ required, weight }) => required && weight > 0);
  const shunned = template.terms.filter(({ required, weight }) => required && weight < 0);
  const shunning = cache
    .termsAbout(pod)
    .filter(({ term }) => term.required && term.weight < 0 && selects(cycle, term, pod));
  const apart =
    (tally: Tally, rejection: Rejection): Filter =>
    (node) =>
      tally.around(node) > 0 ? rejection : undefined;
  return [
    ...(wanted.length > 0 ? [affinityFilter(cycle, wanted)] : []),
    ...shunned.map((term) =>
      apart(tallyOf(cycle, term), rejectionFor(cycle, "didn't match pod anti-affinity rules", 'podGone')),
    ),
    ...shunning.map((held) =>
      apart(cache.holdersOf(held), rejectionFor(cycle, "didn't satisfy existing pods anti-affinity rules", 'podGone')),
    ),
  ];
}

/** The sum of the weights that speak for a node, if any term applies. Terms of placed pods count too. */
export function podAffinityScore(cycle: Cycle): ((node: NodeInfo) => number) | undefined {
  const { pod, template, cache } = cycle;
  const own = template.terms.filter(({ required }) => !required).map((term) => ({ term, tally: tallyOf(cycle, term) }));
  const others = cache
    .termsAbout(pod)
    .filter(({ term }) => (!term.required || term.weight > 0) && selects(cycle, term, pod))
    .map((held) => ({ term: held.term, tally: cache.holdersOf(held) }));
  const all = [...own, ...others];
  return all.length > 0
    ? (node) => all.reduce((sum, { term, tally }) => sum + term.weight * tally.around(node), 0)
    : undefined;
}

function affinityFilter(cycle: Cycle, terms: Term[]): Filter {
  const tallies = terms.map((term) => tallyOf(cycle, term, terms));
  const rejection = rejectionFor(cycle, "didn't match pod affinity rules", 'podPlaced');
  const wantsItsOwnKind = terms.every((term) => selects(cycle, term, cycle.pod));
  return (node) => {
    // The first of a group that wants to stay together may go anywhere.
    const isFirst = wantsItsOwnKind && tallies.every(({ total }) => total === 0);
    return tallies.every((tally) => tally.covers(node) && (isFirst || tally.around(node) > 0)) ? undefined : rejection;
  };
}

/** Counts, over the term's topology, the pods that all of `terms` select. */
function tallyOf(cycle: Cycle, term: Term, terms = [term]): Tally {
  const { id, topologyKey, selector, namespaces, namespaceSelector } = term;
  return cycle.cache.tally({
    id: terms.length > 1 ? id + terms.map((other) => other.id).join() : id,
    topologyKey,
    namespace: namespaces.length === 1 && !namespaceSelector ? namespaces[0] : undefined,
    selector,
    countsPod: (pod) => terms.every((other) => selects(cycle, other, pod)),
  });
}

function selects(
  { cache }: Cycle,
  { selector, namespaces, namespaceSelector }: Term,
  { metadata: { namespace = '', labels } }: Pod,
): boolean {
  return (
    matches(selector, labels) &&
    (namespaces.includes(namespace) ||
      matches(namespaceSelector, cache.objects.of('Namespace').get(namespace)?.metadata.labels))
  );
}

function rejectionFor({ release }: Cycle, reason: string, trigger: Trigger): Rejection {
  const general = release.has('podAffinitySingleReason') ? [] : ["node(s) didn't match pod affinity/anti-affinity"];
  return { reasons: [...general, `node(s) ${reason}`], resolvable: trigger === 'podGone', triggers: [trigger] };
}
