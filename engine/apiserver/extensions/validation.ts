import type { JsonSchema } from '../../model/types/index.ts';
import { compilePattern, type Pattern } from '../../shell/pattern.ts';
import {
  goValue,
  isEqual,
  isList,
  isRecord,
  type JsonObject,
  sortedEntries,
  valueAt,
  withSortedKeys,
} from '../../util/json.ts';
import { Field } from '../validation/field.ts';
import { ANYTHING, schemaOfEntry } from './pruning.ts';
import { countSteps, type Step } from './steps.ts';

const DATE = '\\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\\d|3[01])';
const OCTET = '(25[0-5]|2[0-4]\\d|1?\\d?\\d)';

/** The formats that are checked. */
export const FORMATS = new Map([
  ['byte', /^([A-Za-z\d+/]{4})*([A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/],
  ['date', new RegExp(`^${DATE}$`)],
  ['date-time', new RegExp(`^${DATE}T([01]\\d|2[0-3])(:[0-5]\\d){2}(\\.\\d+)?(Z|[+-]\\d\\d:\\d\\d)$`, 'i')],
  ['ipv4', new RegExp(`^(${OCTET}\\.){3}${OCTET}$`)],
  ['uuid', /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i],
]);

/** Undefined for a pattern in the part of Go's syntax that the matcher lacks. */
export function patternOf(source: string, step?: Step): Pattern | undefined {
  if (/\\[pPAzQ]/.test(source)) return undefined;
  const plain = source.replace(/^(\^?)\(\?i\)/, '$1');
  const pattern = compilePattern(plain, plain === source ? '' : 'i', step);
  return typeof pattern === 'string' ? undefined : pattern;
}

/** Reports where a value breaks its schema, in the API server's words. A part that is as in `old` is let through. */
export const checkValue = (field: Field, value: unknown, schema: JsonSchema, old?: unknown): void =>
  new Validator().check(field, value, schema, old);

class Validator {
  private readonly step = countSteps();

  check(field: Field, value: unknown, schema: JsonSchema, old?: unknown): void {
    this.step();
    if (value === undefined || (value === null && schema.nullable) || isEqual(value, old)) return;
    const wanted = schema['x-kubernetes-int-or-string'] ? 'integer,string' : schema.type;
    const type = typeOf(value);
    if (wanted && !wanted.includes(type) && !(wanted === 'number' && type === 'integer'))
      refuse(field, type, `must be of type ${wanted}: "${type}"`);
    this.checkAlternatives(field, value, schema);
    if (typeof value === 'string') this.checkText(field, value, schema);
    if (typeof value === 'number') checkNumber(field, value, schema);
    if (isList(value)) this.checkList(field, value, schema);
    this.step(schema.enum?.length ?? 0);
    if (schema.enum && !schema.enum.some((allowed) => isEqual(allowed, value)))
      field.report(
        `Unsupported value: ${JSON.stringify(value)}`,
        `supported values: "${schema.enum.map(goValue).join('", "')}"`,
      );
    if (isRecord(value)) this.checkMapping(field, value, schema, old);
  }

  private checkAlternatives(field: Field, value: unknown, { allOf = [], anyOf, oneOf, not }: JsonSchema): void {
    const fits = (schema: JsonSchema): boolean => {
      const trial = new Field([], '');
      return trial.passes(() => this.check(trial, value, schema));
    };
    const fail = (rule: string): void => field.root('<nil>').invalid('', `"${field.path}" must ${rule}`);
    if (anyOf && !anyOf.some(fits)) fail('validate at least one schema (anyOf)');
    const fitting = oneOf?.filter(fits).length ?? 1;
    if (fitting !== 1)
      fail(
        `validate one and only one schema (oneOf). Found ${fitting ? `${fitting} valid alternatives` : 'none valid'}`,
      );
    for (const schema of allOf) this.check(field, value, schema);
    if (not && fits(not)) fail('not validate the schema (not)');
  }

  private checkText(field: Field, text: string, schema: JsonSchema): void {
    const { minLength = 0, maxLength = Infinity, pattern, format = '' } = schema;
    this.step(text.length / 64);
    const { length } = Array.from(text);
    field.atMostBytes(length, maxLength);
    if (length < minLength) refuse(field, text, `should be at least ${minLength} chars long`);
    if (pattern && patternOf(pattern, this.step)?.test(text) === false)
      refuse(field, text, `should match '${pattern}'`);
    if (FORMATS.get(format)?.test(text) === false)
      refuse(field, text, `must be of type ${format}: ${JSON.stringify(text)}`);
  }

  private checkList(field: Field, list: unknown[], schema: JsonSchema): void {
    const { items = ANYTHING, minItems = 0, maxItems, 'x-kubernetes-list-map-keys': keys = [] } = schema;
    list.forEach((item, i) => this.check(field.at(i), item, items));
    if (list.length < minItems) refuse(field, list.length, `should have at least ${minItems} items`);
    checkCount(field, list.length, maxItems);
    const type = schema['x-kubernetes-list-type'];
    if (type !== 'set' && type !== 'map') return;
    this.step(list.length * keys.length);
    const seen = new Set<string>();
    list.forEach((item, i) => {
      const identity = type === 'set' ? item : Object.fromEntries(keys.map((key) => [key, valueAt(item, key)]));
      const text = JSON.stringify(withSortedKeys(identity));
      if (seen.has(text)) field.at(i).report(`Duplicate value: ${text}`);
      seen.add(text);
    });
  }

  private checkMapping(field: Field, mapping: JsonObject, schema: JsonSchema, old: unknown): void {
    const { minProperties = 0, maxProperties, required = [] } = schema;
    const entries = sortedEntries(mapping);
    this.step(entries.length + required.length);
    if (entries.length < minProperties)
      refuse(field, entries.length, `should have at least ${minProperties} properties`);
    checkCount(field, entries.length, maxProperties);
    for (const [key, value] of entries) {
      const own = schemaOfEntry(schema, key);
      if (own) this.check(field.at(key), value, own, valueAt(old, key));
    }
    const frame = schema['x-kubernetes-embedded-resource'] ? ['apiVersion', 'kind'] : [];
    for (const key of [...required, ...frame]) if (valueAt(mapping, key) === undefined) field.at(key).required();
  }
}

function checkNumber(field: Field, value: number, schema: JsonSchema): void {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum, exclusiveMaximum, multipleOf } = schema;
  // The margin forgives a fraction such as 0.1 that has no exact double.
  if (multipleOf && Math.abs(value / multipleOf - Math.round(value / multipleOf)) > 1e-9)
    refuse(field, value, `should be a multiple of ${multipleOf}`);
  if (value < minimum || (exclusiveMinimum && value === minimum))
    refuse(field, value, `should be greater than ${exclusiveMinimum ? '' : 'or equal to '}${minimum}`);
  if (value > maximum || (exclusiveMaximum && value === maximum))
    refuse(field, value, `should be less than ${exclusiveMaximum ? '' : 'or equal to '}${maximum}`);
}

function checkCount(field: Field, count: number, most = Infinity): void {
  if (count > most) field.report(`Too many: ${count}`, `must have at most ${most} item${most === 1 ? '' : 's'}`);
}

const refuse = (field: Field, value: unknown, rule: string): void =>
  field.invalid(value, `${field.path} in body ${rule}`);

function typeOf(value: unknown): string {
  if (value === null) return 'null';
  return isList(value) ? 'array' : Number.isInteger(value) ? 'integer' : typeof value;
}
