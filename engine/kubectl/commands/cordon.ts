import type { Task } from '../../kernel/task.ts';
import { groupKindOf } from '../../model/group-kind.ts';
import type { ApiObject } from '../../model/types/index.ts';
import { valueAt } from '../../util/json.ts';
import type { Call, Command } from '../command.ts';
import { Failure, UsageError } from '../errors.ts';
import { SELECTOR } from '../flags.ts';
import { resolve } from '../resolve.ts';
import { withSpec } from '../workloads.ts';
import { changeAndReport, DRY_RUN, report } from '../writing.ts';

const cordonCommand = (summary: string, cordoned: boolean): Command => ({
  summary,
  usage: 'NODE',
  flags: [DRY_RUN, SELECTOR],
  takes: 'Node',
  *run(call) {
    yield* cordonNodes(call, cordoned);
  },
});

export const cordon = cordonCommand('Keep new pods off a node.', true);
export const uncordon = cordonCommand('Let new pods onto a node again.', false);

/** Gives the nodes that the command names. */
export function* cordonNodes(call: Call, cordoned: boolean): Task<ApiObject[]> {
  const { args, line } = call;
  if (args.length === 0 && !call.given(SELECTOR))
    throw new UsageError(`USAGE: ${line.path.replace('kubectl ', '')} NODE [flags]`);
  if (args.length > 0 && call.get(SELECTOR))
    throw new UsageError('error: cannot specify both a node name and a --selector option');
  const nodes = yield* resolve(call, args[0]?.includes('/') ? args : ['nodes', ...args]);
  const operation = cordoned ? 'cordoned' : 'uncordoned';
  const unschedulable = cordoned || undefined;
  for (const node of nodes) {
    if (groupKindOf(node) !== 'Node') throw new Failure(`expected resource of type node, got "${node.kind}"`);
    if (Boolean(valueAt(node.spec, 'unschedulable')) === cordoned) report(call, node, `already ${operation}`);
    else yield* changeAndReport(call, node, operation, (now) => withSpec(now, { unschedulable }));
  }
  return nodes;
}
