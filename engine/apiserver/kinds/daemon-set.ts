import { Release } from '../../config/releases.ts';
import { selectorText } from '../../model/cells.ts';
import { withMeta } from '../../model/meta.ts';
import type { DaemonSet } from '../../model/types/index.ts';
import { isEqual } from '../../util/json.ts';
import { fill } from '../defaults/fill.ts';
import { defaultTemplate } from '../defaults/pod.ts';
import { isFirstBeta, rolling, updateTypeOf, withSpec, withTemplateLabels } from '../defaults/workload.ts';
import { Field } from '../validation/field.ts';
import { checkShare } from '../validation/formats.ts';
import { checkCollisions, checkCounts } from '../validation/status.ts';
import { checkLongRunning, checkSelectorUpdate, checkWorkloadSelector, isZero } from '../validation/workload.ts';
import { AGE, column, EXTENSIONS, type Kind } from './kind.ts';
import { APPS, isBeta, templateColumns } from './workload.ts';

const TEMPLATE_GENERATION = 'deprecated.daemonset.template.generation';

export const daemonSet: Kind<DaemonSet> = {
  names: { kind: 'DaemonSet', short: ['ds'], categories: ['all'] },
  served: [...APPS, EXTENSIONS],
  convert: (_, apiVersion) => (isFirstBeta(apiVersion) ? { spec: { templateGeneration: null } } : undefined),
  initialStatus: () => ({
    currentNumberScheduled: 0,
    desiredNumberScheduled: 0,
    numberMisscheduled: 0,
    numberReady: 0,
  }),
  setDefaults,
  prepareForCreate: (set) => withTemplateGeneration(set, Math.max(1, templateGenerationOf(set))),
  prepareForUpdate: (set, old) =>
    withTemplateGeneration(set, templateGenerationOf(old) + (isEqual(set.spec.template, old.spec.template) ? 0 : 1)),
  validate(root, set, old) {
    const [field, { kind, spec }] = [root.at('spec'), set];
    checkWorkloadSelector(field.at('selector'), spec.selector, 'daemonset');
    checkLongRunning(field.at('template'), spec.template, spec.selector, kind);
    checkRollingUpdate(field.at('updateStrategy', 'rollingUpdate'), set);
    for (const name of ['minReadySeconds', 'revisionHistoryLimit'] as const) field.at(name).nonNegative(spec[name]);
    checkSelectorUpdate(field.at('selector'), set, old);
  },
  validateStatus(root, { status }, old) {
    checkCounts(root, status);
    checkCollisions(root, status, old.status);
  },
  orphansByDefault: isBeta,
  columns: [
    column('Desired', ({ status }) => status.desiredNumberScheduled),
    column('Current', ({ status }) => status.currentNumberScheduled),
    column('Ready', ({ status }) => status.numberReady),
    column('Up-to-date', ({ status }) => status.updatedNumberScheduled ?? 0),
    column('Available', ({ status }) => status.numberAvailable ?? 0),
    column('Node Selector', ({ spec }) => selectorText({ matchLabels: spec.template.spec.nodeSelector })),
    AGE,
    ...templateColumns(({ spec }: DaemonSet) => spec),
  ],
};

function setDefaults(set: DaemonSet, release: Release): DaemonSet {
  const spec = fill(set.spec, { updateStrategy: { type: updateTypeOf(set) }, revisionHistoryLimit: 10 });
  const maxSurge = release.has('daemonSetSurge') ? 0 : undefined;
  return withTemplateLabels(
    withSpec(set, spec, {
      template: defaultTemplate,
      updateStrategy: (strategy) =>
        rolling(fill(strategy, { type: updateTypeOf(set) }), { maxUnavailable: 1, maxSurge }),
    }),
  );
}

const templateGenerationOf = (set: DaemonSet): number => Number(set.metadata.annotations?.[TEMPLATE_GENERATION]) || 0;

const withTemplateGeneration = (set: DaemonSet, generation: number): DaemonSet =>
  withMeta(set, { annotations: { ...set.metadata.annotations, [TEMPLATE_GENERATION]: String(generation) } });

function checkRollingUpdate(field: Field, { spec: { updateStrategy } }: DaemonSet): void {
  if (updateStrategy?.type !== 'RollingUpdate') return;
  const { maxUnavailable, maxSurge } = updateStrategy.rollingUpdate ?? {};
  checkShare(field.at('maxUnavailable'), maxUnavailable);
  checkShare(field.at('maxSurge'), maxSurge);
  if (isZero(maxUnavailable) && isZero(maxSurge)) field.at('maxUnavailable').required('cannot be 0 when maxSurge is 0');
  if (!isZero(maxUnavailable) && !isZero(maxSurge))
    field.at('maxSurge').invalid(maxSurge, 'may not be set when maxUnavailable is non-zero');
}
