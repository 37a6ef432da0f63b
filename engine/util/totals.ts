/** Changes an item's total. One that comes to nothing is dropped. */
export function addTo<Item>(totals: Map<Item, number>, item: Item, amount: number): void {
  const total = (totals.get(item) ?? 0) + amount;
  if (total === 0) totals.delete(item);
  else totals.set(item, total);
}

export function countEach<Item>(items: Iterable<Item>): Map<Item, number> {
  const totals = new Map<Item, number>();
  for (const item of items) addTo(totals, item, 1);
  return totals;
}
