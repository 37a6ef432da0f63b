const MOST_REMEMBERED = 4096;

/** Caches a pure conversion that is slow, and that meets the same few values over and over. */
export function remembering<From, To>(convert: (from: From) => To, most = MOST_REMEMBERED): (from: From) => To {
  const known = new Map<From, To>();
  return (from) => {
    let to = known.get(from);
    if (to !== undefined) return to;
    if (known.size >= most) known.clear();
    known.set(from, (to = convert(from)));
    return to;
  };
}

/** As `remembering`, for scripts and patterns. Their results can be large, so fewer are kept. */
export function rememberingParses<To>(parse: (text: string) => To): (text: string) => To {
  const [short, long] = [remembering(parse, 500), remembering(parse, 2)];
  return (text) => (text.length > 16 * 1024 ? long : short)(text);
}

/** As `remembering`, for the last call alone. */
export function rememberingLast<A, B, To>(convert: (a: A, b: B) => To): (a: A, b: B) => To {
  let last: { a: A; b: B; to: To } | undefined;
  return (a, b) => (last?.b === b && last?.a === a ? last : (last = { a, b, to: convert(a, b) })).to;
}

/** Computes once per object. The pods of a template share their parts, and so share the result. */
export function memoized<From extends object, To>(compute: (from: From) => To): (from: From) => To {
  const results = new WeakMap<From, To>();
  return (from) => {
    const known = results.get(from);
    if (known !== undefined) return known;
    const result = compute(from);
    results.set(from, result);
    return result;
  };
}

export function getOrCreate<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = create()));
  return value;
}
