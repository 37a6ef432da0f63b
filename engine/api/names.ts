import type { Stream } from '../kernel/random.ts';
import type { Release } from '../releases.ts';

/** The random end of a generated name. */
export const nameSuffix = (stream: Stream, release: Release): string =>
  stream.text(
    5,
    release.has('consonantSuffixes') ? 'bcdfghjklmnpqrstvwxz2456789' : 'abcdefghijklmnopqrstuvwxyz0123456789',
  );

const UUID = 'xxxxxxxx-xxxx-4xxx-axxx-xxxxxxxxxxxx';

export function newUid(stream: Stream): string {
  const codes: number[] = [];
  for (let i = 0; i < UUID.length; i++)
    codes.push(UUID[i] === 'x' ? '0123456789abcdef'.charCodeAt(stream.below(16)) : UUID.charCodeAt(i));
  return String.fromCharCode(...codes);
}
