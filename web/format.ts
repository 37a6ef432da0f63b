/** A moment of the run as a player shows it: `1:42`, `2:05:00`. */
export function clockTime(milliseconds: number): string {
  const seconds = Math.floor(milliseconds / 1000);
  const two = (part: number): string => String(part).padStart(2, '0');
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return `${hours > 0 ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

/** A length of time: `0.4s`, `42s`, `5m 3s`, `2h 10m`. */
export function span(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (milliseconds < 9950) return `${Math.round(milliseconds / 100) / 10}s`;
  if (seconds < 120) return `${seconds}s`;
  const [large, small, units] =
    seconds < 3600 ? [seconds / 60, seconds % 60, 'ms'] : [seconds / 3600, Math.floor(seconds / 60) % 60, 'hm'];
  return `${Math.floor(large)}${units[0]}${small ? ` ${small}${units[1]}` : ''}`;
}

/** `1,500`. A locale is slow to load and to use, and a small count needs none. */
export const grouped = (count: number, options?: Intl.NumberFormatOptions): string =>
  count < 1000 && Number.isInteger(count) ? String(count) : count.toLocaleString('en', options);

/** `1 pod`, `1,500 pods`. */
export const counted = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
