import { MINUTE, SECOND } from '../../kernel/task.ts';

const INITIAL = 10 * SECOND;
const MAXIMUM = 5 * MINUTE;

/** The delays between a pod's restarts and pulls. Each doubles, and starts over after ten quiet minutes. */
export class BackOff {
  private readonly entries = new Map<string, { delay: number; updatedAt: number }>();

  /** How long to wait after a failure at that time. */
  delay(key: string, failedAt: number): number {
    const entry = this.entries.get(key);
    return entry && failedAt - entry.updatedAt <= 2 * MAXIMUM ? entry.delay : 0;
  }

  /** When the latest step's delay is over, counted from that step. */
  until(key: string): number {
    const entry = this.entries.get(key);
    return entry ? entry.updatedAt + entry.delay : 0;
  }

  step(key: string, failedAt: number, now: number): void {
    this.entries.set(key, { delay: Math.min(MAXIMUM, 2 * this.delay(key, failedAt)) || INITIAL, updatedAt: now });
  }
}
