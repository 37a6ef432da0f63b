import { InputError } from '../../engine/dashboard/index.ts';

let names: unknown;

/** Stands in for `engine/config/real-names.ts`. The engine is synchronous, and a worker may wait for a request. */
export function readRealNames(): unknown {
  if (names) return names;
  const request = new XMLHttpRequest();
  request.open('GET', new URL('../../engine/config/real-names.generated.json', import.meta.url), false);
  try {
    request.send();
    return (names = JSON.parse(request.responseText));
  } catch {
    throw new InputError(
      'The list of feature gates and flags could not be loaded. Check the connection, and try again.',
    );
  }
}
