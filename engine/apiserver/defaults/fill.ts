import { extended } from '../../util/json.ts';

// When one of these changes nothing, it gives back the same object, so that objects go on sharing their parts.

/** Sets the fields that are absent or the empty string. */
export function fill<T extends object>(object: T, defaults: NoInfer<Partial<T>>): T {
  let filled = object;
  for (const key in defaults) {
    if (defaults[key] === undefined || (object[key] !== undefined && object[key] !== '')) continue;
    if (filled === object) filled = extended(object, {});
    filled[key] = defaults[key];
  }
  return filled;
}

/** Passes each of these fields, if present, through its function. */
export function refine<T extends object>(
  object: T,
  changes: NoInfer<{ [Key in keyof T]?: (value: NonNullable<T[Key]>) => T[Key] }>,
): T {
  let refined = object;
  for (const key in changes) {
    const value = object[key];
    const next = value === undefined || value === null ? value : changes[key]?.(value);
    if (next === value || next === undefined) continue;
    if (refined === object) refined = extended(object, {});
    refined[key] = next;
  }
  return refined;
}

export const each =
  <T>(change: (item: T) => T) =>
  (list: T[]): T[] => {
    const next = list.map(change);
    return next.every((item, i) => item === list[i]) ? list : next;
  };
