import { SECOND } from '../../kernel/task.ts';
import type { Schedule } from '../../model/cron.ts';
import { timeOf } from '../../model/time.ts';
import type { CronJob } from '../../model/types/index.ts';

export const MAX_MISSED_STARTS = 100;

export interface Unmet {
  /** The most recent start that is due and has no Job yet. Earlier ones are dropped. */
  latest?: number;
  count: number;
}

/** The starts since the last one that ran, leaving out those that are past the starting deadline. */
export function unmetStarts(cronJob: CronJob, schedule: Schedule, now: number): Unmet {
  const { startingDeadlineSeconds = Infinity } = cronJob.spec;
  return startsBetween(schedule, Math.max(lastStart(cronJob), now - startingDeadlineSeconds * SECOND), now);
}

/** An `@every` schedule counts from its last start, so this is not always `schedule.next(now)`. */
export function nextStart(cronJob: CronJob, schedule: Schedule, now: number): number {
  return schedule.next(startsBetween(schedule, lastStart(cronJob), now).latest ?? lastStart(cronJob));
}

const lastStart = ({ metadata, status }: CronJob): number =>
  timeOf(status.lastScheduleTime ?? metadata.creationTimestamp);

/** Past the limit the count is not exact: a long gap is jumped over rather than walked. */
function startsBetween(schedule: Schedule, after: number, now: number): Unmet {
  let latest: number | undefined;
  let count = 0;
  for (let time = schedule.next(after); time <= now; time = schedule.next(time)) {
    latest = time;
    if (++count !== MAX_MISSED_STARTS + 1) continue;
    const interval = schedule.next(time) - time;
    let jump = Math.floor((now - time) / interval) - 1;
    while (jump > 0 && schedule.next(time + jump * interval) > now) jump = Math.floor(jump / 2);
    if (jump > 0) time += jump * interval;
  }
  return { latest, count };
}
