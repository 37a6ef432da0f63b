import type { Labels, LabelSelector, Requirement } from '../model/types/index.ts';
import { getOrCreate } from '../util/memoize.ts';

/** What all the selectors match, with as much as possible in `matchLabels`, which indexes can use. */
export function allOf(selectors: readonly (LabelSelector | undefined)[]): LabelSelector | undefined {
  const labels = new Map<string, string>();
  const matchExpressions: Requirement[] = [];
  for (const selector of selectors) {
    if (!selector) return undefined;
    const pairs = Object.entries(selector.matchLabels ?? {}).map(([key, value]): Requirement => ({
      key,
      operator: 'In',
      values: [value],
    }));
    for (const requirement of [...pairs, ...(selector.matchExpressions ?? [])]) {
      const { key, operator, values: [value, other] = [] } = requirement;
      if (operator === 'In' && value !== undefined && other === undefined && (labels.get(key) ?? value) === value)
        labels.set(key, value);
      else matchExpressions.push(requirement);
    }
  }
  return { matchLabels: Object.fromEntries(labels), matchExpressions };
}

export const isEmpty = (selector: LabelSelector | undefined): boolean =>
  !selector?.matchExpressions?.length && Object.keys(selector?.matchLabels ?? {}).length === 0;

/** Finds the few items whose selectors may match a pod's labels, without trying them all. */
export class SelectorIndex<Item> {
  /** By the key and value of a selector's last label, which tends to be its rarest. */
  private readonly filed = new Map<string, Map<string, Set<Item>>>();
  private readonly unfiled = new Set<Item>();

  add(selector: LabelSelector | undefined, item: Item): void {
    const label = lastLabel(selector);
    if (!label) return void this.unfiled.add(item);
    const [key, value] = label;
    const values = getOrCreate(this.filed, key, () => new Map<string, Set<Item>>());
    getOrCreate(values, value, () => new Set<Item>()).add(item);
  }

  delete(selector: LabelSelector | undefined, item: Item): void {
    const label = lastLabel(selector);
    if (!label) return void this.unfiled.delete(item);
    const [key, value] = label;
    const items = this.filed.get(key)?.get(value);
    if (items?.delete(item) && items.size === 0) this.filed.get(key)?.delete(value);
  }

  candidates(labels: Labels | undefined): Item[] {
    const found = [...this.unfiled];
    for (const key in labels) for (const item of this.filed.get(key)?.get(labels[key] ?? '') ?? []) found.push(item);
    return found;
  }
}

const lastLabel = (selector: LabelSelector | undefined): [string, string] | undefined =>
  Object.entries(selector?.matchLabels ?? {}).at(-1);
