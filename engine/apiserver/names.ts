import type { Release } from '../config/releases.ts';
import type { Stream } from '../kernel/random.ts';

/** The random end of a generated name. */
export const nameSuffix = (stream: Stream, release: Release): string =>
  stream.text(
    5,
    release.has('consonantSuffixes') ? 'bcdfghjklmnpqrstvwxz2456789' : 'abcdefghijklmnopqrstuvwxyz0123456789',
  );

const UUID = 'xxxxxxxx-xxxx-4xxx-axxx-xxxxxxxxxxxx';
/** As character codes, which is faster, since there is a UID for every event. */
const TEMPLATE = Array.from(UUID, (character) => character.charCodeAt(0));
const PLACES = TEMPLATE.map((_, i) => i).filter((i) => UUID[i] === 'x');
const DIGITS = Array.from('0123456789abcdef', (digit) => digit.charCodeAt(0));

export function newUid(stream: Stream): string {
  const codes = TEMPLATE.slice();
  for (let i = 0; i < PLACES.length; i++) codes[PLACES[i] ?? 0] = DIGITS[stream.below(16)] ?? 0;
  return String.fromCharCode.apply(undefined, codes);
}
