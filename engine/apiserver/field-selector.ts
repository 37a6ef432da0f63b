import { ApiError } from '../model/errors.ts';
import type { ApiObject } from '../model/types/index.ts';
import { goValue, valueAt } from '../util/json.ts';
import type { Kind, SelectableField } from './kinds/kind.ts';

/** Reads `status.phase!=Running,spec.nodeName=node-1`. */
export function parseFieldSelector(text: string, { selectable = [] }: Kind): (object: ApiObject) => boolean {
  const fields = ['metadata.name', 'metadata.namespace', ...selectable].map((field) =>
    typeof field === 'string' ? atPath(field) : field,
  );
  const tests = text
    .split(',')
    .filter(Boolean)
    .map((term) => {
      const [, name, operator, wanted] = /^(.*?)(!=|==?)(.*)$/.exec(term) ?? [];
      if (name === undefined)
        throw new ApiError('BadRequest', `invalid selector: '${text}'; can't understand '${term}'`);
      const field = fields.find((other) => other.name === name);
      if (!field) throw new ApiError('BadRequest', `field label not supported: ${name}`);
      return (object: ApiObject): boolean => (goValue(field.read(object) ?? '') === wanted) === (operator !== '!=');
    });
  return (object) => tests.every((test) => test(object));
}

function atPath(name: string): SelectableField<ApiObject> {
  const path = name.split('.');
  return { name, read: (object) => valueAt(object, ...path) };
}
