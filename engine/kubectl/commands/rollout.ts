import { groupKindOf } from '../../model/group-kind.ts';
import { isKind } from '../../model/meta.ts';
import { timestamp } from '../../model/time.ts';
import type { ApiObject } from '../../model/types/index.ts';
import { withValueAt } from '../../util/json.ts';
import type { Call, Command } from '../command.ts';
import { Failure, UsageError } from '../errors.ts';
import { OUTPUT } from '../flags.ts';
import { isRolledOut, rolloutCommand, rolloutTargets } from '../rollouts.ts';
import { withSpec } from '../workloads.ts';
import { changeAndReport } from '../writing.ts';
import { history, undo } from './rollout-history.ts';
import { status } from './rollout-status.ts';

const RESTARTED_AT = 'kubectl.kubernetes.io/restartedAt';

const pauseCommand = (summary: string, paused: boolean): Command => ({
  ...rolloutCommand(summary, [OUTPUT]),
  *run(call) {
    yield* call.each(yield* rolloutTargets(call), function* (object) {
      if (!isKind(object, 'Deployment'))
        throw refusal(call, object, `${paused ? 'pausing' : 'resuming'} is not supported`);
      if ((object.spec.paused ?? false) === paused)
        throw refusal(call, object, paused ? 'is already paused' : 'is not paused');
      const operation = paused ? 'paused' : 'resumed';
      yield* changeAndReport(call, object, operation, (now) => withSpec(now, { paused: paused || undefined }));
    });
  },
});

const restart: Command = {
  ...rolloutCommand('Replace all the pods of a workload, as its update strategy says.', [OUTPUT]),
  *run(call) {
    if (!call.release.has('rolloutRestart')) throw new UsageError('unknown command "restart"');
    yield* call.each(yield* rolloutTargets(call), function* (object) {
      if (!isRolledOut(object)) throw refusal(call, object, 'restarting is not supported');
      if (isKind(object, 'Deployment') && object.spec.paused)
        throw refusal(call, object, "can't restart paused deployment (run rollout resume first)");
      const now = timestamp(call.now);
      if (object.spec.template.metadata?.annotations?.[RESTARTED_AT] === now) {
        throw new Failure(
          `failed to create patch for ${object.metadata.name}: if restart has already been triggered within the past second, please wait before attempting to trigger another`,
        );
      }
      const path = ['template', 'metadata', 'annotations', RESTARTED_AT];
      yield* changeAndReport(call, object, 'restarted', (old) => ({ ...old, spec: withValueAt(old.spec, path, now) }));
    });
  },
};

export const rollout: Command = {
  summary: 'Follow and steer the rollout of a Deployment, DaemonSet or StatefulSet.',
  subcommands: {
    history,
    pause: pauseCommand('Stop a Deployment from rolling out changes.', true),
    restart,
    resume: pauseCommand('Let a paused Deployment roll out again.', false),
    status,
    undo,
  },
};

const refusal = ({ discovery }: Call, object: ApiObject, problem: string): Failure =>
  new Failure(`${discovery.qualified(groupKindOf(object))} "${object.metadata.name}" ${problem}`);
