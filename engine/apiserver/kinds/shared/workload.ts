// What the kinds that have a pod template share.
import { selectorText } from '../../../model/cells.ts';
import { matches } from '../../../model/labels.ts';
import type {
  DaemonSet,
  Deployment,
  IntOrString,
  LabelSelector,
  PodTemplate,
  ReplicaSet,
  ReplicationController,
  StatefulSet,
} from '../../../model/types/index.ts';
import { fill, refine } from '../../defaults/fill.ts';
import { Field } from '../../validation/field.ts';
import { checkLabelsAndAnnotations, checkSelector } from '../../validation/meta.ts';
import { checkPodSpec } from '../../validation/pod.ts';
import { type Column, column, type Version, WIDE } from '../kind.ts';

type Workload = ReplicaSet | Deployment | DaemonSet | StatefulSet;

export const APPS: Version[] = [
  ['apps/v1', 'appsV1'],
  ['apps/v1beta2', 'appsV1beta2', 'betaWorkloadsRemoved'],
];

/** How the API spells "no limit". */
export const MAX_INT32 = 2_147_483_647;

export const REPLICA_PATHS = {
  specReplicas: 'spec.replicas',
  statusReplicas: 'status.replicas',
  selector: 'spec.selector',
};

export const isBeta = (apiVersion: string): boolean => apiVersion.includes('beta');

export const isFirstBeta = (apiVersion: string): boolean => apiVersion.endsWith('/v1beta1');

export const updateTypeOf = ({ apiVersion }: Workload): 'OnDelete' | 'RollingUpdate' =>
  isFirstBeta(apiVersion) ? 'OnDelete' : 'RollingUpdate';

/** The first beta versions took the selector and the labels from the template. */
export function withTemplateLabels<T extends Workload>(workload: T): T {
  const labels = workload.spec.template.metadata?.labels;
  if (!isFirstBeta(workload.apiVersion) || !labels) return workload;
  const spec = workload.spec.selector ? workload.spec : { ...workload.spec, selector: { matchLabels: labels } };
  return { ...workload, metadata: fill(workload.metadata, { labels }), spec };
}

export function withSpec<T extends { spec: object }>(
  object: T,
  filled: T['spec'],
  changes: Parameters<typeof refine<T['spec']>>[1],
): T {
  const spec = refine(filled, changes);
  return spec === object.spec ? object : { ...object, spec };
}

export function rolling<T extends { type: string; rollingUpdate?: object }>(
  strategy: T,
  limits: T['rollingUpdate'] & object,
): T {
  if (strategy.type && strategy.type !== 'RollingUpdate') return strategy;
  const rollingUpdate = fill(strategy.rollingUpdate ?? {}, limits);
  if (strategy.type && rollingUpdate === strategy.rollingUpdate) return strategy;
  return { ...strategy, type: 'RollingUpdate', rollingUpdate };
}

/** `noun` is what upstream calls the kind in this error. */
export function checkWorkloadSelector(field: Field, selector: LabelSelector | undefined, noun: string): void {
  if (!selector) field.required();
  else if (!selector.matchLabels && !selector.matchExpressions)
    field.invalid(selector, `empty selector is invalid for ${noun}`);
  checkSelector(field, selector);
}

export function checkSelectorUpdate(field: Field, { spec }: Workload, old: Workload | undefined): void {
  if (old && !isFirstBeta(old.apiVersion)) field.immutable(spec.selector, old.spec.selector);
}

export function checkTemplate(
  field: Field,
  template: PodTemplate,
  selector: LabelSelector | undefined,
  claims?: string[],
): void {
  const labels = template.metadata?.labels;
  if (!matches(selector, labels))
    field.at('metadata', 'labels').invalid(labels, '`selector` does not match template `labels`');
  checkLabelsAndAnnotations(field, template.metadata);
  checkPodSpec(field.at('spec'), template.spec, claims);
}

export function checkLongRunning(
  field: Field,
  template: PodTemplate,
  selector: LabelSelector,
  owner: string,
  claims?: string[],
): void {
  checkTemplate(field, template, selector, claims);
  field.at('spec', 'restartPolicy').oneOf(template.spec.restartPolicy, ['Always']);
  if (template.spec.activeDeadlineSeconds !== undefined)
    field.at('spec', 'activeDeadlineSeconds').forbidden(`activeDeadlineSeconds in ${owner} is not Supported`);
}

export const isZero = (amount: IntOrString = 0): boolean => parseInt(String(amount), 10) === 0;

interface Templated {
  template: PodTemplate;
  selector?: LabelSelector;
}

export const containerColumns = <T>(specOf: (object: T) => { template: PodTemplate }): Column<T>[] => [
  column(
    'Containers',
    (object) =>
      specOf(object)
        .template.spec.containers.map(({ name }) => name)
        .join(','),
    WIDE,
  ),
  column(
    'Images',
    (object) =>
      specOf(object)
        .template.spec.containers.map(({ image }) => image)
        .join(','),
    WIDE,
  ),
];

export const templateColumns = <T>(specOf: (object: T) => Templated): Column<T>[] => [
  ...containerColumns(specOf),
  column('Selector', (object) => selectorText(specOf(object).selector), WIDE),
];

export const READY_COLUMNS: Column<Deployment | StatefulSet>[] = [
  column('Ready', ({ spec, status }) => `${status.readyReplicas ?? 0}/${spec.replicas}`, {
    since: 'workloadReadyColumn',
  }),
  column('Desired', ({ spec }) => spec.replicas, { until: 'workloadReadyColumn' }),
  column('Current', ({ status }) => status.replicas ?? 0, { until: 'workloadReadyColumn' }),
];

export const REPLICA_COLUMNS: Column<ReplicaSet | ReplicationController>[] = [
  column('Desired', ({ spec }) => spec.replicas),
  column('Current', ({ status }) => status.replicas),
  column('Ready', ({ status }) => status.readyReplicas ?? 0, { since: 'replicaSetReadyColumn' }),
];
