import type { StorageClass } from '../../model/types/index.ts';
import { isDefaultClass } from '../../model/volumes.ts';
import { isEqual } from '../../util/json.ts';
import { fill } from '../defaults/fill.ts';
import { AGE, column, type Kind, withBeta } from './kind.ts';

export const storageClass: Kind<StorageClass> = {
  names: { kind: 'StorageClass', short: ['sc'] },
  served: withBeta('storage'),
  clusterScoped: true,
  generation: false,
  setDefaults: (object) => fill(object, { reclaimPolicy: 'Delete', volumeBindingMode: 'Immediate' }),
  validate(root, object, old) {
    if (!object.provisioner) root.at('provisioner').required();
    if (!old) return;
    for (const name of ['parameters', 'provisioner', 'reclaimPolicy'] as const)
      if (!isEqual(object[name], old[name])) root.at(name).forbidden(`updates to ${name} are forbidden.`);
    root.at('volumeBindingMode').immutable(object.volumeBindingMode, old.volumeBindingMode);
  },
  columns: [
    column('Name', (object) => object.metadata.name + (isDefaultClass(object) ? ' (default)' : '')),
    column('Provisioner', ({ provisioner }) => provisioner),
    column('ReclaimPolicy', ({ reclaimPolicy = 'Delete' }) => reclaimPolicy),
    column('VolumeBindingMode', ({ volumeBindingMode = 'Immediate' }) => volumeBindingMode),
    column('AllowVolumeExpansion', ({ allowVolumeExpansion = false }) => allowVolumeExpansion),
    AGE,
  ],
};
