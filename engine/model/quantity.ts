import { remembering } from '../util/memoize.ts';
import type { IntOrString, Quantity } from './types/index.ts';

const DECIMAL = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const BINARY = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const QUANTITY = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+))(?:[eE]([+-]?\d{1,3})|([KMGTPE]i)|([numkMGTPE]?))$/;

/** A quantity such as `250m` or `1Gi` in thousandths, rounded up. NaN if it is not one. */
export const milli = remembering((quantity: Quantity | undefined): number => {
  const [, digits, exponent, binary, decimal = ''] = QUANTITY.exec(quantity ?? '0') ?? [];
  if (binary) return Math.ceil(Number(`${digits}e3`) * Number(1n << BigInt(10 * BINARY.indexOf(binary))));
  return Math.ceil(Number(`${digits}e${exponent ? Number(exponent) + 3 : (DECIMAL.indexOf(decimal) - 2) * 3}`));
});

/** The shortest exact spelling of an amount in thousandths, with `Ki`, `Mi`… if `binary`. */
export function formatQuantity(thousandths: number, binary = false): Quantity {
  if (thousandths % 1000 !== 0) return `${thousandths}m`;
  const [base, suffixes] = binary && Math.abs(thousandths) >= 1_024_000 ? [1024, BINARY] : [1000, DECIMAL.slice(3)];
  let amount = thousandths / 1000;
  let index = 0;
  for (; amount !== 0 && amount % base === 0 && index < suffixes.length - 1; index++) amount /= base;
  return `${amount}${suffixes[index]}`;
}

/** A count, or a percentage of `total`. */
export function scaled(value: IntOrString | undefined, total: number, round: (exact: number) => number): number {
  return typeof value === 'string' ? round((parseInt(value, 10) * total) / 100) : (value ?? 0);
}
