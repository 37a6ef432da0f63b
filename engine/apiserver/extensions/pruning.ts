import type { Path } from '../../model/schema/table.ts';
import type { JsonSchema } from '../../model/types/index.ts';
import { isList, isRecord, valueAt } from '../../util/json.ts';
import { countSteps } from './steps.ts';

const OBJECT_FRAME = ['apiVersion', 'kind', 'metadata'];

/** The schema of a mapping's entry, if it has one. */
export function schemaOfEntry({ properties, additionalProperties }: JsonSchema, key: string): JsonSchema | undefined {
  if (properties && Object.hasOwn(properties, key)) return properties[key];
  return additionalProperties === true ? ANYTHING : additionalProperties || undefined;
}

export const ANYTHING: JsonSchema = Object.freeze({ 'x-kubernetes-preserve-unknown-fields': true, nullable: true });

/** A copy with the schema's defaults, and without the fields that it lacks. `onUnknown` is told of each of those. */
export function conformed<T>(value: T, schema: JsonSchema, onUnknown?: (path: Path) => void): T;
export function conformed(root: unknown, rootSchema: JsonSchema, onUnknown?: (path: Path) => void): unknown {
  const step = countSteps();

  function visit(value: unknown, schema: JsonSchema, path: Path): unknown {
    step();
    const { items = ANYTHING, properties = {} } = schema;
    if (isList(value)) return value.map((item, i) => visit(orDefault(item, items), items, [...path, i]));
    if (!isRecord(value)) return value;
    const keys = new Set([...Object.keys(value), ...Object.keys(properties)]);
    step(keys.size);
    const entries = [...keys].map(
      (key) => [key, visitEntry(valueAt(value, key), schema, key, [...path, key])] as const,
    );
    return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
  }

  function visitEntry(given: unknown, parent: JsonSchema, key: string, path: Path): unknown {
    if (parent['x-kubernetes-embedded-resource'] && OBJECT_FRAME.includes(key)) return given;
    const schema = schemaOfEntry(parent, key);
    if (!schema) {
      if (parent['x-kubernetes-preserve-unknown-fields']) return given;
      if (given !== undefined) onUnknown?.(path);
      return undefined;
    }
    const value = orDefault(given, schema);
    return value === undefined || (value === null && !schema.nullable) ? undefined : visit(value, schema, path);
  }

  return visit(root, rootSchema, []);
}

const orDefault = (value: unknown, schema: JsonSchema): unknown =>
  value === undefined || (value === null && !schema.nullable) ? (schema.default ?? value) : value;
