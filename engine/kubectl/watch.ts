import { ignoring } from '../model/errors.ts';
import { groupKindOf } from '../model/group-kind.ts';
import { type Key, keyOf, targetOf } from '../model/meta.ts';
import { addressOf } from '../model/request.ts';
import type { ApiObject, ObjectOf } from '../model/types/index.ts';
import { SECOND, Signal, sleep, type Task } from '../kernel/task.ts';
import type { Call } from './command.ts';
import { Failure } from './errors.ts';

/**
 * Shows `isDone` an object's present version and each later one, or undefined while there is none.
 * Gives false if `deadline` comes first.
 */
export function* watchUntil<Kind extends string>(
  call: Call,
  { kind, key }: { kind: Kind; key: Key },
  deadline: number,
  isDone: (object: ObjectOf<Kind> | undefined) => boolean,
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
export const isGone =
  ({ metadata }: ApiObject) =>
  (current: ApiObject | undefined): boolean =>
    current?.metadata.uid !== metadata.uid;

/** For a `--timeout` whose zero means for ever. */
export const deadlineAfter = ({ now }: Call, timeout: number): number => (timeout > 0 ? now + timeout : Infinity);

/** One object's turn in `kubectl wait`, or in the wait after a deletion. */
export function* awaitObject(
  call: Call,
  object: ApiObject,
  deadline: number,
  isDone: (current: ApiObject | undefined) => boolean,
): Task<boolean> {
  yield* lookUp(call, object);
  return yield* watchUntil(call, targetOf(object), deadline, isDone);
}

/** Takes the time of the request with which kubectl looks at an object that it waits for. */
export const lookUp = (call: Call, object: ApiObject): Task<unknown> =>
  ignoring(['NotFound'], call.throttled.get(groupKindOf(object), keyOf(object)));

export const timedOut = (call: Call, object: ApiObject): Failure =>
  new Failure(`timed out waiting for the condition on ${call.pathOf(object)}`);

/** Where kubectl looks once a second, it sees a change only at the next look. */
export const untilNextPoll = ({ now }: Call, start: number): Task => sleep(SECOND - ((now - start) % SECOND));
