import { distance } from 'fastest-levenshtein';

/** ` Did you mean "replicas"?`, or nothing if no name is near. */
export function didYouMean(given: string, names: Iterable<string>): string {
  const far = (name: string): number => distance(given.slice(0, 100).toLowerCase(), name.toLowerCase());
  const [nearest] = [...names].toSorted((a, b) => far(a) - far(b));
  return nearest !== undefined && far(nearest) <= Math.max(2, given.length / 3) ? ` Did you mean "${nearest}"?` : '';
}
