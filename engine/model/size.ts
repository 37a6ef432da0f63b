import type { Meter } from '../kernel/meter.ts';
import { InputError } from '../util/input-error.ts';
import { isList, isRecord } from '../util/json.ts';
import { LIMITS } from '../util/limits.ts';
import { ApiError } from './errors.ts';

/** MaxRequestBodyBytes, which also bounds what the copies of a JSON patch may add. */
export const MAX_REQUEST_BYTES = 3 * 1024 * 1024;
/** etcd's --max-request-bytes. */
const MAX_STORED_BYTES = 1.5 * 1024 * 1024;
/** What a value takes in memory beside its JSON. */
const VALUE_SIZE = 48;
/** An ordinary object takes less memory than this, and is not counted. */
const ORDINARY_SIZE = 32 * 1024;

export interface Size {
  /** About the length of its JSON. */
  bytes: number;
  values: number;
  depth: number;
}

/** Stops counting past `mostBytes`, and well past the limit of nesting. */
export function sizeOf(root: unknown, mostBytes: number): Size {
  const size = { bytes: 0, values: 0, depth: 0 };
  const add = (value: unknown, depth: number): void => {
    size.depth = Math.max(size.depth, depth);
    if (size.bytes > mostBytes || size.depth > LIMITS.nesting * 2) return;
    size.values++;
    size.bytes += typeof value === 'string' ? value.length + 3 : 3;
    if (isList(value)) for (const item of value) add(item, depth + 1);
    if (!isRecord(value)) return;
    for (const key in value) {
      if (value[key] === undefined) continue;
      size.bytes += key.length + 3;
      add(value[key], depth + 1);
    }
  };
  add(root, 0);
  return size;
}

export function checkRequestSize(body: unknown): void {
  const { bytes, depth } = sizeOf(body, MAX_REQUEST_BYTES);
  if (bytes > MAX_REQUEST_BYTES) throw tooLarge(`limit is ${MAX_REQUEST_BYTES}`);
  if (depth > LIMITS.nesting)
    throw new ApiError('BadRequest', `the object is nested past the limit of ${LIMITS.nesting} levels`);
}

/** The journal keeps each version of an object, so what a large one takes is never given back. */
export function reserveStorage(object: unknown, meter: Meter): void {
  const { bytes, values } = sizeOf(object, MAX_STORED_BYTES);
  if (bytes > MAX_STORED_BYTES) throw new ApiError('InternalError', 'etcdserver: request is too large');
  if (!meter.hold(Math.max(0, bytes + values * VALUE_SIZE - ORDINARY_SIZE)))
    throw new ApiError('InternalError', 'etcdserver: mvcc: database space exceeded');
}

export const tooLarge = (why: string): ApiError =>
  new ApiError('RequestEntityTooLarge', `Request entity too large: ${why}`);

/** Refuses a value whose text would be too large, before that text is built. */
export function checkPrintable(value: unknown): void {
  const { bytes, values, depth } = sizeOf(value, LIMITS.printed);
  // Each value may be indented.
  checkPrintedLength(bytes + values * depth * 2);
}

export function checkPrintedLength(characters: number): void {
  if (characters > LIMITS.printed) throw new InputError(`the output is past the limit of ${LIMITS.printed} characters`);
}
