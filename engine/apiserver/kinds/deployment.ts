import { Release } from '../../config/releases.ts';
import { withMeta } from '../../model/meta.ts';
import type { Deployment } from '../../model/types/index.ts';
import { isEqual, isRecord } from '../../util/json.ts';
import { fill } from '../defaults/fill.ts';
import { defaultTemplate } from '../defaults/pod.ts';
import { isFirstBeta, rolling, withSpec, withTemplateLabels } from '../defaults/workload.ts';
import { Field } from '../validation/field.ts';
import { checkAmount, checkAtMostAll } from '../validation/formats.ts';
import { checkReplicaStatus } from '../validation/status.ts';
import { checkSelectorUpdate, isZero } from '../validation/workload.ts';
import { AGE, column, EXTENSIONS, type Kind } from './kind.ts';
import { checkReplicaSetSpec } from './replica-set.ts';
import { APPS, isBeta, MAX_INT32, READY_COLUMNS, REPLICA_PATHS, templateColumns } from './workload.ts';

export const deployment: Kind<Deployment> = {
  names: { kind: 'Deployment', short: ['deploy'], categories: ['all'] },
  served: [...APPS, ['apps/v1beta1', 'appsV1beta1Deployments', 'betaWorkloadsRemoved'], EXTENSIONS],
  convert: (_, apiVersion) => (isFirstBeta(apiVersion) ? { spec: { rollbackTo: null } } : undefined),
  legacySpec({ rollbackTo }, apiVersion) {
    if (!isFirstBeta(apiVersion) || !isRecord(rollbackTo)) return undefined;
    return { rollbackTo: typeof rollbackTo.revision === 'number' ? { revision: rollbackTo.revision } : {} };
  },
  initialStatus: () => ({}),
  setDefaults,
  // Its annotations are copied to its ReplicaSets, so they count as its spec.
  prepareForUpdate: (object, { metadata: { annotations, generation = 0 } }) =>
    isEqual(object.metadata.annotations, annotations) ? object : withMeta(object, { generation: generation + 1 }),
  validate(root, object, old) {
    const field = root.at('spec');
    checkReplicaSetSpec(field, object.spec);
    checkStrategy(field, object);
    for (const name of ['minReadySeconds', 'revisionHistoryLimit'] as const)
      field.at(name).nonNegative(object.spec[name]);
    checkSelectorUpdate(field.at('selector'), object, old);
  },
  validateStatus: checkReplicaStatus,
  orphansByDefault: isBeta,
  scale: REPLICA_PATHS,
  columns: [
    ...READY_COLUMNS,
    column('Up-to-date', ({ status }) => status.updatedReplicas ?? 0),
    column('Available', ({ status }) => status.availableReplicas ?? 0),
    AGE,
    ...templateColumns(({ spec }: Deployment) => spec),
  ],
};

function setDefaults(object: Deployment, release: Release): Deployment {
  const isExtension = object.apiVersion === 'extensions/v1beta1';
  const unlimited = release.has('appsV1beta1Deployments') ? MAX_INT32 : undefined;
  const step = isExtension ? 1 : '25%';
  const spec = fill(object.spec, {
    replicas: 1,
    strategy: { type: 'RollingUpdate' },
    revisionHistoryLimit: isExtension ? unlimited : object.apiVersion === 'apps/v1beta1' ? 2 : 10,
    progressDeadlineSeconds: isExtension ? unlimited : 600,
  });
  return withTemplateLabels(
    withSpec(object, spec, {
      template: defaultTemplate,
      strategy: (strategy) => rolling(strategy, { maxUnavailable: step, maxSurge: step }),
    }),
  );
}

function checkStrategy(field: Field, { spec }: Deployment): void {
  const { type, rollingUpdate } = spec.strategy;
  const limits = field.at('strategy', 'rollingUpdate');
  if (rollingUpdate && type === 'Recreate') limits.forbidden("may not be specified when strategy `type` is 'Recreate'");
  else if (rollingUpdate) {
    checkAmount(limits.at('maxUnavailable'), rollingUpdate.maxUnavailable);
    checkAmount(limits.at('maxSurge'), rollingUpdate.maxSurge);
    if (isZero(rollingUpdate.maxUnavailable) && isZero(rollingUpdate.maxSurge))
      limits.at('maxUnavailable').invalid(rollingUpdate.maxUnavailable, 'may not be 0 when `maxSurge` is 0');
    checkAtMostAll(limits.at('maxUnavailable'), rollingUpdate.maxUnavailable);
  }
  if ((spec.progressDeadlineSeconds ?? Infinity) <= (spec.minReadySeconds ?? 0))
    field.at('progressDeadlineSeconds').invalid(spec.progressDeadlineSeconds, 'must be greater than minReadySeconds');
}
