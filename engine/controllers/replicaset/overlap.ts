import type { Informers } from '../../client/informer.ts';
import type { Waiting } from '../../journal/entries.ts';
import { matches, selectorOf } from '../../model/labels.ts';
import { targetOf } from '../../model/meta.ts';
import type { ApiObject } from '../../model/types/index.ts';
import { cure } from '../shared/explain.ts';
import type { Replicated } from './active-pods.ts';

/** Where pods belong to every selector that matches them: the other set that this one shares pods with, if any. */
export function overlap(informers: Informers, set: Replicated): Waiting | undefined {
  const { namespace } = set.metadata;
  const others = [
    ...informers.of('ReplicationController').inNamespace(namespace),
    ...informers.of('ReplicaSet').inNamespace(namespace),
  ].filter((other) => other.metadata.uid !== set.metadata.uid);
  const losesToIt = others.find((other) => countsPodsOf(set, other));
  const taker = losesToIt ? set : others.find((other) => countsPodsOf(other, set));
  if (!taker) return undefined;

  const loser = losesToIt ?? set;
  const deployment = informers
    .of('Deployment')
    .inNamespace(namespace)
    .find(({ spec }) => loser.kind === 'ReplicaSet' && matches(spec.selector, loser.metadata.labels));
  return {
    because: `On this release a pod belongs to every controller whose selector matches it. ${title(taker)} counts the pods of ${title(loser)} as its own, and deletes any above the ${taker.spec.replicas} that it wants. Each of those that ${title(loser)} loses, it creates again.`,
    on: losesToIt ? undefined : [targetOf(taker)],
    cures: [cure(`Delete ${title(deployment ?? loser)}`, 'delete', deployment ?? loser)],
  };
}

const countsPodsOf = (set: Replicated, other: Replicated): boolean =>
  other.spec.replicas > 0 && matches(selectorOf(set), other.spec.template.metadata?.labels);

const title = ({ kind, metadata }: ApiObject): string => `${kind} ${metadata.name}`;
