import { ApiError } from '../../model/errors.ts';
import { groupOf, withGroup } from '../../model/group-kind.ts';
import type { ApiObject } from '../../model/types/index.ts';
import { isEqual } from '../../util/json.ts';

/** Runs checks from an object's root, and refuses the object with all that they found. */
export function validated<Result>(object: ApiObject, check: (root: Field) => Result): Result {
  const found: string[] = [];
  const result = check(new Field(found, ''));
  if (found.length === 0) return result;
  const { kind, apiVersion, metadata } = object;
  const causes = [...new Set(found)];
  const message = `${withGroup(kind, groupOf(apiVersion))} "${metadata.name}" is invalid: ${listed(causes)}`;
  throw new ApiError('Invalid', message, { kind, name: metadata.name, causes });
}

/** As Go prints several errors as one. */
export const listed = (faults: string[]): string => (faults.length > 1 ? `[${faults.join(', ')}]` : faults.join(''));

/** A place in an object, at which faults are reported in the API server's words. */
export class Field {
  constructor(
    private readonly faults: string[],
    private readonly from: Field | string,
    private readonly steps: readonly (string | number)[] = [],
  ) {}

  /** Put together only when asked for, as most places have no fault. */
  get path(): string {
    let path = typeof this.from === 'string' ? this.from : this.from.path;
    for (const step of this.steps) path += typeof step === 'number' ? `[${step}]` : path ? `.${step}` : step;
    return path;
  }

  at(...steps: (string | number)[]): Field {
    return new Field(this.faults, this, steps);
  }

  /** Another place in the same object, by its whole path. */
  root(path: string): Field {
    return new Field(this.faults, path);
  }

  key(key: string): Field {
    return new Field(this.faults, `${this.path}[${key}]`);
  }

  each<T>(name: string, list: readonly T[] | undefined, check: (field: Field, item: T) => void): void {
    list?.forEach((item, i) => check(this.at(name, i), item));
  }

  /** Whether these checks find nothing. */
  passes(checks: () => void): boolean {
    const known = this.faults.length;
    checks();
    return this.faults.length === known;
  }

  report(fault: string, detail?: string): void {
    this.faults.push(`${this.path}: ${fault}${detail ? `: ${detail}` : ''}`);
  }

  required(detail?: string): void {
    this.report('Required value', detail);
  }

  forbidden(detail: string): void {
    this.report('Forbidden', detail);
  }

  invalid(value: unknown, detail: string): void {
    this.report(`Invalid value: ${JSON.stringify(value ?? null)}`, detail);
  }

  oneOf(value: string | undefined, supported: readonly string[]): void {
    if (value === undefined || supported.includes(value)) return;
    this.report(`Unsupported value: "${value}"`, `supported values: "${supported.join('", "')}"`);
  }

  /** Notes the value in `seen`. */
  unique(value: string, seen: Set<string>): void {
    if (seen.has(value)) this.report(`Duplicate value: "${value}"`);
    seen.add(value);
  }

  atMostBytes(bytes: number, most: number): void {
    if (bytes > most) this.report('Too long', `may not be more than ${most} bytes`);
  }

  nonNegative(value: number | undefined): void {
    if (value !== undefined && value < 0) this.invalid(value, 'must be greater than or equal to 0');
  }

  positive(value: number | undefined): void {
    if (value !== undefined && value <= 0) this.invalid(value, 'must be greater than zero');
  }

  between(value: number | undefined, least: number, most: number): void {
    if (value !== undefined && (value < least || value > most))
      this.invalid(value, `must be between ${least} and ${most}, inclusive`);
  }

  immutable(value: unknown, old: unknown): void {
    if (!isEqual(value, old)) this.invalid(value, 'field is immutable');
  }
}
