import { backOff } from '../../client/rate-limit.ts';
import type { Release } from '../../config/releases.ts';
import { MINUTE, SECOND } from '../../kernel/task.ts';
import { conditionOf } from '../../model/meta.ts';
import { timeOf } from '../../model/time.ts';
import type { Pod } from '../../model/types/index.ts';
import { sidecarStatuses } from '../shared/deletion-order.ts';

/** The pods that have failed since the last success. It lives in the controller's memory only. */
export interface BackoffRecord {
  failures: number;
  lastFailure: number;
}

export const NO_BACKOFF: BackoffRecord = { failures: 0, lastFailure: 0 };

export function updateBackoffRecord(
  record: BackoffRecord,
  succeeded: readonly Pod[],
  failed: readonly Pod[],
): BackoffRecord {
  const lastSuccess = latest(succeeded.map(finishedAt));
  const times = failed.map(finishedAt).filter((time) => time > lastSuccess);
  const earlier = succeeded.length > 0 ? NO_BACKOFF : record;
  return times.length > 0 ? { failures: earlier.failures + times.length, lastFailure: latest(times) } : earlier;
}

/** 10 s after one failure, doubling with each further one. */
export const delayAfter = (failures: number, release: Release): number =>
  failures > 0 ? backOff(10 * SECOND, failures - 1, (release.has('jobLongerBackoff') ? 10 : 6) * MINUTE) : 0;

/** The best evidence that the pod has of when it ended. */
export function finishedAt(pod: Pod): number {
  const { metadata, status } = pod;
  const ends = [...(status.containerStatuses ?? []), ...(sidecarStatuses(pod) ?? [])].map(({ state }) =>
    timeOf(state.terminated?.finishedAt),
  );
  if (ends.length > 0 && ends.every(Boolean)) return latest(ends);
  const ready = conditionOf(status, 'Ready');
  if (ready?.status === 'False') return timeOf(ready.lastTransitionTime);
  const { creationTimestamp, deletionTimestamp, deletionGracePeriodSeconds = 0 } = metadata;
  return deletionTimestamp
    ? timeOf(deletionTimestamp) - deletionGracePeriodSeconds * SECOND
    : timeOf(creationTimestamp);
}

const latest = (times: number[]): number => times.reduce((a, b) => Math.max(a, b), 0);
