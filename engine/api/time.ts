import type { Timestamp } from './types/index.ts';

let latest = { second: NaN, text: '' };

/** The API keeps whole seconds only, which shifts every deadline that is computed from a timestamp. */
export function timestamp(time: number): Timestamp {
  const second = Math.floor(time / 1000);
  if (second !== latest.second) latest = { second, text: `${new Date(second * 1000).toISOString().slice(0, -5)}Z` };
  return latest.text;
}

/** Milliseconds since 1970. An absent timestamp is 0, so it sorts first. */
export const timeOf = (stamp: Timestamp | null | undefined): number => (stamp ? Date.parse(stamp) : 0);
