import { remembering } from '../../util/memoize.ts';
import { EXTENSION_TYPES } from './extensions.ts';
import { NEWER_TYPES } from './newer.ts';
import { REMOTE_TYPES } from './remote.ts';
import generated from './schema.generated.json' with { type: 'json' };

export interface FieldSchema {
  /** A scalar such as `string`, `int32` or `Quantity`; a struct's name; `[]T` for a list; `{}T` for a map. */
  type: string;
  required: boolean;
  /** Whether a decoded object has the field even when the manifest lacks it. */
  present: boolean;
  /** The values that it, or its items, may have. */
  values?: string[];
  /** A patch merges the list's items by this key, or by their value if it is empty. Other lists are replaced. */
  mergeKey?: string;
  /** A union: changing one member clears the others. */
  retainKeys: boolean;
  /** A patch replaces the whole struct. */
  replace: boolean;
  /** The minor number of the first release that has it, or 0 if it is in the generated table. */
  since: number;
}

export type Path = readonly (string | number)[];
export type Fields = ReadonlyMap<string, FieldSchema>;

/** A run reads few of these types, so each is one text until then: `name: type flags, name: type flags`. */
const GENERATED: Partial<Record<string, string>> = generated;
const WRITTEN: Partial<Record<string, Record<string, string>>> = {
  ...NEWER_TYPES,
  ...EXTENSION_TYPES,
  ...REMOTE_TYPES,
};
const parsed = new Map<string, Fields>();

/** The fields of the struct at a path such as `['spec', 'containers', 0]`. A list stands for its items. */
export function fieldsAt(kind: string, path: Path): Fields | undefined {
  let type = hasSchema(kind) ? kind : 'object';
  for (const step of path) {
    if (type.startsWith('{}')) type = type.slice(2);
    else if (typeof step === 'string') type = fieldsOf(itemType(type))?.get(step)?.type ?? 'object';
  }
  return fieldsOf(itemType(type));
}

/** Undefined for anything but a struct. */
export function fieldsOf(type: string): Fields | undefined {
  const known = parsed.get(type);
  if (known || !(Object.hasOwn(GENERATED, type) || Object.hasOwn(WRITTEN, type))) return known;
  const listed = GENERATED[type]?.split(', ').map((field) => field.split(': ')) ?? [];
  const fields = [...listed, ...Object.entries(WRITTEN[type] ?? {})];
  parsed.set(type, new Map(fields.map(([name = '', text = '']) => [name, parseField(text)])));
  return parsed.get(type);
}

/** Every name of a type, of a field and of a value that a field may have. */
export const schemaText = (): string => JSON.stringify([GENERATED, WRITTEN]);

/** Whether the table has the kind's fields, which is so for the kinds that are modelled. */
export const hasSchema = remembering(
  (kind: string): boolean => fieldsOf(kind)?.get('metadata') !== undefined && fieldsOf(kind)?.get('kind') !== undefined,
);

export const itemType = (type: string): string => (type.startsWith('[]') ? type.slice(2) : type);

/** As the API server prints one: `spec.containers[0].name`. */
export const formatPath = (path: Path): string =>
  path.map((step, i) => (typeof step === 'number' ? `[${step}]` : i > 0 ? `.${step}` : step)).join('');

/** Most fields are alike, such as a plain `string`. */
export const parseField = remembering((text: string): Readonly<FieldSchema> => {
  const [type = '', ...flags] = text.split(' ');
  const valueOf = (prefix: string): string | undefined =>
    flags.find((flag) => flag.startsWith(prefix))?.slice(prefix.length);
  const required = flags.includes('required');
  return {
    type,
    required,
    present: required || flags.includes('present'),
    values: valueOf('enum=')?.split('|'),
    mergeKey: valueOf('merge='),
    retainKeys: flags.includes('retainKeys'),
    replace: flags.includes('replace'),
    since: Number(valueOf('since=') ?? 0),
  };
});
