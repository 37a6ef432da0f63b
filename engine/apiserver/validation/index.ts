import type { Release } from '../../config/releases.ts';
import { isList, isRecord } from '../../util/json.ts';
import { controllerOf, isKind } from '../../model/meta.ts';
import { fieldsOf, hasSchema, itemType } from '../../model/schema/table.ts';
import type { ApiObject, Container } from '../../model/types/index.ts';
import { checkReplicationController, checkRevision, checkWorkload } from './apps.ts';
import { checkCronJob, checkJob } from './batch.ts';
import {
  checkAutoscaler,
  checkBudget,
  checkLimitRange,
  checkNode,
  checkPriorityClass,
  checkQuota,
  checkService,
} from './cluster.ts';
import { type Field, validated } from './field.ts';
import { checkMetadata, checkName } from './meta.ts';
import { checkPodSpec, checkPodUpdate } from './pod.ts';
import { checkClaim, checkData, checkPersistentVolume, checkStorageClass } from './storage.ts';

/** Only a controller's pods share their containers, and those differ in nothing that could make one invalid. */
const soundTemplates = new WeakSet<Container[]>();

/** Throws `Invalid`, with every fault that the object has. */
export function validateCreate(object: ApiObject, release: Release): void {
  const template = isKind(object, 'Pod') && controllerOf(object) ? object.spec.containers : undefined;
  validated(object, (root) => {
    checkName(root.at('metadata'), object);
    checkMetadata(root.at('metadata'), object);
    if (!template || !soundTemplates.has(template)) checkBody(root, object, undefined, release);
  });
  if (template) soundTemplates.add(template);
}

export function validateUpdate(object: ApiObject, old: ApiObject, release: Release): void {
  validated(object, (root) => {
    if (object.metadata !== old.metadata) checkMetadata(root.at('metadata'), object, old);
    if (object.spec === undefined || object.spec !== old.spec) checkBody(root, object, old, release);
  });
}

function checkBody(root: Field, object: ApiObject, previous: ApiObject | undefined, release: Release): void {
  const spec = root.at('spec');
  const old = <Kind extends string>(kind: Kind) => (isKind(previous, kind) ? previous : undefined);
  if (hasSchema(object.kind) && !WRITTEN_BY_COMPONENTS.test(object.kind))
    checkEnums(root, object.kind, { ...object, status: undefined });
  if (isKind(object, 'Pod')) {
    checkPodSpec(spec, object.spec);
    if (isKind(previous, 'Pod')) checkPodUpdate(spec, object, previous);
  } else if (
    isKind(object, 'ReplicaSet') ||
    isKind(object, 'Deployment') ||
    isKind(object, 'DaemonSet') ||
    isKind(object, 'StatefulSet')
  )
    checkWorkload(spec, object, old(object.kind));
  else if (isKind(object, 'ReplicationController')) checkReplicationController(spec, object);
  else if (isKind(object, 'ControllerRevision')) checkRevision(root, object);
  else if (isKind(object, 'Job')) checkJob(spec, object, old('Job'));
  else if (isKind(object, 'CronJob')) checkCronJob(root, object);
  else if (isKind(object, 'Service')) checkService(spec, object, old('Service'));
  else if (isKind(object, 'Node')) checkNode(root, object);
  else if (isKind(object, 'ConfigMap') || isKind(object, 'Secret')) checkData(root, object, old(object.kind));
  else if (isKind(object, 'PersistentVolumeClaim')) checkClaim(spec, object, old('PersistentVolumeClaim'));
  else if (isKind(object, 'PersistentVolume')) checkPersistentVolume(spec, object);
  else if (isKind(object, 'StorageClass')) checkStorageClass(root, object, old('StorageClass'));
  else if (isKind(object, 'PodDisruptionBudget')) checkBudget(spec, object, old('PodDisruptionBudget'), release);
  else if (isKind(object, 'HorizontalPodAutoscaler')) checkAutoscaler(spec, object);
  else if (isKind(object, 'PriorityClass')) checkPriorityClass(root, object, old('PriorityClass'));
  else if (isKind(object, 'ResourceQuota')) checkQuota(spec, object);
  else if (isKind(object, 'LimitRange')) checkLimitRange(spec, object);
}

/** These are large and change often, and no value in them can upset a controller. */
const WRITTEN_BY_COMPONENTS = /^(Event|Endpoints|EndpointSlice)$/;

function checkEnums(field: Field, type: string, struct: unknown): void {
  const fields = fieldsOf(type);
  if (!fields || !isRecord(struct)) return;
  for (const name in struct) {
    const value = struct[name];
    const schema = fields.get(name);
    if (!schema || (!schema.values && typeof value !== 'object')) continue;
    const check = (at: Field, item: unknown): void =>
      typeof item === 'string'
        ? schema.values && at.oneOf(item, schema.values)
        : checkEnums(at, itemType(schema.type), item);
    if (isList(value)) field.each(name, value, check);
    else check(field.at(name), value);
  }
}
