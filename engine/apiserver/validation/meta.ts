import { labelValue, qualifiedName } from '../../model/formats.ts';
import { isDeleting } from '../../model/meta.ts';
import type {
  ApiObject,
  Labels,
  LabelSelector,
  ObjectMeta,
  OwnerReference,
  PodTemplate,
  Requirement,
} from '../../model/types/index.ts';
import { remembering } from '../../util/memoize.ts';
import type { Field } from './field.ts';
import { checkFormat } from './formats.ts';

const STANDARD_FINALIZERS = new Set(['kubernetes', 'orphan', 'foregroundDeletion']);

const DELETION_COST = 'controller.kubernetes.io/pod-deletion-cost';
const MIRROR = 'kubernetes.io/config.mirror';

const TOTAL_ANNOTATION_SIZE_LIMIT = 256 * 1024;

/** Pods share their template's labels, which therefore need checking only once. */
const validLabels = new WeakSet<Labels>();

const annotationKeyFaults = remembering((key: string): readonly string[] => qualifiedName(key.toLowerCase()));

export function checkMetadata(field: Field, object: ApiObject, old?: ApiObject): void {
  const { ownerReferences, finalizers } = object.metadata;
  checkLabelsAndAnnotations(field, object.metadata);
  if (ownerReferences) checkOwners(field.at('ownerReferences'), ownerReferences);
  if (finalizers) checkFinalizers(field.at('finalizers'), finalizers, object, old);
}

function checkOwners(field: Field, owners: OwnerReference[]): void {
  for (const owner of owners) {
    for (const part of ['apiVersion', 'kind', 'name', 'uid'] as const)
      if (!owner[part]) field.at(part).invalid('', `${part === 'apiVersion' ? 'version' : part} must not be empty`);
  }
  const controllers = owners.filter(({ controller }) => controller).map(({ kind, name }) => `${kind}/${name}`);
  if (controllers.length <= 1) return;
  const found = `Found "true" in references for ${controllers.join(' and ')}`;
  field.invalid(owners, `Only one reference can have Controller set to true. ${found}`);
}

export function checkFinalizerName(field: Field, name: string): void {
  if (!name.includes('/') && !STANDARD_FINALIZERS.has(name))
    field.invalid(name, 'name is neither a standard finalizer name nor is it fully qualified');
}

function checkFinalizers(field: Field, finalizers: string[], { apiVersion }: ApiObject, old?: ApiObject): void {
  finalizers.forEach((name, i) => {
    checkFormat(field, name, qualifiedName);
    if (apiVersion === 'v1') checkFinalizerName(field.at(i), name);
  });
  if (finalizers.includes('orphan') && finalizers.includes('foregroundDeletion'))
    field.invalid(finalizers, 'finalizer orphan and foregroundDeletion cannot be both set');
  const added = old && isDeleting(old) ? finalizers.filter((name) => !old.metadata.finalizers?.includes(name)) : [];
  if (added.length === 0) return;
  const found = `found new finalizers []string{"${added.join('", "')}"}`;
  field.forbidden(`no new finalizers can be added if the object is being deleted, ${found}`);
}

export function checkLabelsAndAnnotations(field: Field, { labels, annotations }: Partial<ObjectMeta> = {}): void {
  checkLabels(field.at('labels'), labels);
  if (!annotations) return;
  let bytes = 0;
  for (const key in annotations) {
    for (const fault of annotationKeyFaults(key)) field.at('annotations').invalid(key, fault);
    bytes += key.length + (annotations[key]?.length ?? 0);
  }
  field.at('annotations').atMostBytes(bytes, TOTAL_ANNOTATION_SIZE_LIMIT);
}

/** For a pod, or a template of one. */
export function checkPodAnnotations(field: Field, { metadata, spec }: PodTemplate): void {
  const { [DELETION_COST]: cost, [MIRROR]: mirror } = metadata?.annotations ?? {};
  if (mirror !== undefined && !spec.nodeName)
    field.key(MIRROR).invalid(mirror, 'must set spec.nodeName if mirror pod annotation is set');
  if (cost !== undefined && !(/^(0|-\d+|[1-9]\d*)$/.test(cost) && (Number(cost) | 0) === Number(cost)))
    field.key(DELETION_COST).invalid(cost, 'must be a 32bit integer');
}

export function checkLabels(field: Field, labels: Labels | undefined): void {
  if (!labels || validLabels.has(labels)) return;
  const isValid = field.passes(() => {
    for (const key in labels) {
      checkFormat(field, key, qualifiedName);
      checkFormat(field, labels[key], labelValue);
    }
  });
  if (isValid) validLabels.add(labels);
}

export function checkSelector(field: Field, selector: LabelSelector | undefined): void {
  checkLabels(field.at('matchLabels'), selector?.matchLabels);
  field.each('matchExpressions', selector?.matchExpressions, (at, requirement) => {
    if (!/^(In|NotIn|Exists|DoesNotExist)$/.test(requirement.operator))
      at.at('operator').invalid(requirement.operator, 'not a valid selector operator');
    checkRequirement(at, requirement);
    at.each('values', requirement.values, (place, value) => checkFormat(place, value, labelValue));
  });
}

export function checkRequirement(field: Field, { key, operator, values = [] }: Requirement): void {
  if ((operator === 'In' || operator === 'NotIn') && values.length === 0)
    field.at('values').required("must be specified when `operator` is 'In' or 'NotIn'");
  if ((operator === 'Exists' || operator === 'DoesNotExist') && values.length > 0)
    field.at('values').forbidden("may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
  if ((operator === 'Gt' || operator === 'Lt') && values.length !== 1)
    field.at('values').required("must be specified single value when `operator` is 'Lt' or 'Gt'");
  checkFormat(field.at('key'), key, qualifiedName);
}
