import type { WorkQueue } from '../../client/work-queue.ts';
import { SECOND } from '../../kernel/task.ts';
import type { Key } from '../../model/meta.ts';

const RESYNC_PERIOD = 30 * SECOND;

/** Old controllers synced everything each 30 s. Only the resyncs that can change something are run. */
export function addAtResync(queue: WorkQueue, key: Key, now: number): void {
  queue.addAfter(key, RESYNC_PERIOD - (now % RESYNC_PERIOD), 'Everything is synced again each 30 s');
}
