import { remembering } from '../util/memoize.ts';

const CAPACITY = 500;
const LONGEST = 16 * 1024;

/** Many pods run the same script. Scripts and patterns can be large, so fewer are kept than of other conversions. */
export function memoize<Result>(compute: (text: string) => Result): (text: string) => Result {
  const [short, long] = [remembering(compute, CAPACITY), remembering(compute, 2)];
  return (text) => (text.length > LONGEST ? long : short)(text);
}
