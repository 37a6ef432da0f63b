import { hashText } from '../../kernel/random.ts';
import type { ControllerRevision, PodTemplate } from '../../model/types/index.ts';
import { withSortedKeys } from '../../util/json.ts';
import { memoized } from '../../util/memoize.ts';
import { goDump } from './go-dump.ts';

/** What SafeEncodeString makes of the digits 0 to 9, so that a name cannot spell a word. */
const SAFE_DIGITS = '456789bcdf';
const ADLER_MODULUS = 65521;

/** ComputeHash, of Deployments and DaemonSets. A collision count is appended as eight bytes, the lowest first. */
export function fnvHash(template: PodTemplate, collisionCount?: number): string {
  const bytes = collisionCount === undefined ? [] : [0, 8, 16, 24].map((shift) => (collisionCount >>> shift) & 0xff);
  return String(hashText(goDump(template) + String.fromCharCode(...bytes, ...bytes.map(() => 0))));
}

/** HashControllerRevision, of StatefulSets: FNV-1, not 1a, of the revision's JSON. */
export function revisionHash(data: ControllerRevision['data'], collisionCount = 0): string {
  const text = `${JSON.stringify(withSortedKeys(data))}${collisionCount}`;
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash, 0x01000193) ^ text.charCodeAt(i);
  return String(hash >>> 0);
}

/** Adler-32, of old releases. It collides easily: `121` and `202` give the same hash anywhere in the text. */
export const adlerHash = memoized((template: PodTemplate): string => {
  const text = goDump(template);
  let [sum, sumOfSums] = [1, 0];
  for (let i = 0; i < text.length; i++) {
    sum = (sum + text.charCodeAt(i)) % ADLER_MODULUS;
    sumOfSums = (sumOfSums + sum) % ADLER_MODULUS;
  }
  return String(sumOfSums * 0x10000 + sum);
});

export const safeEncode = (decimal: string): string =>
  decimal.replace(/\d/g, (digit) => SAFE_DIGITS.charAt(Number(digit)));
