// The schemas of the values that the parts of the format share.
import * as z from 'zod/mini';
import { formatDuration, parseDuration } from '../kernel/duration.ts';
import { isRecord } from '../util/json.ts';
import { LIMITS } from '../util/limits.ts';
import { memoized } from '../util/memoize.ts';

/** Milliseconds in a duration that the format has accepted. */
export const milliseconds = (duration: string): number =>
  duration === 'never' ? Infinity : (parseDuration(duration) ?? NaN);

const isScalar = (value: unknown): boolean =>
  typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);

export const text = z.pipe(z.custom<string | number | boolean>(isScalar, 'must be text'), z.transform(String));
export const textThat = (holds: (value: string) => boolean, demand: string) =>
  text.check(z.refine(holds, { error: ({ input }) => `must be ${demand}, not "${String(input)}"`, abort: true }));
export const whole = (least: number, most: number) =>
  z.custom<number>(
    (value) => typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most,
    `must be a whole number from ${least} to ${most}`,
  );
export const oneOrMore = <Value extends z.ZodMiniType>(value: Value) =>
  z.union([value, z.array(value).check(z.minLength(1, 'must not be empty'))]);
export const flag = z.boolean('must be true or false');

/**
 * Making a schema is slow, and most scenarios have few of the keys. The pipe keeps zod from making it just to see whether
 * an absent key has a default.
 */
export const onDemand = <Schema extends z.ZodMiniType>(make: () => Schema) => z.pipe(anything, z.lazy(make));
const anything = z.any();

const orAbsent = memoized((schema: z.ZodMiniType) => z.optional(schema));

export function optional<Shape extends Record<string, z.ZodMiniType>>(
  shape: Shape,
): { [Key in keyof Shape]: z.ZodMiniOptional<Shape[Key]> };
export function optional(shape: Record<string, z.ZodMiniType>): object {
  return Object.fromEntries(Object.entries(shape).map(([key, schema]) => [key, orAbsent(schema)]));
}

export const fields = <Shape extends Record<string, z.ZodMiniType>>(shape: Shape) => z.strictObject(optional(shape));

/** By way of a Map, so that a key such as `__proto__` stays a key. */
export function dictionary<Value>(value: z.ZodMiniType<Value>, key: z.ZodMiniType<string> = z.string()) {
  const entries = z.transform((given): unknown => (isRecord(given) ? new Map(Object.entries(given)) : given));
  return z.pipe(
    z.pipe(entries, z.map(key, value, 'must be a mapping')),
    z.transform((map) => Object.fromEntries(map)),
  );
}

export const DURATION = 'a duration with its unit, such as 500ms, 90s or 1m30s';
export const duration = textThat((value) => (parseDuration(value) ?? -1) >= 0, DURATION).check(
  z.refine(
    (value) => milliseconds(value) <= LIMITS.runLength,
    `is past the limit of ${formatDuration(LIMITS.runLength)}`,
  ),
);

/** In a scenario's YAML and on a command line, a number under most keys arrives as text. */
export const digits = (least: number, most: number) =>
  z.pipe(
    z.transform((given): unknown => (typeof given === 'string' && /^\d+$/.test(given) ? Number(given) : given)),
    whole(least, most),
  );

export const listOf = <Value extends z.ZodMiniType>(value: Value) => z.array(value, 'must be a list');
