import { ignoring } from '../../model/errors.ts';
import { hasFinalizer, isDeleting, type Key, targetOf, withoutFinalizer } from '../../model/meta.ts';
import type { ApiObject, ObjectOf } from '../../model/types/index.ts';
import { claimKeysOf, usersOf } from '../../model/volumes.ts';
import type { Manager } from '../../client/api.ts';
import { WorkQueue } from '../../client/work-queue.ts';
import type { Waiting } from '../../journal/entries.ts';
import type { Task } from '../../kernel/task.ts';

/** Holds a deleted claim while a pod uses it, and a deleted volume while a claim is bound to it. */
export function startStorageProtection(manager: Manager): void {
  const pods = manager.informers.of('Pod');
  const claims = protect(manager, 'PersistentVolumeClaim', 'pvc-protection', (claim) => {
    const users = usersOf(pods, claim).filter(({ spec }) => spec.nodeName);
    return users.length > 0
      ? {
          because: `It stays while a pod uses it: ${users.map(({ metadata }) => metadata.name).join(', ')}.`,
          on: users.map(targetOf),
        }
      : undefined;
  });
  protect(manager, 'PersistentVolume', 'pv-protection', ({ spec, status }) =>
    status.phase === 'Bound'
      ? { because: `It stays while the claim ${spec.claimRef?.name} is bound to it.` }
      : undefined,
  );
  pods.on(({ object, last }) => {
    if (!object) for (const key of claimKeysOf(last)) claims.add(key);
  });
}

function protect<Kind extends string>(
  manager: Manager,
  kind: Kind,
  name: string,
  whyInUse: (object: ObjectOf<Kind>) => Waiting | undefined,
): WorkQueue {
  const actor = `${name}-controller`;
  const finalizer = `kubernetes.io/${name}`;
  const client = manager.api.client(actor);
  const objects = manager.informers.of(kind);
  const isHeld = (object: ApiObject): boolean => isDeleting(object) && hasFinalizer(object, finalizer);

  function* sync(key: Key): Task<Waiting | void> {
    const object = objects.get(key);
    if (!object || !isHeld(object)) return undefined;
    const waiting = whyInUse(object);
    if (!waiting)
      yield* ignoring(
        ['NotFound'],
        client.patch(
          kind,
          key,
          (current) => withoutFinalizer(current, finalizer),
          'It is deleted, and nothing uses it.',
        ),
      );
    return waiting;
  }

  const queue = new WorkQueue(manager, { actor, kind, sync, workers: 1 });
  objects.on(({ key, object }) => {
    if (object && isHeld(object)) queue.add(key);
  });
  return queue;
}
