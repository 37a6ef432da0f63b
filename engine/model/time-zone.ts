import { MINUTE } from '../kernel/task.ts';

export interface TimeZone {
  /** What the zone's clocks show at `time`, as if that were UTC. */
  wallClock(time: number): number;
}

const UTC: TimeZone = { wallClock: (time) => time };
const zones = new Map([
  ['', UTC],
  ['UTC', UTC],
  ['Local', UTC],
]);

/** A zone of the IANA database. The machine's own zone and language play no part. */
export function timeZoneNamed(name: string): TimeZone | undefined {
  const zone = zones.get(name) ?? load(name);
  if (zone) zones.set(name, zone);
  return zone;
}

function load(name: string): TimeZone | undefined {
  // Intl, unlike Go, also takes offsets and names in lower case.
  const format = /^[A-Z][\w+-]*(\/[A-Z][\w+-]*)*$/.test(name) ? offsetFormat(name) : undefined;
  if (!format) return undefined;
  return {
    wallClock(time) {
      const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(time)) ?? [];
      return time + (sign === '-' ? -MINUTE : MINUTE) * (Number(hours) * 60 + Number(minutes));
    },
  };
}

function offsetFormat(timeZone: string): Intl.DateTimeFormat | undefined {
  try {
    return new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  } catch {
    return undefined;
  }
}
