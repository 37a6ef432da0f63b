import { parseDuration } from '../kernel/duration.ts';
import { HOUR, MINUTE, SECOND } from '../kernel/task.ts';
import { type TimeZone, timeZoneNamed } from './time-zone.ts';

export interface Schedule {
  /** The first start after `time`. Infinity if there is none within five years, as for 30 February. */
  next(time: number): number;
}

/** Reads the dialect of robfig/cron that a CronJob takes, or gives that library's error. The default zone is UTC. */
export function parseSchedule(text: string, timeZone = 'UTC'): Schedule | string {
  if (text === '') return 'empty spec string';
  const [prefix = '', zoneName = timeZone] = /^(?:CRON_)?TZ=(\S*) +/.exec(text) ?? [];
  const zone = timeZoneNamed(zoneName);
  if (!zone) return `provided bad location ${zoneName}: unknown time zone ${zoneName}`;
  const spec = text.slice(prefix.length);
  if (spec.startsWith('@every ')) return parseInterval(spec);
  if (spec.startsWith('@') && !DESCRIPTORS.has(spec)) return `unrecognized descriptor: ${spec}`;

  const words = (DESCRIPTORS.get(spec) ?? spec).match(/\S+/g) ?? [];
  const fields: Field[] = [];
  if (words.length !== BOUNDS.length) return `expected exactly 5 fields, found ${words.length}: [${words.join(' ')}]`;
  for (const [i, bounds] of BOUNDS.entries()) {
    const field = parseField(words[i] ?? '', bounds);
    if (typeof field === 'string') return field;
    fields.push(field);
  }
  // Each sync asks several times, and mostly between the same two starts.
  let [asked, start] = [0, 0];
  return {
    next(time) {
      if (time < asked || time >= start || start === Infinity) start = nextMatch(fields, zone, (asked = time));
      return start;
    },
  };
}

const DAY = 24 * HOUR;
const HORIZON = 5 * 366 * DAY;

const DESCRIPTORS = new Map([
  ['@yearly', '0 0 1 1 *'],
  ['@annually', '0 0 1 1 *'],
  ['@monthly', '0 0 1 * *'],
  ['@weekly', '0 0 * * 0'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@hourly', '0 * * * *'],
]);

interface Bounds {
  min: number;
  max: number;
  names?: string[];
}

const BOUNDS: Bounds[] = [
  { min: 0, max: 59 },
  { min: 0, max: 23 },
  { min: 1, max: 31 },
  { min: 1, max: 12, names: 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ') },
  { min: 0, max: 6, names: 'sun mon tue wed thu fri sat'.split(' ') },
];

interface Field {
  values: Set<number>;
  /** Written as `*` or `?`, without a step. */
  star: boolean;
}

function parseInterval(spec: string): Schedule | string {
  const text = spec.slice('@every '.length);
  const duration = parseDuration(text);
  if (duration === undefined) return `failed to parse duration ${spec}: time: invalid duration "${text}"`;
  const interval = Math.max(SECOND, duration - (duration % SECOND));
  return { next: (time) => time - (time % SECOND) + interval };
}

function parseField(text: string, bounds: Bounds): Field | string {
  const field: Field = { values: new Set(), star: false };
  for (const part of text.split(',').filter(Boolean)) {
    const range = parseRange(part, bounds);
    if (typeof range === 'string') return range;
    for (let value = range.start; value <= range.end; value += range.step) field.values.add(value);
    field.star ||= range.star;
  }
  return field;
}

function parseRange(
  text: string,
  bounds: Bounds,
): { start: number; end: number; step: number; star: boolean } | string {
  const { min, max } = bounds;
  const [span = '', stride, ...slashes] = text.split('/');
  const [low = '', high, ...hyphens] = span.split('-');
  const star = low === '*' || low === '?';
  const start = star ? min : parseNumber(low, bounds);
  if (typeof start === 'string') return start;
  if (!star && hyphens.length > 0) return `too many hyphens: ${text}`;
  const openEnd = stride === undefined ? start : max;
  const end = star ? max : high === undefined ? openEnd : parseNumber(high, bounds);
  if (typeof end === 'string') return end;
  if (slashes.length > 0) return `too many slashes: ${text}`;
  const step = stride === undefined ? 1 : parseNumber(stride);
  if (typeof step === 'string') return step;
  if (start < min) return `beginning of range (${start}) below minimum (${min}): ${text}`;
  if (end > max) return `end of range (${end}) above maximum (${max}): ${text}`;
  if (start > end) return `beginning of range (${start}) beyond end of range (${end}): ${text}`;
  if (step === 0) return `step of range should be a positive number: ${text}`;
  return { start, end, step, star: star && step === 1 };
}

function parseNumber(text: string, bounds?: Bounds): number | string {
  if (bounds?.names?.includes(text.toLowerCase())) return bounds.min + bounds.names.indexOf(text.toLowerCase());
  if (!/^[+-]?\d+$/.test(text))
    return `failed to parse int from ${text}: strconv.Atoi: parsing "${text}": invalid syntax`;
  return Number(text) < 0 ? `negative number (${Number(text)}) not allowed: ${text}` : Number(text);
}

/** Walks real time, so an hour that the clocks skip has no start, and one that they repeat has two. */
function nextMatch([minute, hour, day, month, weekday]: Field[], zone: TimeZone, after: number): number {
  for (let time = after - (after % MINUTE) + MINUTE; time < after + HORIZON;) {
    const local = zone.wallClock(time);
    const date = new Date(local);
    const onDay = day?.values.has(date.getUTCDate());
    const onWeekday = weekday?.values.has(date.getUTCDay());
    const dayMatches = day?.star || weekday?.star ? onDay && onWeekday : onDay || onWeekday;
    const toNextHour = HOUR - (local % HOUR);
    // The jump stops an hour before midnight, because this day may have only 23.
    if (!dayMatches || !month?.values.has(date.getUTCMonth() + 1))
      time += Math.max(toNextHour, DAY - (local % DAY) - HOUR);
    else if (!hour?.values.has(date.getUTCHours())) time += toNextHour;
    else if (!minute?.values.has(date.getUTCMinutes())) time += MINUTE;
    else return time;
  }
  return Infinity;
}
