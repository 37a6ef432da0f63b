const CAPACITY = 500;

/** Remembers the results of a pure function, since many pods run the same script. */
export function memoize<Result>(compute: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    const known = results.get(text);
    if (known !== undefined) return known;
    if (results.size >= CAPACITY) results.clear();
    const result = compute(text);
    results.set(text, result);
    return result;
  };
}
