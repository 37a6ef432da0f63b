import { SECOND, Signal, sleep, type Task } from '../kernel/task.ts';
import { ignoring } from '../model/errors.ts';
import { groupKindOf } from '../model/group-kind.ts';
import { type Key, keyOf, targetOf } from '../model/meta.ts';
import { addressOf } from '../model/request.ts';
import type { ApiObject, ObjectOf } from '../model/types/index.ts';
import type { Call } from './command.ts';
import { Failure } from './errors.ts';

/** Is given undefined while the object does not exist. */
type IsDone<T = ApiObject> = (current: T | undefined) => boolean;

/** Calls `isDone` with an object's current version and each later one. Gives false if `deadline` comes first. */
export function* watchUntil<Kind extends string>(
  call: Call,
  { kind, key }: { kind: Kind; key: Key },
  deadline: number,
  isDone: IsDone<ObjectOf<Kind>>,
): Task<boolean> {
  const { api } = call.connection;
  const scope = call.connection.scope.child();
  const versions = [api.read(kind).get(key)];
  const changed = new Signal();
  const onChange = (): void => {
    versions.push(api.read(kind).get(key));
    changed.notify();
  };
  const resource = call.discovery.byKind(kind);
  if (resource) api.watch({ ...addressOf(resource), key, options: {} }, onChange, scope);
  try {
    while (!versions.splice(0).some(isDone)) if (!(yield* changed.wait(Math.max(0, deadline - call.now)))) return false;
    return true;
  } finally {
    scope.close();
  }
}

/** A newer object of the same name does not count. */
export function isGone({ metadata }: ApiObject): IsDone {
  return (current) => current?.metadata.uid !== metadata.uid;
}

/** For a `--timeout` whose zero means for ever. */
export const deadlineAfter = ({ now }: Call, timeout: number): number => (timeout > 0 ? now + timeout : Infinity);

/** Gets the object and then watches it, as `kubectl wait` and `kubectl delete` do for each of theirs. */
export function* awaitObject(call: Call, object: ApiObject, deadline: number, isDone: IsDone): Task<boolean> {
  yield* lookUp(call, object);
  return yield* watchUntil(call, targetOf(object), deadline, isDone);
}

/** The GET that kubectl sends while it waits for an object. Only the time that it takes matters here. */
export const lookUp = (call: Call, object: ApiObject): Task<unknown> =>
  ignoring(['NotFound'], call.throttled.get(groupKindOf(object), keyOf(object)));

export const timedOut = (call: Call, object: ApiObject): Failure =>
  new Failure(`timed out waiting for the condition on ${call.pathOf(object)}`);

/** Where kubectl polls once a second, it sees a change only at the next poll. */
export const untilNextPoll = ({ now }: Call, start: number): Task => sleep(SECOND - ((now - start) % SECOND));
