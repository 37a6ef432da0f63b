// Who made what, also on the releases that have no owner references.
import { byController, type Index, type Objects, orphansByNamespace } from './collection.ts';
import { groupKindOf } from './group-kind.ts';
import { matches } from './labels.ts';
import { controllerOf, isKind, toKey } from './meta.ts';
import { creatorOf, TEMPLATE_HASH } from './templates.ts';
import type { ApiObject, Pod } from './types/index.ts';

const orphansByCreator: Index<Pod> = (pod) => {
  const creator = controllerOf(pod) ? undefined : creatorOf(pod);
  return creator && `${groupKindOf(creator)}/${toKey(pod.metadata.namespace, creator.name)}`;
};

/** It goes by name, so what is left of a deleted owner belongs to its successor. */
export function ownerOf(object: ApiObject, objects: Objects): ApiObject | undefined {
  const { namespace, labels } = object.metadata;
  const reference = isKind(object, 'Pod') ? creatorOf(object) : controllerOf(object);
  if (reference) return objects.of(groupKindOf(reference)).get(toKey(namespace, reference.name));
  if (groupKindOf(object) !== 'ReplicaSet' || labels?.[TEMPLATE_HASH] === undefined) return undefined;
  return objects
    .of('Deployment')
    .inNamespace(namespace)
    .find(({ spec }) => matches(spec.selector, labels));
}

/** A Deployment's ReplicaSets, a CronJob's Jobs, and anything else's pods. */
export function dependentsOf(owner: ApiObject, objects: Objects): ApiObject[] {
  const { namespace = '', uid } = owner.metadata;
  if (groupKindOf(owner) === 'CronJob') return objects.of('Job').by(byController, uid);
  if (groupKindOf(owner) !== 'Deployment') return podsOf(owner, objects);
  const sets = objects.of('ReplicaSet');
  const unreferenced = sets.by(orphansByNamespace, namespace).filter((set) => ownerOf(set, objects) === owner);
  return [...sets.by(byController, uid), ...unreferenced];
}

export function podsOf(owner: ApiObject, objects: Objects): Pod[] {
  const { namespace, name, uid } = owner.metadata;
  const pods = objects.of('Pod');
  return pods
    .by(byController, uid)
    .concat(pods.by(orphansByCreator, `${groupKindOf(owner)}/${toKey(namespace, name)}`));
}
