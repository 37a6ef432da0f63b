// How a workload's templates, and what is made from them, are told apart. Its controller and kubectl must agree on this.
import { compareText, isEqual, valueAt } from '../util/json.ts';
import { memoized, remembering } from '../util/memoize.ts';
import type { TypeMeta } from './group-kind.ts';
import { hasLabelSelector } from './labels.ts';
import { controllerOf, isKind } from './meta.ts';
import type { ApiObject, ControllerRevision, Deployment, Labels, Pod, PodTemplate, ReplicaSet } from './types/index.ts';

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
export const TEMPLATE_HASH = 'pod-template-hash';
export const REVISION = 'deployment.kubernetes.io/revision';
export const REVISION_HISTORY = 'deployment.kubernetes.io/revision-history';
export const DESIRED_REPLICAS = 'deployment.kubernetes.io/desired-replicas';
export const MAX_REPLICAS = 'deployment.kubernetes.io/max-replicas';
export const ROLLBACK_TO = 'deprecated.deployment.rollback.to';
/** Names a pod's creator on the releases that have no owner references. */
export const CREATED_BY = 'kubernetes.io/created-by';

const UNSHARED_ANNOTATIONS = new Set([
  LAST_APPLIED,
  REVISION,
  REVISION_HISTORY,
  DESIRED_REPLICAS,
  MAX_REPLICAS,
  ROLLBACK_TO,
]);

/** The oldest ReplicaSet that has the Deployment's template. */
export const findNewReplicaSet = (deployment: Deployment, replicaSets: readonly ReplicaSet[]): ReplicaSet | undefined =>
  replicaSets.toSorted(oldestFirst).find(({ spec }) => equalIgnoringHash(spec.template, deployment.spec.template));

/** Each sync of a Deployment compares the same templates again. */
const lastComparison = memoized<PodTemplate, { other?: PodTemplate; areEqual: boolean }>(() => ({
  other: undefined,
  areEqual: false,
}));

export function equalIgnoringHash(a: PodTemplate, b: PodTemplate): boolean {
  const last = lastComparison(a);
  if (last.other !== b)
    last.areEqual = isEqual(a.spec, b.spec) && isEqual(withoutHash(a).metadata, withoutHash(b).metadata);
  last.other = b;
  return last.areEqual;
}

const withoutHash = memoized((template: PodTemplate): PodTemplate => {
  const labels = Object.entries(template.metadata?.labels ?? {}).filter(([key]) => key !== TEMPLATE_HASH);
  return { ...template, metadata: { ...template.metadata, labels: Object.fromEntries(labels) } };
});

/** Of a Deployment or its ReplicaSet. 0 if it has none. */
export const revisionOf = ({ metadata }: ApiObject): number => Number(metadata.annotations?.[REVISION]) || 0;

/** The annotations that pass from a Deployment to its new ReplicaSet, and back in a rollback. */
export const sharedAnnotations = ({ metadata: { annotations } }: ApiObject): Labels =>
  annotations ? sharedAmong(annotations) : {};

const sharedAmong = memoized((annotations: Labels): Labels =>
  Object.fromEntries(Object.entries(annotations).filter(([key]) => !UNSHARED_ANNOTATIONS.has(key))),
);

/** The Deployment with an earlier ReplicaSet's template and annotations. */
export function rolledBackTo(deployment: Deployment, replicaSet: ReplicaSet): Deployment {
  const own = Object.entries(deployment.metadata.annotations ?? {}).filter(([key]) => UNSHARED_ANNOTATIONS.has(key));
  const annotations = { ...Object.fromEntries(own), ...sharedAnnotations(replicaSet) };
  return {
    ...deployment,
    metadata: { ...deployment.metadata, annotations },
    spec: { ...deployment.spec, template: withoutHash(replicaSet.spec.template) },
  };
}

export function templateOfRevision({ data }: ControllerRevision): PodTemplate {
  const { metadata, spec } = data.spec.template;
  return { metadata, spec };
}

export const oldestFirst = ({ metadata: a }: ApiObject, { metadata: b }: ApiObject): number =>
  compareText(a.creationTimestamp, b.creationTimestamp) || compareText(a.name, b.name);

/** A pod's controller or, on the releases before owner references, the one that created it. */
export function creatorOf(pod: Pod): (TypeMeta & { name: string }) | undefined {
  const annotation = pod.metadata.annotations?.[CREATED_BY];
  return controllerOf(pod) ?? (annotation === undefined ? undefined : readReference(annotation));
}

/** The pods of one creator have the same text. */
const readReference = remembering((text: string): { kind: string; name: string } | undefined => {
  try {
    const reference = valueAt(JSON.parse(text), 'reference');
    const [kind, name] = [valueAt(reference, 'kind'), valueAt(reference, 'name')];
    return typeof kind === 'string' && typeof name === 'string' ? { kind, name } : undefined;
  } catch {
    return undefined;
  }
});

/** A pod is its own template. */
export function templateOf(object: ApiObject): PodTemplate | undefined {
  if (isKind(object, 'Pod')) return object;
  if (isKind(object, 'CronJob')) return object.spec.jobTemplate.spec.template;
  return isKind(object, 'ReplicationController') || hasLabelSelector(object) ? object.spec.template : undefined;
}
