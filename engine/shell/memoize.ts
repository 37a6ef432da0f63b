import { remembering } from '../util/memoize.ts';

const CAPACITY = 500;

/** Many pods run the same script. Scripts and patterns can be large, so fewer are kept than of other conversions. */
export const memoize = <Result>(compute: (text: string) => Result): ((text: string) => Result) =>
  remembering(compute, CAPACITY);
