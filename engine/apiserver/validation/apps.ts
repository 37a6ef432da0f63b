import { isEqual, isList, valueAt } from '../../util/json.ts';
import { matches } from '../../model/labels.ts';
import type {
  ControllerRevision,
  DaemonSet,
  Deployment,
  IntOrString,
  LabelSelector,
  PodTemplate,
  ReplicaSet,
  ReplicationController,
  StatefulSet,
} from '../../model/types/index.ts';
import type { Field } from './field.ts';
import { checkAmount, checkAtMostAll, checkShare } from './formats.ts';
import { checkLabelsAndAnnotations, checkSelector } from './meta.ts';
import { checkPodSpec } from './pod.ts';
import { checkClaimSpec } from './storage.ts';

type Workload = ReplicaSet | Deployment | DaemonSet | StatefulSet;

export function checkReplicationController(field: Field, { spec }: ReplicationController): void {
  if (!spec.selector) field.at('selector').required();
  field.at('replicas').nonNegative(spec.replicas);
  checkLongRunning(field.at('template'), spec.template, { matchLabels: spec.selector }, 'ReplicationController');
}

export function checkWorkload(field: Field, workload: Workload, old: Workload | undefined): void {
  const { kind, spec } = workload;
  if ('replicas' in spec) field.at('replicas').nonNegative(spec.replicas);
  if (!spec.selector) field.at('selector').required();
  else if (!spec.selector.matchLabels && !spec.selector.matchExpressions)
    field
      .at('selector')
      .invalid(
        spec.selector,
        `empty selector is invalid for ${kind === 'ReplicaSet' ? 'deployment' : kind.toLowerCase()}`,
      );
  checkSelector(field.at('selector'), spec.selector);
  const claims = kind === 'StatefulSet' ? spec.volumeClaimTemplates?.map(({ metadata }) => metadata.name ?? '') : [];
  checkLongRunning(
    field.at('template'),
    spec.template,
    spec.selector,
    kind === 'Deployment' ? 'ReplicaSet' : kind,
    claims,
  );
  if (kind === 'Deployment') checkDeployment(field, workload);
  if (kind === 'DaemonSet') checkDaemonSet(field.at('updateStrategy', 'rollingUpdate'), workload);
  if (kind === 'StatefulSet') checkStatefulSet(field, workload, old?.kind === kind ? old : undefined);
  field.at('minReadySeconds').nonNegative(spec.minReadySeconds);
  if (kind !== 'ReplicaSet') field.at('revisionHistoryLimit').nonNegative(spec.revisionHistoryLimit);
  if (old && kind !== 'StatefulSet' && !old.apiVersion.endsWith('v1beta1'))
    field.at('selector').immutable(spec.selector, old.spec.selector);
}

/** Upstream takes any data, but the only controllers here that read it expect a template. */
export function checkRevision(root: Field, { data }: ControllerRevision): void {
  if (!isList(valueAt(data, 'spec', 'template', 'spec', 'containers')))
    root.at('data').required('must hold a pod template');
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

function checkLongRunning(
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

function checkDeployment(field: Field, { spec }: Deployment): void {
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

function checkDaemonSet(field: Field, { spec: { updateStrategy } }: DaemonSet): void {
  if (updateStrategy?.type !== 'RollingUpdate') return;
  const { maxUnavailable, maxSurge } = updateStrategy.rollingUpdate ?? {};
  checkShare(field.at('maxUnavailable'), maxUnavailable);
  checkShare(field.at('maxSurge'), maxSurge);
  if (isZero(maxUnavailable) && isZero(maxSurge)) field.at('maxUnavailable').required('cannot be 0 when maxSurge is 0');
  if (!isZero(maxUnavailable) && !isZero(maxSurge))
    field.at('maxSurge').invalid(maxSurge, 'may not be set when maxUnavailable is non-zero');
}

function checkStatefulSet(field: Field, { spec }: StatefulSet, old: StatefulSet | undefined): void {
  const { type, rollingUpdate } = spec.updateStrategy ?? {};
  const update = field.at('updateStrategy', 'rollingUpdate');
  if (rollingUpdate && type === 'OnDelete')
    update.invalid(rollingUpdate, "only allowed for updateStrategy 'RollingUpdate'");
  update.at('partition').nonNegative(rollingUpdate?.partition);
  checkShare(update.at('maxUnavailable'), rollingUpdate?.maxUnavailable);
  field.at('ordinals', 'start').nonNegative(spec.ordinals?.start);
  field.each('volumeClaimTemplates', spec.volumeClaimTemplates, (at, claim) =>
    checkClaimSpec(at.at('spec'), claim.spec),
  );
  const fixed = ['selector', 'serviceName', 'podManagementPolicy', 'volumeClaimTemplates'] as const;
  if (old && fixed.some((name) => !isEqual(spec[name], old.spec[name])))
    field.forbidden(
      "updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', 'updateStrategy', 'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden",
    );
}

const isZero = (amount: IntOrString = 0): boolean => parseInt(String(amount), 10) === 0;
