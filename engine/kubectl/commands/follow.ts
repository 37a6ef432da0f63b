import type { Change } from '../../api/store.ts';
import type { ApiObject } from '../../api/types/index.ts';
import { Signal, type Task } from '../../kernel/task.ts';
import type { Call } from '../command.ts';
import { covers, type Query } from '../resolve.ts';

/** Shows each change from now on, without end. An object that enters or leaves the selection is added or deleted. */
export function* follow(
  { connection: { server, scope } }: Call,
  query: Query,
  show: (object: ApiObject, type: Change['type']) => void,
): Task {
  const changes: Change[] = [];
  const changed = new Signal();
  server.store.watch(scope, query.resource.kind, (change) => {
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
