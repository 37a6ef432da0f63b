// What the `rollout` commands share.
import type { Task } from '../kernel/task.ts';
import { groupOf, withGroup } from '../model/group-kind.ts';
import { isKind } from '../model/meta.ts';
import type { ApiObject } from '../model/types/index.ts';
import type { Call, Command } from './command.ts';
import { Failure } from './errors.ts';
import { FILE_FLAGS, FILENAME, type Flag, SELECTOR } from './flags.ts';
import { fetchAll, queriesOf } from './resolve.ts';
import { UNMODELLED } from './writing.ts';

export const rolloutCommand = (summary: string, flags: Flag[]): Command => ({
  summary,
  usage: '(TYPE NAME | TYPE/NAME)',
  flags: [...FILE_FLAGS, SELECTOR, ...flags],
  unmodelled: UNMODELLED,
  takes: 'any',
});

export function* rolloutTargets(call: Call): Task<ApiObject[]> {
  if (call.args.length === 0 && !call.given(FILENAME)) throw new Failure('required resource not specified');
  return yield* fetchAll(call, yield* queriesOf(call, call.args, { bareKind: true }));
}

export const isRolledOut = (object: ApiObject) =>
  isKind(object, 'Deployment') || isKind(object, 'DaemonSet') || isKind(object, 'StatefulSet');

/** Such as `ReplicaSet.apps`. */
export const kindWithGroup = ({ apiVersion, kind }: ApiObject): string => withGroup(kind, groupOf(apiVersion));
