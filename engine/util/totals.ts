/** Changes an item's total. One that comes to nothing is dropped. */
export function addTo<Item>(totals: Map<Item, number>, item: Item, amount: number): void {
  const total = (totals.get(item) ?? 0) + amount;
  if (total === 0) totals.delete(item);
  else totals.set(item, total);
}
