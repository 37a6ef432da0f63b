const MOST_REMEMBERED = 4096;

/** Caches a pure conversion that is slow, and that meets the same few values over and over. */
export function remembering<From, To>(convert: (from: From) => To): (from: From) => To {
  const known = new Map<From, To>();
  return (from) => {
    let to = known.get(from);
    if (to !== undefined) return to;
    if (known.size >= MOST_REMEMBERED) known.clear();
    known.set(from, (to = convert(from)));
    return to;
  };
}
