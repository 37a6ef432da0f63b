import { badRequest } from '../model/errors.ts';
import { matches } from '../model/labels.ts';
import { keyOf } from '../model/meta.ts';
import type { WatchRequest } from '../model/request.ts';
import { parseLabelSelector } from '../model/selectors.ts';
import type { ApiObject, LabelSelector } from '../model/types/index.ts';
import { goValue, valueAt } from '../util/json.ts';
import type { Kind, SelectableField } from './kinds/kind.ts';

/** Which objects of its kind a list or a watch covers. */
interface Selection {
  labels: LabelSelector;
  covers: (object: ApiObject) => boolean;
}

export function selectionOf({ namespace, key, options }: WatchRequest, rules: Kind): Selection {
  const { labelSelector = {}, fieldSelector = '' } = options;
  const labels = typeof labelSelector === 'string' ? parseLabelSelector(labelSelector) : labelSelector;
  const hasFields = parseFieldSelector(fieldSelector, rules);
  const isInPlace = (object: ApiObject): boolean =>
    key ? keyOf(object) === key : namespace === undefined || object.metadata.namespace === namespace;
  return {
    labels,
    covers: (object) => isInPlace(object) && matches(labels, object.metadata.labels) && hasFields(object),
  };
}

/** Reads `status.phase!=Running,spec.nodeName=node-1`. */
function parseFieldSelector(text: string, { selectable = [] }: Kind): (object: ApiObject) => boolean {
  const fields = ['metadata.name', 'metadata.namespace', ...selectable].map((field) =>
    typeof field === 'string' ? atPath(field) : field,
  );
  const tests = text
    .split(',')
    .filter(Boolean)
    .map((term) => {
      const [, name, operator, wanted] = /^(.*?)(!=|==?)(.*)$/.exec(term) ?? [];
      if (name === undefined) throw badRequest(`invalid selector: '${text}'; can't understand '${term}'`);
      const field = fields.find((other) => other.name === name);
      if (!field) throw badRequest(`field label not supported: ${name}`);
      return (object: ApiObject): boolean => (goValue(field.read(object) ?? '') === wanted) === (operator !== '!=');
    });
  return (object) => tests.every((test) => test(object));
}

function atPath(name: string): SelectableField<ApiObject> {
  const path = name.split('.');
  return { name, read: (object) => valueAt(object, ...path) };
}
