import { ApiError } from '../../model/errors.ts';
import type { PriorityClass } from '../../model/types/index.ts';
import { fill } from '../defaults/fill.ts';
import { AGE, column, type Kind, withBeta } from './kind.ts';

const HIGHEST_USER_PRIORITY = 1_000_000_000;
const SYSTEM = ['system-cluster-critical', 'system-node-critical'];
const RESERVED = "priority class names with 'system-' prefix are reserved for system use only.";

export const priorityClass: Kind<PriorityClass> = {
  names: { kind: 'PriorityClass', short: ['pc'] },
  served: withBeta('scheduling', 'schedulingV1', 'podPriority'),
  clusterScoped: true,
  setDefaults: (object, release) =>
    fill(object, { preemptionPolicy: release.has('preemptionPolicy') ? 'PreemptLowerPriority' : undefined }),
  validate(root, { metadata, value, preemptionPolicy }, old) {
    if (old && value !== old.value) root.at('value').forbidden('may not be changed in an update.');
    if (old) root.at('preemptionPolicy').immutable(preemptionPolicy, old.preemptionPolicy);
    if (SYSTEM.includes(metadata.name)) return;
    if (metadata.name.startsWith('system-'))
      root.at('metadata', 'name').forbidden(`${RESERVED} error: ${metadata.name} is not a known system priority class`);
    else if (value > HIGHEST_USER_PRIORITY)
      root.at('value').forbidden(`maximum allowed value of a user defined priority is ${HIGHEST_USER_PRIORITY}`);
  },
  prepareForDelete(object) {
    const { name } = object.metadata;
    if (!SYSTEM.includes(name)) return object;
    const why = 'this is a system priority class and cannot be deleted';
    throw new ApiError('Forbidden', `priorityclasses.scheduling.k8s.io "${name}" is forbidden: ${why}`);
  },
  columns: [
    column('Value', ({ value }) => value),
    column('Global-Default', ({ globalDefault = false }) => globalDefault),
    AGE,
    column('PreemptionPolicy', ({ preemptionPolicy = '' }) => preemptionPolicy, { since: 'preemptionPolicyColumn' }),
  ],
};
