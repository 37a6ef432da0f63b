import { formatDuration } from '../../kernel/duration.ts';
import { HOUR, MINUTE, SECOND } from '../../kernel/task.ts';

const CLOCK_TIME = /^(?:(\d+):(?=[0-5]\d:))?(\d+):([0-5]\d(?:\.\d+)?)$/;

/** The page writes times as a clock does, so it takes them too: `1:30` becomes `1m30s`. Other text stays as it is. */
export function asDuration(typed: string): string {
  const [, hours = 0, minutes, seconds] = CLOCK_TIME.exec(typed.trim()) ?? [];
  if (minutes === undefined) return typed.trim();
  return formatDuration(Math.round(Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND));
}
