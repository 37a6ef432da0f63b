import { SECOND, type Task } from '../../../kernel/task.ts';
import type { Handler } from '../../../model/types/index.ts';
import type { Process } from '../../runtime/process.ts';
import { canFollow, capture, dial, execError, unknownPort } from '../handlers.ts';
import { containerReference, formatPod } from '../references.ts';
import type { PodWorker } from './worker.ts';

/** Gives the hook's error, if it fails. */
export function* runHook(
  worker: PodWorker,
  process: Process,
  kind: 'PostStart' | 'PreStop',
  hook: Handler,
): Task<string | undefined> {
  const { events, release } = worker.kubelet;
  const error = yield* perform(worker, process, hook);
  if (!error) return undefined;
  const handler = hook.exec
    ? `Exec lifecycle hook ([${hook.exec.command?.join(' ')}])`
    : `HTTP lifecycle hook (${hook.httpGet?.path})`;
  const detail = `${handler} for Container "${process.spec.name}" in Pod "${formatPod(worker.pod)}" failed - error: ${error}`;
  const message = release.has('terseHookEvents') ? `${kind}Hook failed` : detail;
  events.warning(containerReference(worker.pod, process.spec), `Failed${kind}Hook`, message);
  return detail;
}

function* perform(worker: PodWorker, process: Process, hook: Handler): Task<string | undefined> {
  if (hook.sleep) {
    // The kubelet itself sleeps, so it goes on to the end even if the container exits.
    yield hook.sleep.seconds * SECOND;
    return undefined;
  }
  yield worker.kubelet.jitter.within(worker.kubelet.latencies.hookStart);
  if (hook.tcpSocket) return 'cannot run handler: invalid handler';
  const port = unknownPort(process.spec, hook);
  if (port) return `couldn't find port: ${port}`;
  if (!hook.exec) return process.health().healthy ? undefined : dial(worker.kubelet, worker, process, hook);
  const { command = [] } = hook.exec;
  const error = execError(worker.sandbox.runtime, process, command);
  if (error) return `rpc error: code = Unknown desc = ${error}`;
  const seconds = sureSleepOf(command);
  const instead = `The hook is taken to succeed ${seconds > 0 ? `after its sleep of ${seconds}s` : 'at once'}.`;
  if (!canFollow(worker.kubelet, process, command, instead)) {
    if (seconds > 0) yield* process.wait(Math.round(seconds * SECOND));
    return undefined;
  }
  const { code, output } = yield* capture(process, command);
  if (code === 0) return undefined;
  return `command '${command.join(' ')}' exited with ${code}: , message: ${JSON.stringify(output)}`;
}

/** The seconds that a script sleeps whatever its other commands do, as in `sleep 10 && nginx -s quit`. */
function sureSleepOf(command: readonly string[]): number {
  const [sure = ''] = command.join('\n').split(/\b(?:while|until|for|if|case)\b/, 1);
  const sleeps = sure.matchAll(/(?:^|[;(]|&&) *(?:\/usr)?(?:\/bin\/)?sleep +(\d+(?:\.\d+)?)s? *(?=$|[;)]|&&)/gm);
  return [...sleeps].reduce((sum, [, seconds]) => sum + Number(seconds), 0);
}
