import { SECOND } from '../kernel/task.ts';
import { classNameOf } from './volumes.ts';
import { type Discovery, pluralOf, type Resource } from './discovery.ts';
import { groupKindOf } from './group-kind.ts';
import { matches } from './labels.ts';
import { isKind } from './meta.ts';
import { isFinished, podResources } from './pods.ts';
import { formatQuantity, milli } from './quantity.ts';
import { asCounted } from './resize.ts';
import { timeOf } from './time.ts';
import type { ApiObject, Pod, Quantity, Requirement, ResourceQuota } from './types/index.ts';

const ONE = 1000;
const COUNTED = new Map(
  ['Pod', 'Service', 'ConfigMap', 'Secret', 'PersistentVolumeClaim', 'ReplicationController', 'ResourceQuota'].map(
    (kind) => [pluralOf(kind), kind],
  ),
);
/** Huge pages and extended resources cannot be overcommitted, so only their requests are counted. */
const POD_RESOURCE = /^((requests|limits)\.)?(cpu|memory|ephemeral-storage)$|^(requests\.)?hugepages-|^requests\..+\//;

/** The kinds that a quota counts. */
export const quotaKinds = (quota: ResourceQuota, discovery: Discovery): string[] =>
  Object.keys(quota.spec.hard ?? {})
    .map((name) => kindCountedBy(name, discovery))
    .filter((kind, i, kinds): kind is string => kind !== undefined && kinds.indexOf(kind) === i);

/** What an object takes of each resource that the quota limits, in thousandths. Empty outside the quota's scopes. */
export function chargeFor(
  object: ApiObject,
  quota: ResourceQuota,
  discovery: Discovery,
  now: number,
): Map<string, number> {
  const charge = new Map<string, number>();
  if (!isInScope(object, quota)) return charge;
  for (const name in quota.spec.hard)
    if (kindCountedBy(name, discovery) === groupKindOf(object)) charge.set(name, usageOf(object, name, now));
  return charge;
}

export const formatUsage = (name: string, amount: number): Quantity =>
  formatQuantity(amount, /memory|storage$|hugepages/.test(name) && amount % (1_000_000 * ONE) !== 0);

/** `limits.cpu` is the limits' `cpu`, and a bare name is a request. */
export function splitResource(name: string): { side: 'requests' | 'limits'; resource: string } {
  return {
    side: name.startsWith('limits.') ? 'limits' : 'requests',
    resource: name.replace(/^(requests|limits)\./, ''),
  };
}

/** Undefined for a name that nothing counts. */
export function kindCountedBy(name: string, discovery: Discovery): string | undefined {
  if (COUNTED.has(name)) return COUNTED.get(name);
  if (name.startsWith('count/')) {
    const [plural, ...group] = name.replace('count/', '').split('.');
    // A built-in kind is found under any built-in group, since some have moved.
    const apiVersion = `${group.join('.')}/`;
    const isMeant = (resource: Resource): boolean =>
      resource.plural === plural && resource.groupKind === groupKindOf({ apiVersion, kind: resource.kind });
    return discovery.all().find(isMeant)?.groupKind;
  }
  if (name === 'requests.storage' || name.includes('.storageclass.storage.k8s.io/')) return 'PersistentVolumeClaim';
  if (name.startsWith('services.')) return 'Service';
  return POD_RESOURCE.test(name) ? 'Pod' : undefined;
}

function usageOf(object: ApiObject, name: string, now: number): number {
  if (name.startsWith('count/')) return ONE;
  if (isKind(object, 'Pod')) {
    if (!takesResources(object, now)) return 0;
    const { side, resource } = splitResource(name);
    return name === 'pods' ? ONE : (podResources(asCounted(object).spec, side).get(resource) ?? 0);
  }
  if (isKind(object, 'PersistentVolumeClaim')) {
    const [className, resource = name] = name.split('.storageclass.storage.k8s.io/');
    if (resource !== name && className !== classNameOf(object)) return 0;
    const bytes = Math.ceil(milli(object.spec.resources?.requests?.storage) / ONE);
    return (resource === 'requests.storage' ? bytes : 1) * ONE;
  }
  if (!isKind(object, 'Service') || name === 'services') return ONE;
  const { type, ports = [] } = object.spec;
  if (name === 'services.loadbalancers') return type === 'LoadBalancer' ? ONE : 0;
  return ports.filter(({ nodePort }) => nodePort).length * ONE;
}

/** A pod that is stuck terminating stops counting, so that a lost node does not hold up its replacement. */
export const countsUntil = ({ metadata: { deletionTimestamp, deletionGracePeriodSeconds = 0 } }: ApiObject): number =>
  deletionTimestamp ? timeOf(deletionTimestamp) + deletionGracePeriodSeconds * SECOND : Infinity;

export const takesResources = (pod: Pod, now: number): boolean => !isFinished(pod) && now <= countsUntil(pod);

function isInScope(object: ApiObject, { spec }: ResourceQuota): boolean {
  if (!spec.scopes && !spec.scopeSelector) return true;
  const scopes = [
    ...(spec.scopes ?? []).map((scopeName) => ({ scopeName, operator: 'Exists' as const, values: [] })),
    ...(spec.scopeSelector?.matchExpressions ?? []),
  ];
  return scopes.every(({ scopeName, ...test }) =>
    isKind(object, 'PersistentVolumeClaim')
      ? scopeName === 'VolumeAttributesClass' && isOfClass(object.spec.volumeAttributesClassName, test)
      : isKind(object, 'Pod') && podIsInScope(object, scopeName, test),
  );
}

const isOfClass = (name: string | undefined, test: Omit<Requirement, 'key'>): boolean =>
  matches({ matchExpressions: [{ key: 'name', ...test }] }, name ? { name } : {});

function podIsInScope({ spec, status }: Pod, scope: string, test: Omit<Requirement, 'key'>): boolean {
  if (scope.endsWith('Terminating')) return (spec.activeDeadlineSeconds !== undefined) === (scope === 'Terminating');
  if (scope.endsWith('BestEffort')) return (status.qosClass === 'BestEffort') === (scope === 'BestEffort');
  if (scope === 'PriorityClass') return isOfClass(spec.priorityClassName, test);
  const terms = [spec.affinity?.podAffinity, spec.affinity?.podAntiAffinity].flatMap((affinity) => [
    ...(affinity?.requiredDuringSchedulingIgnoredDuringExecution ?? []),
    ...(affinity?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(({ podAffinityTerm }) => podAffinityTerm),
  ]);
  return scope === 'CrossNamespacePodAffinity' && terms.some((term) => term.namespaces ?? term.namespaceSelector);
}
