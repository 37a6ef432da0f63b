// What the commands that only read have in common.
import { Signal, type Task } from '../../kernel/task.ts';
import type { WatchEvent } from '../../model/request.ts';
import type { Call } from '../command.ts';
import { IGNORE_NOT_FOUND, integer, toggle } from '../flags.ts';
import { queriesOf, type Query, watchQuery } from '../resolve.ts';

export const NO_HEADERS = toggle('no-headers', 'Leave out the headings.');
export const WATCH = toggle('watch w', 'After listing, print each change.');
export const CHUNK_SIZE = integer('chunk-size', 'How many objects to ask for at once. It changes nothing here.', 500);

export const queriesToRead = (call: Call): Task<Query[]> => queriesOf(call, call.args, { bareKind: true });

export const missingType = (verb: string): string =>
  `You must specify the type of resource to ${verb}. Use "kubectl api-resources" for a complete list of supported resources.`;

export function sayNoneFound(call: Call, queries: readonly Query[]): void {
  if (call.exitCode !== 0 || call.get(IGNORE_NOT_FOUND)) return;
  if (!call.release.has('emptyListNamesNamespace')) return call.warn('No resources found.');
  const isNamespaced = queries.every(({ namespace }) => namespace !== undefined);
  call.warn(`No resources found${isNamespaced ? ` in ${call.namespace} namespace.` : ''}`);
}

/** Shows each change from now on, without end. */
export function* follow(call: Call, query: Query, show: (event: WatchEvent) => void, asTable = false): Task {
  const events: WatchEvent[] = [];
  const changed = new Signal();
  watchQuery(
    call,
    query,
    (event) => {
      events.push(event);
      changed.notify();
    },
    asTable,
  );
  for (;;) {
    yield* changed.wait();
    events.splice(0).forEach(show);
  }
}
