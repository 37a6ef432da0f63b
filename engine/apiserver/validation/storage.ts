import { isEqual } from '../../util/json.ts';
import { milli } from '../../model/quantity.ts';
import type {
  ClaimSpec,
  ConfigMap,
  PersistentVolume,
  PersistentVolumeClaim,
  Secret,
  StorageClass,
} from '../../model/types/index.ts';
import type { Field } from './field.ts';
import { configKey } from './formats.ts';
import { checkSelector } from './meta.ts';

const NOT_A_SOURCE =
  /^(capacity|accessModes|claimRef|storageClassName|volumeMode|persistentVolumeReclaimPolicy|nodeAffinity|mountOptions)$/;

export function checkClaimSpec(field: Field, { accessModes, selector, resources }: ClaimSpec): void {
  if (!accessModes?.length) field.at('accessModes').required('at least 1 access mode is required');
  checkSelector(field.at('selector'), selector);
  const size = resources?.requests?.storage;
  if (size === undefined) field.at('resources').key('storage').required();
  else if (milli(size) <= 0) field.at('resources').key('storage').invalid(size, 'must be greater than zero');
}

export function checkClaim(
  field: Field,
  { spec }: PersistentVolumeClaim,
  old: PersistentVolumeClaim | undefined,
): void {
  checkClaimSpec(field, spec);
  if (!old) return;
  const { volumeName = spec.volumeName, storageClassName = spec.storageClassName } = old.spec;
  const resources = old.status.phase === 'Bound' ? spec.resources : old.spec.resources;
  if (!isEqual(spec, { ...old.spec, volumeName, storageClassName, resources }))
    field.forbidden(
      'spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims',
    );
  else if (milli(spec.resources?.requests?.storage) < milli(old.spec.resources?.requests?.storage))
    field.at('resources', 'requests', 'storage').forbidden('field can not be less than status.capacity');
}

export function checkPersistentVolume(field: Field, { spec }: PersistentVolume): void {
  if (!spec.accessModes?.length) field.at('accessModes').required();
  if (!spec.capacity) field.at('capacity').required();
  if (Object.keys(spec).every((name) => NOT_A_SOURCE.test(name))) field.required('must specify a volume type');
  if ('local' in spec && !spec.nodeAffinity) field.at('nodeAffinity').required('Local volume requires node affinity');
}

export function checkStorageClass(root: Field, storageClass: StorageClass, old: StorageClass | undefined): void {
  if (!storageClass.provisioner) root.at('provisioner').required();
  if (!old) return;
  for (const name of ['parameters', 'provisioner', 'reclaimPolicy'] as const)
    if (!isEqual(storageClass[name], old[name])) root.at(name).forbidden(`updates to ${name} are forbidden.`);
  root.at('volumeBindingMode').immutable(storageClass.volumeBindingMode, old.volumeBindingMode);
}

const MAX_SECRET_SIZE = 1024 * 1024;

export function checkData<T extends ConfigMap | Secret>(root: Field, object: T, old: T | undefined): void {
  for (const key in object.data) for (const fault of configKey(key)) root.at('data').key(key).invalid(key, fault);
  if (object.kind === 'Secret') root.at('data').atMostBytes(decodedLength(object.data), MAX_SECRET_SIZE);
  else root.key('').atMostBytes(lengthOf(object.data) + decodedLength(object.binaryData), MAX_SECRET_SIZE);
  if (object.kind === 'Secret' && old?.kind === 'Secret') root.at('type').immutable(object.type, old.type);
  if (!old?.immutable) return;
  for (const name of ['immutable', 'data'] as const)
    if (!isEqual(object[name], old[name])) root.at(name).forbidden('field is immutable when `immutable` is set');
}

const lengthOf = (data: Record<string, string> = {}): number =>
  Object.values(data).reduce((sum, text) => sum + text.length, 0);

const decodedLength = (data: Record<string, string> = {}): number =>
  Object.values(data).reduce((sum, text) => sum + atob(text).length, 0);
