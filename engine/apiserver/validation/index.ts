import type { Release } from '../../config/releases.ts';
import { dnsSubdomain } from '../../model/formats.ts';
import { groupKindOf } from '../../model/group-kind.ts';
import { controllerOf, isKind } from '../../model/meta.ts';
import { type Fields, fieldsOf, itemType } from '../../model/schema/table.ts';
import { creatorOf } from '../../model/templates.ts';
import type { ApiObject, Container } from '../../model/types/index.ts';
import { isList, isRecord, type JsonObject } from '../../util/json.ts';
import type { Kind } from '../kinds/kind.ts';
import { checkRestartPolicy, checkVariableName } from './container.ts';
import { type Field, validated } from './field.ts';
import { checkFormat } from './formats.ts';
import { checkMetadata } from './meta.ts';
import { isOnlyRescaled } from './workload.ts';

/** Fields with a list of values, whose kinds refuse another value in words of their own. */
const OWN_WORDS = new Set([
  'NodeSelectorRequirement.operator',
  'PodFailurePolicyRule.action',
  'StatefulSetSpec.podManagementPolicy',
  'StatefulSetUpdateStrategy.type',
  'Taint.effect',
  'ResourceQuotaSpec.scopes',
]);

/** Only a controller's pods share their containers, and those differ in nothing that could make one invalid. */
const validTemplates = new WeakSet<Container[]>();

/** A template's spec passes on to the ReplicaSets or the Jobs that are made from it. */
const validSpecs = new WeakMap<JsonObject, Release>();

/** Throws `Invalid`, with every fault that the object has. */
export function validateCreate(rules: Kind, object: ApiObject, release: Release, hasValidBody = false): void {
  const template = isKind(object, 'Pod') && creatorOf(object) ? object.spec.containers : undefined;
  validated(object, (root) => {
    const { name, generateName } = object.metadata;
    const format = rules.nameFormatIn?.(release) ?? rules.nameFormat ?? dnsSubdomain;
    // A controller's prefix is its own name, which has been checked.
    for (const fault of generateName && !(template && controllerOf(object))
      ? format(generateName.replace(/.-$/, 'a'))
      : [])
      root.at('metadata', 'generateName').invalid(generateName, fault);
    if (name) checkFormat(root.at('metadata', 'name'), name, format);
    else root.at('metadata', 'name').required('name or generateName is required');
    checkMetadata(root.at('metadata'), object);
    if (!hasValidBody && !(template && validTemplates.has(template)))
      checkBody(root, rules, object, undefined, release);
  });
  if (template) validTemplates.add(template);
}

export function validateUpdate(rules: Kind, object: ApiObject, old: ApiObject, release: Release): void {
  validated(object, (root) => {
    if (object.metadata !== old.metadata) checkMetadata(root.at('metadata'), object, old);
    const isChanged = object.spec === undefined || object.spec !== old.spec;
    if (isChanged && !isOnlyRescaled(object, old)) checkBody(root, rules, object, old, release);
  });
}

export function validateStatus(rules: Kind, object: ApiObject, old: ApiObject, release: Release): void {
  if (!rules.validateStatus && object.metadata === old.metadata) return;
  validated(object, (root) => {
    if (object.metadata !== old.metadata) checkMetadata(root.at('metadata'), object, old);
    rules.validateStatus?.(root, object, old, release);
  });
}

function checkBody(root: Field, rules: Kind, object: ApiObject, old: ApiObject | undefined, release: Release): void {
  if (!rules.validate) return;
  checkEnums(root, groupKindOf(object), { ...object, status: undefined }, release);
  rules.validate(root, object, old, release);
}

/** Also the few rules of a struct that depend on the release. */
function checkEnums(field: Field, type: string, struct: unknown, release: Release): void {
  const fields = fieldsOf(type);
  if (!fields || !isRecord(struct)) return;
  if (type !== 'PodSpec') checkFields(field, type, fields, struct, release);
  else if (validSpecs.get(struct) !== release && field.passes(() => checkFields(field, type, fields, struct, release)))
    validSpecs.set(struct, release);
}

function checkFields(field: Field, type: string, fields: Fields, struct: JsonObject, release: Release): void {
  if (type === 'StatefulSetSpec' && !release.has('statefulSetTemplatesChecked')) return;
  if (type === 'EnvVar') checkVariableName(field.at('name'), struct.name, release);
  if (type === 'EnvFromSource') checkVariableName(field.at('prefix'), struct.prefix, release);
  if (type === 'Container') checkRestartPolicy(field, struct.restartPolicy, release);
  if (type === 'ContainerRestartRule')
    field
      .at('action')
      .oneOf(
        typeof struct.action === 'string' ? struct.action : '',
        release.has('restartAllContainers') ? ['Restart', 'RestartAllContainers'] : ['Restart'],
      );
  for (const name in struct) {
    const value = struct[name];
    const schema = fields.get(name);
    if (!schema || (schema.values ? OWN_WORDS.has(`${type}.${name}`) : typeof value !== 'object')) continue;
    const check = (at: Field, item: unknown): void =>
      typeof item === 'string'
        ? schema.values && at.oneOf(item, schema.values)
        : checkEnums(at, itemType(schema.type), item, release);
    if (isList(value)) field.each(name, value, check);
    else check(field.at(name), value);
  }
}
