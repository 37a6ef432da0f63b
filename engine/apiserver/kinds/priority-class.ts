import type { PriorityClass } from '../../model/types/index.ts';
import { fill } from '../defaults/fill.ts';
import { AGE, column, type Kind, withBeta } from './kind.ts';

const HIGHEST_USER_PRIORITY = 1_000_000_000;
const RESERVED = "priority class names with 'system-' prefix are reserved for system use only.";

export const priorityClass: Kind<PriorityClass> = {
  names: { kind: 'PriorityClass', short: ['pc'] },
  served: withBeta('scheduling', 'schedulingV1', 'podPriority'),
  clusterScoped: true,
  setDefaults: (object, release) =>
    fill(object, { preemptionPolicy: release.has('preemptionPolicy') ? 'PreemptLowerPriority' : undefined }),
  validate(root, { metadata, value }, old) {
    if (old && value !== old.value) root.at('value').forbidden('may not be changed in an update.');
    if (/^system-(cluster|node)-critical$/.test(metadata.name)) return;
    if (metadata.name.startsWith('system-'))
      root.at('metadata', 'name').forbidden(`${RESERVED} error: ${metadata.name} is not a known system priority class`);
    else if (value > HIGHEST_USER_PRIORITY)
      root.at('value').forbidden(`maximum allowed value of a user defined priority is ${HIGHEST_USER_PRIORITY}`);
  },
  columns: [
    column('Value', ({ value }) => value),
    column('Global-Default', ({ globalDefault = false }) => globalDefault),
    AGE,
    column('PreemptionPolicy', ({ preemptionPolicy = '' }) => preemptionPolicy, { since: 'preemptionPolicyColumn' }),
  ],
};
