import { accessModes, UNSET } from '../../model/cells.ts';
import { isDeleting } from '../../model/meta.ts';
import { milli } from '../../model/quantity.ts';
import type { ClaimSpec, PersistentVolumeClaim } from '../../model/types/index.ts';
import { isEqual } from '../../util/json.ts';
import { fill, refine } from '../defaults/fill.ts';
import { Field } from '../validation/field.ts';
import { checkSelector } from '../validation/meta.ts';
import { checkAmounts } from '../validation/status.ts';
import { AGE, column, CORE, type Kind, WIDE } from './kind.ts';

export const persistentVolumeClaim: Kind<PersistentVolumeClaim> = {
  names: { kind: 'PersistentVolumeClaim', short: ['pvc'] },
  ...CORE,
  initialStatus: () => ({ phase: 'Pending' }),
  setDefaults: (claim) => refine(claim, { spec: (spec) => fill(spec, { volumeMode: 'Filesystem' }) }),
  validate,
  validateStatus: (root, { status }) => checkAmounts(root, 'capacity', status.capacity),
  columns: [
    column('Status', (claim) => (isDeleting(claim) ? 'Terminating' : claim.status.phase)),
    column('Volume', ({ spec }) => spec.volumeName ?? ''),
    column('Capacity', ({ spec, status }) => (spec.volumeName ? (status.capacity?.storage ?? '0') : '')),
    column('Access Modes', ({ status }) => accessModes(status.accessModes)),
    column('StorageClass', ({ spec }) => spec.storageClassName ?? ''),
    column('VolumeAttributesClass', ({ spec }) => spec.volumeAttributesClassName ?? UNSET, {
      since: 'volumeAttributesColumn',
    }),
    AGE,
    column('VolumeMode', ({ spec }) => spec.volumeMode ?? UNSET, WIDE),
  ],
};

function validate(root: Field, { spec }: PersistentVolumeClaim, old: PersistentVolumeClaim | undefined): void {
  const field = root.at('spec');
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

export function checkClaimSpec(field: Field, { accessModes, selector, resources }: ClaimSpec): void {
  if (!accessModes?.length) field.at('accessModes').required('at least 1 access mode is required');
  checkSelector(field.at('selector'), selector);
  const size = resources?.requests?.storage;
  if (size === undefined) field.at('resources').key('storage').required();
  else if (milli(size) <= 0) field.at('resources').key('storage').invalid(size, 'must be greater than zero');
}
