import { pathSegment } from '../../model/formats.ts';
import type { PodDisruptionBudget } from '../../model/types/index.ts';
import { isEqual } from '../../util/json.ts';
import { checkShare } from '../validation/formats.ts';
import { checkSelector } from '../validation/meta.ts';
import { checkCounts } from '../validation/status.ts';
import { AGE, column, type Kind, type Version } from './kind.ts';

export const POLICY_BETA: Version = ['policy/v1beta1', 'policyV1beta1', 'policyV1beta1Removed'];

export const podDisruptionBudget: Kind<PodDisruptionBudget> = {
  names: { kind: 'PodDisruptionBudget', short: ['pdb'] },
  served: [['policy/v1', 'policyV1'], POLICY_BETA],
  nameFormat: pathSegment,
  // In the beta version, an empty selector matched no pod.
  convert: ({ selector }, apiVersion) =>
    apiVersion === 'policy/v1beta1' && isEqual(selector, {}) ? { spec: { selector: null } } : undefined,
  initialStatus: () => ({ currentHealthy: 0, desiredHealthy: 0, expectedPods: 0, disruptionsAllowed: 0 }),
  validate(root, { spec }, old, release) {
    const field = root.at('spec');
    if (spec.minAvailable !== undefined && spec.maxUnavailable !== undefined)
      field.invalid(
        {
          MinAvailable: spec.minAvailable,
          Selector: spec.selector ?? null,
          MaxUnavailable: spec.maxUnavailable,
          UnhealthyPodEvictionPolicy: spec.unhealthyPodEvictionPolicy ?? null,
        },
        'minAvailable and maxUnavailable cannot be both set',
      );
    checkShare(field.at('minAvailable'), spec.minAvailable);
    checkShare(field.at('maxUnavailable'), spec.maxUnavailable);
    checkSelector(field.at('selector'), spec.selector);
    if (old && !release.has('mutableBudgets') && !isEqual(spec, old.spec))
      field.forbidden('updates to poddisruptionbudget spec are forbidden.');
  },
  validateStatus: (root, { status }) => checkCounts(root, status),
  columns: [
    column('Min Available', ({ spec }) => spec.minAvailable ?? 'N/A'),
    column('Max Unavailable', ({ spec }) => spec.maxUnavailable ?? 'N/A'),
    column('Allowed Disruptions', ({ status }) => status.disruptionsAllowed),
    AGE,
  ],
};
