import { extended } from '../util/json.ts';
import { rememberingLast } from '../util/memoize.ts';
import { type GroupKind, groupKindOf, type TypeMeta } from './group-kind.ts';
import type {
  ApiObject,
  Condition,
  Event,
  ObjectMeta,
  ObjectOf,
  ObjectReference,
  OwnerReference,
} from './types/index.ts';

/** `namespace/name`, or `name` for a kind without namespaces. */
export type Key = string;

export const toKey = (namespace: string | undefined, name: string): Key => (namespace ? joined(namespace, name) : name);

/** A key is mostly asked for several times in a row. A new text would have to be hashed anew. */
const joined = rememberingLast((namespace: string, name: string) => `${namespace}/${name}`);

export const keyOf = ({ metadata }: ApiObject): Key => toKey(metadata.namespace, metadata.name);

/** As etcd lists them. */
export function inKeyOrder<T extends ApiObject>(objects: readonly T[]): T[] {
  return objects
    .map((object) => ({ key: keyOf(object), object }))
    .toSorted((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ object }) => object);
}

export function splitKey(key: Key): { namespace?: string; name: string } {
  const slash = key.indexOf('/');
  return slash < 0 ? { name: key } : { namespace: key.slice(0, slash), name: key.slice(slash + 1) };
}

/** Names an object whether or not it exists. */
export interface Target {
  kind: GroupKind;
  key: Key;
}

export const targetOf = (object: ApiObject): Target => ({ kind: groupKindOf(object), key: keyOf(object) });

/** Whether an object, or a reference, is of a built-in kind. A custom kind of the same name is not. */
export function isKind<Kind extends string>(object: ApiObject | undefined, kind: Kind): object is ObjectOf<Kind>;
export function isKind(reference: TypeMeta | undefined, kind: string): boolean;
export function isKind(object: TypeMeta | undefined, kind: string): boolean {
  return object?.kind === kind && groupKindOf(object) === kind;
}

/** What an event is about. */
export function involvedIn({ involvedObject: about }: Event): Target {
  const kind = groupKindOf(about);
  return { kind, key: toKey(kind === 'Node' ? undefined : about.namespace, about.name) };
}

export const isDeleting = (object: ApiObject): boolean => object.metadata.deletionTimestamp !== undefined;

export function withMeta<T extends ApiObject>(object: T, changes: Partial<ObjectMeta>): T {
  return Object.assign({}, object, { metadata: extended(object.metadata, changes) });
}

/** `{ ...object, metadata, spec, status }`. Pods are most of what is copied, and a literal keeps them all one shape. */
export function withParts<T extends ApiObject>(
  object: T,
  metadata: ObjectMeta,
  spec: T['spec'],
  status: T['status'],
): T;
export function withParts(object: ApiObject, metadata: ObjectMeta, spec: unknown, status: unknown): ApiObject {
  const { kind, apiVersion } = object;
  return kind === 'Pod' && apiVersion === 'v1'
    ? { kind, apiVersion, metadata, spec, status }
    : extended(object, { metadata, spec, status });
}

/** A copy in the one shape that all stored metadata has, which is far faster to make and to read than a spread. */
export const copyOfMeta = (metadata: ObjectMeta): ObjectMeta => ({
  name: metadata.name,
  generateName: metadata.generateName,
  namespace: metadata.namespace,
  uid: metadata.uid,
  resourceVersion: metadata.resourceVersion,
  generation: metadata.generation,
  creationTimestamp: metadata.creationTimestamp,
  deletionTimestamp: metadata.deletionTimestamp,
  deletionGracePeriodSeconds: metadata.deletionGracePeriodSeconds,
  labels: metadata.labels,
  annotations: metadata.annotations,
  ownerReferences: metadata.ownerReferences,
  finalizers: metadata.finalizers,
  managedFields: metadata.managedFields,
});

export const hasFinalizer = (object: ApiObject, name: string): boolean =>
  object.metadata.finalizers?.includes(name) ?? false;

export function withoutFinalizer<T extends ApiObject>(object: T, name: string): T {
  return withMeta(object, { finalizers: unlessEmpty(object.metadata.finalizers?.filter((other) => other !== name)) });
}

/** The API leaves out empty lists. */
export const unlessEmpty = <T>(list: T[] | undefined): T[] | undefined => (list?.length ? list : undefined);

export const controllerOf = ({ metadata }: ApiObject): OwnerReference | undefined =>
  metadata.ownerReferences?.find(isController);

const isController = ({ controller }: OwnerReference): boolean | undefined => controller;

export function controllerReference({ apiVersion, kind, metadata: { name, uid } }: ApiObject): OwnerReference {
  return { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true };
}

export function referenceTo({ apiVersion, kind, metadata }: ApiObject, fieldPath?: string): ObjectReference {
  const { namespace, name, uid, resourceVersion } = metadata;
  return { kind, namespace, name, uid, apiVersion, resourceVersion, fieldPath };
}

type WithConditions = { conditions?: Condition[] } | undefined;

export function conditionOf(status: WithConditions, type: string): Condition | undefined {
  const conditions = status?.conditions;
  if (conditions) for (let i = 0; i < conditions.length; i++) if (conditions[i]?.type === type) return conditions[i];
  return undefined;
}

export const holds = (status: WithConditions, type: string): boolean => conditionOf(status, type)?.status === 'True';

/** Replaces or appends a condition. Its `lastTransitionTime` stays as it was unless its status changes. */
export function setCondition(conditions: readonly Condition[] | undefined, condition: Condition): Condition[] {
  const list = conditions ?? [];
  const old = list.find(({ type }) => type === condition.type);
  if (!old) return [...list, condition];
  const next =
    old.status === condition.status ? { ...condition, lastTransitionTime: old.lastTransitionTime } : condition;
  return list.map((other) => (other === old ? next : other));
}
