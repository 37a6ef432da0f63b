import type { Stream } from '../kernel/random.ts';
import type { Release } from '../releases.ts';

/** The random end of a generated name. */
export const nameSuffix = (stream: Stream, release: Release): string =>
  stream.text(
    5,
    release.has('consonantSuffixes') ? 'bcdfghjklmnpqrstvwxz2456789' : 'abcdefghijklmnopqrstuvwxyz0123456789',
  );

/** A version 4 UUID. */
export function newUid(stream: Stream): string {
  const hex = (digits: number): string => stream.text(digits, '0123456789abcdef');
  return [hex(8), hex(4), `4${hex(3)}`, stream.text(1, '89ab') + hex(3), hex(12)].join('-');
}
