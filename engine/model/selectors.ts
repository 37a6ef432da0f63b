import { ApiError } from './errors.ts';
import type { LabelSelector, Requirement } from './types/index.ts';

const LABEL_TERM = /^(!?)\s*(\w[\w./-]*)\s*(?:(==?|!=|>|<)\s*([\w.-]*)|\s(in|notin)\s*\(([\w\s.,-]*)\))?$/;

const OPERATORS = new Map<string, Requirement['operator']>([
  ['!=', 'NotIn'],
  ['notin', 'NotIn'],
  ['>', 'Gt'],
  ['<', 'Lt'],
]);

/** Reads `app=web,tier in (a,b),!canary`. */
export function parseLabelSelector(text: string): LabelSelector {
  const labels = new Map<string, string>();
  const matchExpressions: Requirement[] = [];
  for (const term of text.trim() ? text.split(/,(?![^(]*\))/) : []) {
    const [, not, key, sign, value = '', setOperator, set] = LABEL_TERM.exec(term.trim()) ?? [];
    const operator = sign ?? setOperator;
    if (!key || (not && operator)) throw new ApiError('BadRequest', `unable to parse requirement: "${term}"`);
    const values = set?.split(',').map((member) => member.trim()) ?? [value];
    if (!operator) matchExpressions.push({ key, operator: not ? 'DoesNotExist' : 'Exists' });
    else if (operator.startsWith('=') && !labels.has(key)) labels.set(key, value);
    else matchExpressions.push({ key, operator: OPERATORS.get(operator) ?? 'In', values });
  }
  return {
    ...(labels.size > 0 && { matchLabels: Object.fromEntries(labels) }),
    ...(matchExpressions.length > 0 && { matchExpressions }),
  };
}
