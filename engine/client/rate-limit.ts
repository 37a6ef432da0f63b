/** client-go's token bucket, kept as the time at which it will be full again so that it needs no ticking. */
export class TokenBucket {
  private fullAt = -Infinity;

  constructor(
    /** Milliseconds per token. */
    private readonly interval: number,
    private readonly burst: number,
  ) {}

  /** Takes a token, and gives the milliseconds until it may be used. */
  reserve(now: number): number {
    const delay = this.delay(now);
    this.fullAt = Math.max(this.fullAt, now) + this.interval;
    return delay;
  }

  /** Takes a token only if one is there now. */
  tryTake(now: number): boolean {
    return this.delay(now) === 0 && this.reserve(now) === 0;
  }

  /** Milliseconds until a token is there. */
  delay(now: number): number {
    return Math.max(0, this.fullAt - (this.burst - 1) * this.interval - now);
  }
}

/** `first` doubled `times` times, up to `most`. */
export function backOff(first: number, times: number, most: number): number {
  return Math.min(most, first * (1 << Math.min(times, 30)));
}
