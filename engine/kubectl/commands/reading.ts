// What the commands that only read have in common.
import type { Change } from '../../model/change.ts';
import type { ApiObject } from '../../model/types/index.ts';
import { Signal, type Task } from '../../kernel/task.ts';
import type { Call } from '../command.ts';
import { IGNORE_NOT_FOUND, integer, toggle } from '../flags.ts';
import { covers, queriesOf, type Query } from '../resolve.ts';

export const NO_HEADERS = toggle('no-headers', 'Leave out the headings.');
export const WATCH = toggle('watch w', 'After listing, print each change.');
export const CHUNK_SIZE = integer('chunk-size', 'How many objects to ask for at once. It changes nothing here.', 500);

export function* queriesToRead(call: Call): Task<Query[]> {
  const queries = yield* queriesOf(call, call.args, { bareKind: true });
  if (call.release.has('endpointsDeprecated') && queries.some(({ resource }) => resource.groupKind === 'Endpoints')) {
    call.warn('Warning: v1 Endpoints is deprecated in v1.33+; use discovery.k8s.io/v1 EndpointSlice');
  }
  return queries;
}

export const missingType = (verb: string): string =>
  `You must specify the type of resource to ${verb}. Use "kubectl api-resources" for a complete list of supported resources.`;

export function sayNoneFound(call: Call, queries: readonly Query[]): void {
  if (call.exitCode !== 0 || call.get(IGNORE_NOT_FOUND)) return;
  if (!call.release.has('emptyListNamesNamespace')) return call.warn('No resources found.');
  const isNamespaced = queries.every(({ namespace }) => namespace !== undefined);
  call.warn(`No resources found${isNamespaced ? ` in ${call.namespace} namespace.` : ''}`);
}

/** Shows each change from now on, without end. An object that enters or leaves the selection is added or deleted. */
export function* follow(
  { connection: { server, scope } }: Call,
  query: Query,
  show: (object: ApiObject, type: Change['type']) => void,
): Task {
  const changes: Change[] = [];
  const changed = new Signal();
  server.store.watch(scope, query.resource.groupKind, (change) => {
    changes.push(change);
    changed.notify();
  });
  for (;;) {
    yield* changed.wait();
    for (const { type, object, previous } of changes.splice(0)) {
      const was = previous !== undefined && covers(query, previous);
      if (type !== 'DELETED' && covers(query, object)) show(object, was ? 'MODIFIED' : 'ADDED');
      else if (was) show(type === 'DELETED' ? object : previous, 'DELETED');
    }
  }
}
