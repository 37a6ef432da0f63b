import { matches } from '../../model/labels.ts';
import { isKind } from '../../model/meta.ts';
import type { ApiObject, IntOrString, LabelSelector, PodSpec, PodTemplate } from '../../model/types/index.ts';
import { isEqual } from '../../util/json.ts';
import { isFirstBeta, type Workload } from '../defaults/workload.ts';
import type { Field } from './field.ts';
import { checkLabelsAndAnnotations, checkPodAnnotations, checkSelector } from './meta.ts';
import { checkPodSpec } from './pod.ts';

/** A template's spec passes on to the ReplicaSets or the Jobs that are made from it. */
const validSpecs = new WeakSet<PodSpec>();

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

export function checkTemplateMetadata(field: Field, template: PodTemplate, selector: LabelSelector): void {
  const labels = template.metadata?.labels;
  if (!matches(selector, labels))
    field.at('metadata', 'labels').invalid(labels, '`selector` does not match template `labels`');
  checkLabelsAndAnnotations(field, template.metadata);
  checkPodAnnotations(field.at('annotations'), template);
}

export function checkTemplate(field: Field, template: PodTemplate, selector: LabelSelector, claims?: string[]): void {
  checkTemplateMetadata(field, template, selector);
  const { spec } = template;
  if (claims) checkPodSpec(field.at('spec'), spec, claims);
  else if (!validSpecs.has(spec) && field.passes(() => checkPodSpec(field.at('spec'), spec))) validSpecs.add(spec);
  if (spec.ephemeralContainers)
    field.at('spec', 'ephemeralContainers').forbidden('ephemeral containers not allowed in pod template');
}

/** For the kinds whose pods never finish. `owner` is what upstream calls the kind in the error. */
export function checkLongRunning(field: Field, template: PodTemplate, selector: LabelSelector, owner: string): void {
  checkTemplate(field, template, selector);
  checkNeverFinishes(field, template, owner);
}

export function checkNeverFinishes(field: Field, template: PodTemplate, owner: string): void {
  field.at('spec', 'restartPolicy').oneOf(template.spec.restartPolicy, ['Always']);
  if (template.spec.activeDeadlineSeconds !== undefined)
    field.at('spec', 'activeDeadlineSeconds').forbidden(`activeDeadlineSeconds in ${owner} is not Supported`);
}

const isRescalable = (object: ApiObject) => isKind(object, 'ReplicaSet') || isKind(object, 'Deployment');

/** A rollout scales its ReplicaSets at each step. That leaves them as valid as they were, and a Deployment too. */
export function isOnlyRescaled(object: ApiObject, old: ApiObject): boolean {
  if (!isRescalable(object) || !isRescalable(old)) return false;
  return object.spec.replicas >= 0 && isEqual({ ...object.spec, replicas: old.spec.replicas }, old.spec);
}

export const isZero = (amount: IntOrString = 0): boolean => parseInt(String(amount), 10) === 0;
