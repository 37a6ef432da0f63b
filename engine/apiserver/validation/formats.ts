import { type Format, percent, portName } from '../../model/formats.ts';
import type { IntOrString } from '../../model/types/index.ts';
import type { Field } from './field.ts';

export function checkFormat(field: Field, text: string | undefined, wanted: Format): void {
  if (text !== undefined) for (const fault of wanted(text)) field.invalid(text, fault);
}

export function checkPort(field: Field, port: IntOrString | undefined): void {
  if (typeof port === 'string') checkFormat(field, port, portName);
  else field.between(port, 1, 65_535);
}

/** A count or a percentage. */
export function checkAmount(field: Field, amount: IntOrString | undefined): void {
  if (typeof amount === 'string') checkFormat(field, amount, percent);
  else field.nonNegative(amount);
}

export function checkAtMostAll(field: Field, amount: IntOrString | undefined): void {
  if (typeof amount === 'string' && amount.endsWith('%') && parseInt(amount, 10) > 100)
    field.invalid(amount, 'must not be greater than 100%');
}

/** A count, or a percentage of at most 100. */
export function checkShare(field: Field, amount: IntOrString | undefined): void {
  checkAmount(field, amount);
  checkAtMostAll(field, amount);
}
