/** A prime, so that every stride visits every stratum. */
const STRATA = 11;

/** Randomness keyed by seed, purpose and object, so that an unrelated step does not reshuffle a run. */
export class Random {
  private readonly seed: number;
  /** How often each key was used. Keys share slots so that memory stays bounded; a clash only shifts a sequence. */
  private readonly uses = new Map<number, number>();

  constructor(
    private readonly seedNumber: number,
    private readonly slots = 1 << 16,
  ) {
    this.seed = hashText(String(seedNumber));
  }

  /** The same purpose and key always give the same sequence. */
  stream(purpose: string, key = ''): Stream {
    return new Stream(hashText(key, hashText(purpose, this.seed)));
  }

  /**
   * Like `below`, for what holds for a whole run, such as the phase of a loop. Seed 1 gives 0, and seeds that follow one
   * another take each stratum of the range in turn, so that a sweep of a few seeds misses no part of it.
   */
  stratified(bound: number, purpose: string, key = ''): number {
    return this.inStratum(bound, 1 + (hashText(key, hashText(purpose)) % (STRATA - 1)), purpose, key);
  }

  /** Like `stratified`, but in rising order: the lowest seeds, which people use most, differ least from seed 1. */
  rising(bound: number, purpose: string): number {
    return this.inStratum(bound, 1, purpose, '');
  }

  private inStratum(bound: number, stride: number, purpose: string, key: string): number {
    if (this.seedNumber === 1) return 0;
    const stratum = (((this.seedNumber % STRATA) + STRATA - 1) * stride) % STRATA;
    return Math.floor((stratum * bound + this.stream(purpose, key).below(bound)) / STRATA);
  }

  /** Like `stream`, but each call with the same purpose and key gives a new sequence. `skipped` are never given. */
  fresh(purpose: string, key = '', skipped = 0): Stream {
    const state = hashText(key, hashText(purpose, this.seed));
    const slot = (scramble(state) >>> 0) % this.slots;
    const uses = (this.uses.get(slot) ?? 0) + skipped;
    this.uses.set(slot, uses + 1);
    return new Stream(state ^ scramble(uses), scramble(key.length + uses + hashText(key)) | 1);
  }
}

export class Stream {
  constructor(
    private state: number,
    private readonly stride = 0x9e3779b9,
  ) {}

  /** An integer from 0 up to, but without, `bound` (at most 2³²). */
  below(bound: number): number {
    this.state = (this.state + this.stride) | 0;
    const bits = scramble(this.state);
    // Most draws are the hex digits of UIDs and container IDs, which need no division.
    if (bound === 16) return bits & 15;
    const value = bits >>> 0;
    // Unsigned on both sides, or the remainder is taken in floating point.
    return value < bound ? value : bound >= 1 ? value % (bound >>> 0) : 0;
  }

  /** An integer from `least` to `most`, both included. */
  between(least: number, most: number): number {
    return least + this.below(most - least + 1);
  }

  within(span: readonly [least: number, most: number]): number {
    return this.between(span[0], span[1]);
  }

  text(length: number, alphabet: string): string {
    const codes: number[] = [];
    for (let i = 0; i < length; i++) codes.push(alphabet.charCodeAt(this.below(alphabet.length)));
    return String.fromCharCode.apply(undefined, codes);
  }
}

/** 32-bit FNV-1a over UTF-16 code units. Pass an earlier hash to continue it. */
export function hashText(text: string, hash = 0x811c9dc5): number {
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

/** MurmurHash3's finalizer: every input bit affects every output bit. Signed, as that needs no boxing. */
function scramble(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return value ^ (value >>> 16);
}
