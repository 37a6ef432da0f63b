import type { ReplicaSet } from '../../model/types/index.ts';
import { fill, refine } from '../defaults/fill.ts';
import { defaultTemplate } from '../defaults/pod.ts';
import { withTemplateLabels } from '../defaults/workload.ts';
import { Field } from '../validation/field.ts';
import { checkReplicaStatus } from '../validation/status.ts';
import { checkLongRunning, checkSelectorUpdate, checkWorkloadSelector } from '../validation/workload.ts';
import { AGE, EXTENSIONS, type Kind } from './kind.ts';
import { APPS, isBeta, REPLICA_COLUMNS, REPLICA_PATHS, templateColumns } from './workload.ts';

export const replicaSet: Kind<ReplicaSet> = {
  names: { kind: 'ReplicaSet', short: ['rs'], categories: ['all'] },
  served: [...APPS, EXTENSIONS],
  initialStatus: () => ({ replicas: 0 }),
  setDefaults: (set) =>
    refine(withTemplateLabels(set), {
      spec: (spec) => refine(fill(spec, { replicas: 1 }), { template: defaultTemplate }),
    }),
  validate(root, set, old) {
    checkReplicaSetSpec(root.at('spec'), set.spec);
    root.at('spec', 'minReadySeconds').nonNegative(set.spec.minReadySeconds);
    checkSelectorUpdate(root.at('spec', 'selector'), set, old);
  },
  validateStatus: checkReplicaStatus,
  orphansByDefault: isBeta,
  scale: REPLICA_PATHS,
  selectable: ['status.replicas'],
  columns: [...REPLICA_COLUMNS, AGE, ...templateColumns(({ spec }: ReplicaSet) => spec)],
};

export function checkReplicaSetSpec(field: Field, { replicas, selector, template }: ReplicaSet['spec']): void {
  field.at('replicas').nonNegative(replicas);
  checkWorkloadSelector(field.at('selector'), selector, 'deployment');
  checkLongRunning(field.at('template'), template, selector, 'ReplicaSet');
}
