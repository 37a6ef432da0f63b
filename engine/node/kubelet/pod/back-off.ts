import type { Flags } from '../../../config/flags.ts';
import type { Release } from '../../../config/releases.ts';
import { MINUTE, SECOND } from '../../../kernel/task.ts';

/** The first delay and the longest. */
export type BackOffLimits = readonly [initial: number, max: number];

export const IMAGE_BACK_OFF: BackOffLimits = [10 * SECOND, 5 * MINUTE];
const RESET_AFTER = 10 * MINUTE;

export function restartBackOff(release: Release, flags: Flags['kubelet']): BackOffLimits {
  const [initial, max] = release.has('fasterRestartBackOff') ? [SECOND, MINUTE] : [10 * SECOND, 5 * MINUTE];
  return [initial, release.has('restartBackOffLimit') ? flags['crashLoopBackOff.maxContainerRestartPeriod'] : max];
}

/** The delays between a pod's restarts and pulls. Each doubles, and starts over after ten quiet minutes. */
export class BackOff {
  private readonly entries = new Map<string, { delay: number; updatedAt: number }>();

  /** How long to wait after a failure at that time. */
  delay(key: string, failedAt: number): number {
    const entry = this.entries.get(key);
    return entry && failedAt - entry.updatedAt <= RESET_AFTER ? entry.delay : 0;
  }

  /** When the latest step's delay is over, counted from that step. */
  until(key: string): number {
    const entry = this.entries.get(key);
    return entry ? entry.updatedAt + entry.delay : 0;
  }

  step(key: string, failedAt: number, now: number, [initial, max]: BackOffLimits): void {
    this.entries.set(key, { delay: Math.min(max, 2 * this.delay(key, failedAt) || initial), updatedAt: now });
  }
}
