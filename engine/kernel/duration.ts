import { HOUR, MINUTE, SECOND } from './task.ts';

const UNITS = new Map([
  ['ns', 1e-6],
  ['us', 1e-3],
  ['µs', 1e-3],
  ['ms', 1],
  ['s', SECOND],
  ['m', MINUTE],
  ['h', HOUR],
]);

/** Milliseconds in a Go duration such as `1m30s`, or undefined if the text is not one. */
export function parseDuration(text: string): number | undefined {
  const digits = text.replace(/^[+-]/, '');
  if (digits === '0') return 0;
  let total = 0;
  let read = 0;
  for (const [part, amount, unit = ''] of digits.matchAll(/(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|ms|s|m|h)/gy)) {
    total += Number(amount) * (UNITS.get(unit) ?? 0);
    read += part.length;
  }
  if (read === 0 || read < digits.length) return undefined;
  return Math.round(text.startsWith('-') ? -total : total);
}

/** As Go prints a duration: `500ms`, `1m0s`, `1h2m3.5s`. */
export function formatDuration(milliseconds: number): string {
  if (milliseconds < 0) return `-${formatDuration(-milliseconds)}`;
  if (milliseconds > 0 && milliseconds < SECOND) return `${milliseconds}ms`;
  const hours = milliseconds >= HOUR ? `${Math.floor(milliseconds / HOUR)}h` : '';
  const minutes = milliseconds >= MINUTE ? `${Math.floor((milliseconds % HOUR) / MINUTE)}m` : '';
  return `${hours}${minutes}${(milliseconds % MINUTE) / SECOND}s`;
}
