import { compareText, isList, isRecord, valueAt } from '../../util/json.ts';
import { checkPrintable } from '../size.ts';
import { fail, type Filter, type Part, parseTemplate, type Slice, type Step } from './parse.ts';

/** Unions, ranges and `..` multiply what a path finds. */
const MOST_VALUES = 1_000_000;
const MOST_VALUES_PER_ITEM = 100;

/** A template in kubectl's dialect of JSONPath. Parsing and evaluating throw a `JsonPathError`. */
export class JsonPath {
  private readonly parts: Part[];
  /** How many more values the running `find` may go through. */
  private left = 0;

  constructor(
    template: string,
    private readonly allowMissingKeys = true,
  ) {
    this.parts = parseTemplate(template);
  }

  /** One path, with or without its braces and its first dot, as columns, `--sort-by` and `wait` take it. */
  static relaxed(path: string): JsonPath {
    const [, braced, bare] = /^\{\.?([^{}]+)\}$|^\.?([^{}]+)$/.exec(path) ?? [];
    const inner = braced ?? bare;
    if (inner === undefined) {
      fail("unexpected path string, expected a 'name1.name2' or '.name1.name2' or '{name1.name2}' or '{.name1.name2}'");
    }
    return new JsonPath(`{.${inner}}`);
  }

  /** The values that each part of the template finds, in order. */
  find(data: unknown): unknown[][] {
    const items = valueAt(data, 'items');
    this.left = MOST_VALUES + (isList(items) ? items.length * MOST_VALUES_PER_ITEM : 0);
    const found = this.run(this.parts, data);
    checkPrintable(found);
    return found;
  }

  private run(parts: Part[], data: unknown): unknown[][] {
    const results: unknown[][][] = [];
    for (let at = 0; at < parts.length; at++) {
      const part = parts[at] ?? '';
      this.counted([part]);
      if (typeof part === 'string') results.push([[part]]);
      else if (keyword(part) === 'range') {
        const body = rangeBody(parts.slice(at + 1));
        for (const item of this.follow(part.slice(1), [data])) results.push(this.run(body, item));
        at += body.length + 1;
      } else results.push([this.follow(part, [data])]);
    }
    return results.flat();
  }

  private follow(path: Step[], start: unknown[]): unknown[] {
    return path.reduce((values, step) => this.counted(this.take(step, values)), start);
  }

  private counted(values: unknown[]): unknown[] {
    this.left -= values.length;
    return this.left < 0 ? fail(`the path is past the limit of ${MOST_VALUES} values`) : values;
  }

  private take(step: Step, values: unknown[]): unknown[] {
    switch (step.type) {
      case 'field': {
        const { name } = step;
        const present = values.map((value) => valueAt(value, name)).filter((value) => value !== undefined);
        if (!this.allowMissingKeys && values.length > 0 && present.length === 0) fail(`${name} is not found`);
        return present;
      }
      case 'constant':
        return values.map(() => step.value);
      case 'wildcard':
        return values.flatMap((value) => this.counted(children(value)));
      case 'recursive':
        return values.flatMap((value) => this.counted(descendants(value)));
      case 'union':
        return step.paths.flatMap((path) => this.follow(path, values));
      case 'slice':
        return values.flatMap((value) => this.counted(slice(value, step)));
      case 'filter':
        return values.flatMap((value) =>
          isList(value)
            ? value.filter((item) => this.passes(item, step))
            : fail(`${goType(value)} is not array or slice and cannot be filtered`),
        );
      default:
        return fail(step.name === 'end' ? 'not in range, nothing to end' : `unrecognized identifier ${step.name}`);
    }
  }

  private passes(item: unknown, { left, comparison }: Filter): boolean {
    const lefts = this.follow(left, [item]);
    if (!comparison || lefts.length === 0) return lefts.length > 0;
    const rights = this.follow(comparison.right, [item]);
    if (lefts.length > 1 || rights.length > 1) fail('can only compare one element at a time');
    return rights.length > 0 && compare(lefts[0], comparison.operator, rights[0]);
  }
}

function keyword(part: Part): string | undefined {
  const first = typeof part === 'string' ? undefined : part[0];
  return first?.type === 'identifier' ? first.name : undefined;
}

/** Up to the matching `{end}`, which may be left out. */
function rangeBody(parts: Part[]): Part[] {
  let depth = 1;
  for (const [index, part] of parts.entries()) {
    if (keyword(part) === 'range') depth++;
    if (keyword(part) === 'end' && --depth === 0) return parts.slice(0, index);
  }
  return parts;
}

function children(value: unknown): unknown[] {
  if (!isRecord(value)) return isList(value) ? value : [];
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  return keys.toSorted(compareText).map((key) => value[key]);
}

function descendants(value: unknown): unknown[] {
  const inner = children(value);
  return inner.length > 0 ? [value, ...inner.flatMap(descendants)] : [];
}

function slice(value: unknown, { start = 0, end, stride = 1, single }: Slice): unknown[] {
  if (value === null) return [];
  if (!isList(value)) return fail(`${goType(value)} is not array or slice`);
  const { length } = value;
  const from = start < 0 ? start + length : start;
  const to = single ? from + 1 : end === undefined ? length : end < 0 ? end + length : end;
  if (from === to) return [];
  if (from < 0 || from >= length) fail(`array index out of bounds: index ${from}, length ${length}`);
  if (to < 0 || to > length) fail(`array index out of bounds: index ${to - 1}, length ${length}`);
  if (from > to) fail(`starting index ${from} is greater than ending index ${to}`);
  if (stride <= 0) fail('step must be > 0');
  return value.slice(from, to).filter((_, index) => index % stride === 0);
}

/** Whether each operator holds when the left side is less than, equal to and greater than the right. */
const OPERATORS = new Map([
  ['<', [true, false, false]],
  ['<=', [true, true, false]],
  ['==', [false, true, false]],
  ['!=', [true, false, true]],
  ['>=', [false, true, true]],
  ['>', [false, false, true]],
]);

function compare(left: unknown, operator: string, right: unknown): boolean {
  const outcomes = OPERATORS.get(operator) ?? fail(`unrecognized filter operator ${operator}`);
  if (typeof left === 'object' || typeof right === 'object') fail('invalid type for comparison');
  if (typeof left !== typeof right) fail('incompatible types for comparison');
  const order =
    typeof left === 'string' && typeof right === 'string'
      ? compareText(left, right)
      : Math.sign(Number(left) - Number(right));
  return outcomes[order + 1] ?? false;
}

function goType(value: unknown): string {
  if (typeof value === 'number') return 'int64';
  if (typeof value === 'boolean') return 'bool';
  return typeof value === 'string' ? 'string' : 'map[string]interface {}';
}
