import { groupKindOf } from '../model/group-kind.ts';
import { matches, suitsNode } from '../model/labels.ts';
import { sameAs } from '../model/label-keys.ts';
import { controllerOf, isDeleting, toKey } from '../model/meta.ts';
import type { LabelSelector, TopologySpreadConstraint } from '../model/types/index.ts';
import type { CycleState } from './cycle.ts';
import { untoleratedTaint } from './node-rules.ts';
import type { CountQuery } from './node-table.ts';
import { allOf, isEmpty } from './selectors.ts';

export const HOSTNAME = 'kubernetes.io/hostname';
export const ZONE = 'topology.kubernetes.io/zone';
const SYSTEM_DEFAULTS = [
  { topologyKey: HOSTNAME, maxSkew: 3 },
  { topologyKey: ZONE, maxSkew: 5 },
];

export type Constraint = TopologySpreadConstraint & { query: Required<CountQuery> };

export interface Constraints {
  hard: Constraint[];
  soft: Constraint[];
  isDefault: boolean;
}

/** The pod's topology spread constraints, or the system's defaults, each with the query that counts its pods. */
export function constraintsOf(cycle: CycleState): Constraints {
  const { pod, podInfo, cache, release } = cycle;
  const known = cache.spreadConstraints.get(podInfo);
  if (known) return known;
  const own = (release.has('topologySpread') && pod.spec.topologySpreadConstraints) || [];
  const isDefault = own.length === 0;
  const given = isDefault ? defaultConstraints(cycle) : own;
  function resolved(when: string): Constraint[] {
    const group = given.filter(({ whenUnsatisfiable }) => whenUnsatisfiable === when);
    const keys = isDefault ? [] : group.map(({ topologyKey }) => topologyKey);
    return group.map((constraint) => ({ query: queryOf(cycle, constraint, keys), ...constraint }));
  }
  const constraints = { hard: resolved('DoNotSchedule'), soft: resolved('ScheduleAnyway'), isDefault };
  cache.spreadConstraints.set(podInfo, constraints);
  return constraints;
}

/** A pod without constraints is spread among those of its controller that share its Services. */
function defaultConstraints({ pod, cache: { objects } }: CycleState): TopologySpreadConstraint[] {
  const { namespace, labels } = pod.metadata;
  const owner = controllerOf(pod);
  const [kind, key] = [owner && groupKindOf(owner), toKey(namespace, owner?.name ?? '')];
  const services = objects.of('Service').inNamespace(namespace);
  const selectors: (LabelSelector | undefined)[] = services.flatMap(({ spec: { selector } }) =>
    selector && matches({ matchLabels: selector }, labels) ? { matchLabels: selector } : [],
  );
  if (kind === 'ReplicaSet' || kind === 'StatefulSet') selectors.push(objects.of(kind).get(key)?.spec.selector);
  if (kind === 'ReplicationController') selectors.push({ matchLabels: objects.of(kind).get(key)?.spec.selector });
  const labelSelector = allOf(selectors);
  return selectors.length > 0
    ? SYSTEM_DEFAULTS.map((constraint) => ({ labelSelector, whenUnsatisfiable: 'ScheduleAnyway', ...constraint }))
    : [];
}

/** Only nodes that have all of `keys` count. */
function queryOf(
  { pod: { metadata, spec }, podInfo, cache, release }: CycleState,
  constraint: TopologySpreadConstraint,
  keys: string[],
): Required<CountQuery> {
  const { topologyKey, labelSelector, matchLabelKeys, nodeAffinityPolicy, nodeTaintsPolicy } = constraint;
  const selector = allOf([labelSelector, { matchExpressions: sameAs(metadata.labels, matchLabelKeys) }]);
  const countsNone = isEmpty(selector) && release.has('emptySpreadSelectorCountsNone');
  cache.countsFollowTaints ||= nodeTaintsPolicy === 'Honor';
  const nodeChoice = [keys, nodeAffinityPolicy, nodeTaintsPolicy, podInfo.nodeRules];
  return {
    id: JSON.stringify([metadata.namespace, topologyKey, selector, nodeChoice]),
    topologyKey,
    namespace: metadata.namespace,
    selector,
    countsPod: (other) =>
      !countsNone &&
      other.metadata.namespace === metadata.namespace &&
      !isDeleting(other) &&
      matches(selector, other.metadata.labels),
    countsNode: (info) =>
      keys.every((key) => Object.hasOwn(info.node.metadata.labels ?? {}, key)) &&
      (nodeAffinityPolicy === 'Ignore' || suitsNode(spec, info.node)) &&
      (nodeTaintsPolicy !== 'Honor' || !untoleratedTaint(spec, info.node)),
  };
}
