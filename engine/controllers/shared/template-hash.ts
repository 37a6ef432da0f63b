import { withSortedKeys } from '../../api/json.ts';
import type { PodTemplate } from '../../api/types/index.ts';
import { hashText } from '../../kernel/random.ts';

/** What SafeEncodeString makes of the digits 0 to 9, so that a name cannot spell a word. */
const SAFE_DIGITS = '456789bcdf';
const ADLER_MODULUS = 65521;

// Upstream hashes a Go dump of the template, so its numbers differ from these. Its Adler-32 collisions do not.
const serialize = (template: PodTemplate): string => JSON.stringify(withSortedKeys(template));

export const fnvHash = (template: PodTemplate, collisionCount?: number): string =>
  String(hashText(serialize(template) + (collisionCount ?? '')));

/** Two plain sums, which cannot tell `121` from `202` wherever those stand in the text. */
export function adlerHash(template: PodTemplate): string {
  const text = serialize(template);
  let [sum, sumOfSums] = [1, 0];
  for (let i = 0; i < text.length; i++) {
    sum = (sum + text.charCodeAt(i)) % ADLER_MODULUS;
    sumOfSums = (sumOfSums + sum) % ADLER_MODULUS;
  }
  return String(sumOfSums * 0x10000 + sum);
}

export const safeEncode = (decimal: string): string =>
  decimal.replace(/\d/g, (digit) => SAFE_DIGITS.charAt(Number(digit)));
