import { ApiError } from '../model/errors.ts';
import { valueAt } from '../util/json.ts';
import type { ApiObject, LabelSelector, Requirement } from '../model/types/index.ts';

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

const INVOLVED = ['kind', 'namespace', 'name', 'uid', 'apiVersion', 'resourceVersion', 'fieldPath'];

/** The fields that the server can select by, beside name and namespace. */
const SELECTABLE = new Map([
  [
    'Pod',
    'spec.nodeName spec.restartPolicy spec.schedulerName spec.serviceAccountName spec.hostNetwork status.phase status.podIP status.nominatedNodeName',
  ],
  ['Event', `reason reportingComponent source type ${INVOLVED.map((field) => `involvedObject.${field}`).join(' ')}`],
  ['Secret', 'type'],
  ['Namespace', 'status.phase'],
  ['Service', 'spec.clusterIP spec.type'],
  ['ReplicaSet', 'status.replicas'],
  ['ReplicationController', 'status.replicas'],
  ['Job', 'status.successful'],
  ['Node', 'spec.unschedulable'],
]);

const FIELD_PATHS = new Map([
  ['source', 'source.component'],
  ['status.successful', 'status.succeeded'],
]);

const ZERO_VALUES = new Map([
  ['spec.hostNetwork', 'false'],
  ['spec.unschedulable', 'false'],
  ['status.successful', '0'],
]);

/** Reads `status.phase!=Running,spec.nodeName=node-1`. */
export function parseFieldSelector(text: string, kind: string): (object: ApiObject) => boolean {
  const selectable = ['metadata.name', 'metadata.namespace', ...(SELECTABLE.get(kind)?.split(' ') ?? [])];
  const tests = text
    .split(',')
    .filter(Boolean)
    .map((term) => {
      const [, field, operator, wanted] = /^(.*?)(!=|==?)(.*)$/.exec(term) ?? [];
      if (field === undefined)
        throw new ApiError('BadRequest', `invalid selector: '${text}'; can't understand '${term}'`);
      if (!selectable.includes(field)) throw new ApiError('BadRequest', `field label not supported: ${field}`);
      const path = (FIELD_PATHS.get(field) ?? field).split('.');
      return (object: ApiObject): boolean => {
        const value = valueAt(object, ...path) ?? ZERO_VALUES.get(field) ?? '';
        return ((typeof value === 'string' ? value : JSON.stringify(value)) === wanted) === (operator !== '!=');
      };
    });
  return (object) => tests.every((test) => test(object));
}
