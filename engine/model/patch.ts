import { applyPatch, type Operation } from 'rfc6902';
import { ApiError } from './errors.ts';
import { isEqual, isList, isRecord, type JsonObject, valueAt } from '../util/json.ts';
import { type FieldSchema, fieldsOf, hasSchema, itemType } from './schema/table.ts';

/** RFC 6902. */
export function applyJsonPatch(object: unknown, patch: unknown): unknown {
  if (!isList(patch))
    throw new ApiError(
      'BadRequest',
      'error decoding patch: json: cannot unmarshal object into Go value of type []handlers.jsonPatchOp',
    );
  const copy: unknown = JSON.parse(JSON.stringify(object));
  if (patch.every(isOperation) && applyPatch(copy, patch).every((failure) => failure === null)) return copy;
  throw new ApiError('Invalid', 'the server rejected our request due to an error in our request');
}

/** RFC 7386. */
export function applyMergePatch(object: unknown, patch: unknown): unknown {
  if (!isRecord(patch)) return patch;
  const result = entriesOf(object);
  for (const [key, value] of entriesOf(patch)) result.set(key, applyMergePatch(result.get(key), value));
  return toObject(result);
}

/** Like a merge patch, but lists are merged by the keys that the schema gives, and `$` directives are followed. */
export function applyStrategicPatch(object: unknown, patch: unknown): unknown {
  if (!isRecord(patch)) throw new ApiError('BadRequest', 'invalid JSON document');
  return patchStruct(object, patch, structOf(String(valueAt(object, 'kind'))));
}

/** What `kubectl apply` makes of an object: it sets what `modified` has, and removes what only `lastApplied` had. */
export function threeWayMerge(kind: string, lastApplied: unknown, modified: unknown, current: unknown): unknown {
  return isRecord(modified) ? mergeStruct(lastApplied, modified, current, structOf(kind)) : modified;
}

const structOf = (kind: string): string => (hasSchema(kind) ? kind : 'object');

function isOperation(value: unknown): value is Operation {
  if (!isRecord(value) || !isPointer(value.path)) return false;
  if (value.op === 'move' || value.op === 'copy') return isPointer(value.from);
  return (
    value.op === 'remove' || ((value.op === 'add' || value.op === 'replace' || value.op === 'test') && 'value' in value)
  );
}

const isPointer = (value: unknown): boolean => typeof value === 'string' && value.startsWith('/');

function patchStruct(current: unknown, patch: JsonObject, type: string): JsonObject {
  const { $patch, $retainKeys } = patch;
  if ($patch === 'delete') return {};
  if ($patch !== undefined && $patch !== 'replace' && $patch !== 'merge')
    throw new ApiError('InternalError', `unknown patch type: ${JSON.stringify($patch)}`);
  const result = entriesOf($patch === 'replace' ? {} : current);
  const fields = fieldsOf(type);
  if (isList($retainKeys)) for (const key of result.keys()) if (!$retainKeys.includes(key)) result.delete(key);
  for (const [key, value] of entriesOf(patch))
    if (!key.startsWith('$')) result.set(key, patchField(result.get(key), value, fields?.get(key)));
  for (const [key, value] of entriesOf(patch)) {
    const [directive, name = ''] = key.split('/');
    const list = result.get(name);
    if (!isList(list) || !isList(value)) continue;
    if (directive === '$deleteFromPrimitiveList')
      result.set(
        name,
        list.filter((item) => !value.includes(item)),
      );
    if (directive === '$setElementOrder')
      result.set(name, ordered(list, value, listOf(valueAt(current, name)), fields?.get(name)?.mergeKey ?? ''));
  }
  return toObject(result);
}

function patchField(current: unknown, patch: unknown, field: FieldSchema | undefined): unknown {
  if (isRecord(patch)) return patchStruct(field?.replace ? {} : current, patch, field?.type ?? 'object');
  if (!isList(patch) || field?.mergeKey === undefined) return patch;
  const { mergeKey, type } = field;
  const items = patch.filter((item) => !isEqual(item, { $patch: 'replace' }));
  const base = items.length < patch.length ? [] : listOf(current);
  let merged = base;
  for (const item of items) {
    const id = identity(item, mergeKey);
    const old = merged.find((other) => identity(other, mergeKey) === id);
    if (valueAt(item, '$patch') === 'delete') merged = merged.filter((other) => identity(other, mergeKey) !== id);
    else {
      const next = isRecord(item) ? patchStruct(old, item, itemType(type)) : item;
      merged = old === undefined ? [...merged, next] : merged.with(merged.indexOf(old), next);
    }
  }
  return ordered(merged, items, base, mergeKey);
}

function mergeStruct(last: unknown, modified: JsonObject, current: unknown, type: string): JsonObject {
  const result = entriesOf(current);
  for (const key of entriesOf(last).keys()) if (valueAt(modified, key) === undefined) result.delete(key);
  for (const [key, value] of entriesOf(modified))
    result.set(key, mergeField(valueAt(last, key), value, result.get(key), fieldsOf(type)?.get(key)));
  return toObject(result);
}

function mergeField(last: unknown, modified: unknown, current: unknown, field: FieldSchema | undefined): unknown {
  if (isRecord(modified) && !field?.replace) {
    const merged = mergeStruct(last, modified, current, itemType(field?.type ?? 'object'));
    if (!field?.retainKeys || isEqual(merged, current)) return merged;
    return Object.fromEntries(Object.entries(merged).filter(([key]) => Object.hasOwn(modified, key)));
  }
  if (!isList(modified) || field?.mergeKey === undefined) return modified;
  const { mergeKey } = field;
  const twinIn = (list: unknown, item: unknown): unknown =>
    listOf(list).find((other) => identity(other, mergeKey) === identity(item, mergeKey));
  const wanted = modified.map((item) => mergeField(twinIn(last, item), item, twinIn(current, item), field));
  const foreign = listOf(current).filter((item) => (twinIn(modified, item) ?? twinIn(last, item)) === undefined);
  return ordered([...wanted, ...foreign], modified, listOf(current), mergeKey);
}

/** Puts the items that `order` names in its order. Another item goes ahead of those that it was ahead of on the server. */
function ordered(items: unknown[], order: unknown[], server: unknown[], mergeKey: string): unknown[] {
  const rank = (list: unknown[], item: unknown): number =>
    list.findIndex((other) => identity(other, mergeKey) === identity(item, mergeKey));
  const others = items.filter((item) => rank(order, item) < 0);
  const named = items.filter((item) => rank(order, item) >= 0).toSorted((a, b) => rank(order, a) - rank(order, b));
  const result: unknown[] = [];
  for (const item of named) {
    while (others.length > 0 && rank(server, others[0]) < rank(server, item)) result.push(others.shift());
    result.push(item);
  }
  return [...result, ...others];
}

function identity(item: unknown, mergeKey: string): unknown {
  const id = mergeKey ? valueAt(item, mergeKey) : item;
  if (id !== undefined) return id;
  const pairs = [...entriesOf(item)].map(
    ([key, value]) => `${key}:${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  throw new ApiError('InternalError', `map: map[${pairs.join(' ')}] does not contain declared merge key: ${mergeKey}`);
}

const listOf = (value: unknown): unknown[] => (isList(value) ? value : []);

const entriesOf = (value: unknown): Map<string, unknown> =>
  new Map(isRecord(value) ? Object.entries(value).filter(([, item]) => item !== undefined) : []);

/** A null in a patch removes its key. */
const toObject = (entries: Map<string, unknown>): JsonObject =>
  Object.fromEntries([...entries].filter(([, value]) => value !== null));
