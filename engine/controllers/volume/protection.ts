import { WorkQueue } from '../../client/work-queue.ts';
import type { Waiting } from '../../journal/entries.ts';
import type { Task } from '../../kernel/task.ts';
import { ignoring } from '../../model/errors.ts';
import { hasFinalizer, isDeleting, type Key, targetOf, withoutFinalizer } from '../../model/meta.ts';
import type { ApiObject, ObjectOf } from '../../model/types/index.ts';
import { claimKeysOf, usersOf } from '../../model/volumes.ts';
import type { ControllerContext } from '../context.ts';

/** Holds a deleted claim while a pod uses it. */
export function startClaimProtection(context: ControllerContext): void {
  const pods = context.informers.of('Pod');
  const claims = protect(context, 'PersistentVolumeClaim', 'kubernetes.io/pvc-protection', (claim) => {
    const users = usersOf(pods, claim).filter(({ spec }) => spec.nodeName);
    if (users.length === 0) return undefined;
    const names = users.map(({ metadata }) => metadata.name).join(', ');
    return { because: `It stays while a pod uses it: ${names}.`, on: users.map(targetOf) };
  });
  pods.on(({ object, last }) => {
    if (!object) for (const key of claimKeysOf(last)) claims.add(key);
  });
}

/** Holds a deleted volume while a claim is bound to it. */
export function startVolumeProtection(context: ControllerContext): void {
  protect(context, 'PersistentVolume', 'kubernetes.io/pv-protection', ({ spec, status }) => {
    if (status.phase !== 'Bound') return undefined;
    return { because: `It stays while the claim ${spec.claimRef?.name} is bound to it.` };
  });
}

function protect<Kind extends string>(
  context: ControllerContext,
  kind: Kind,
  finalizer: string,
  whyInUse: (object: ObjectOf<Kind>) => Waiting | undefined,
): WorkQueue {
  const objects = context.informers.of(kind);
  const isHeld = (object: ApiObject): boolean => isDeleting(object) && hasFinalizer(object, finalizer);

  function* sync(key: Key): Task<Waiting | void> {
    const object = objects.get(key);
    if (!object || !isHeld(object)) return undefined;
    const waiting = whyInUse(object);
    if (waiting) return waiting;
    const release = (current: ObjectOf<Kind>): ObjectOf<Kind> => withoutFinalizer(current, finalizer);
    yield* ignoring(['NotFound'], context.client.patch(kind, key, release, 'It is deleted, and nothing uses it.'));
  }

  const queue = new WorkQueue(context, { kind, sync, workers: 1 });
  objects.on(({ key, object }) => {
    if (object && isHeld(object)) queue.add(key);
  });
  return queue;
}
