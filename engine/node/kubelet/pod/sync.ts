import type { Task } from '../../../kernel/task.ts';
import { isSidecar } from '../../../model/pods.ts';
import type { Container } from '../../../model/types/index.ts';
import { hasTinyLimit } from '../../runtime/measure.ts';
import type { Process } from '../../runtime/process.ts';
import { earlierRun, isTerminal } from './generate-status.ts';
import { phaseOfContainers, restartsAll, shouldRestart } from './lifecycle.ts';
import { refuseSandbox, warnOfPullSecrets } from './sandbox-errors.lazy.ts';
import { startContainer } from './start-container.ts';
import { type Kill, killContainer, killPod } from './terminate.ts';
import type { PodWorker } from './worker.ts';

interface Action {
  container: Container;
  /** A running process that has to go first. */
  kill?: Kill & { process: Process };
  start: boolean;
  /** When the container last exited, which is what its back-off counts from. */
  exitedAt?: number;
}

/** Reports the pod as it is, and then starts and stops containers to bring it closer to its spec. */
export function* syncPod(worker: PodWorker): Task<'done' | 'failed' | 'finished'> {
  const { sandbox, kubelet } = worker;
  const { spec } = worker.pod;
  const source = kubelet.release.has('restartAllContainers') && sandbox.processes.find(restartsAll);
  if (source) {
    yield* resetContainers(worker, source);
    return 'done';
  }
  if (sandbox.processes.some(hasEndedByItself) && (yield* killUnseenExits(worker))) return 'done';
  if (isTerminal(phaseOfContainers(spec, sandbox))) {
    worker.publish();
    if (sandbox.running().length === 0) return 'finished';
    // The main containers have ended for good, and only sidecars still run.
    yield* killPod(worker);
    return 'done';
  }
  // A container that exits after this line is handled by the next sync.
  let actions = sandbox.ready ? computeActions(worker) : undefined;
  worker.publish();
  if (!(yield* kubelet.volumes.waitForMounts(worker))) return 'done';
  if (spec.imagePullSecrets) warnOfPullSecrets(worker);
  worker.probes.start();

  if (!actions) {
    const mayFail =
      spec.setHostnameAsFQDN === true ||
      hasTinyLimit(spec) ||
      spec.containers.every(hasTinyLimit) ||
      (sandbox.attempt > 0 && spec.restartPolicy === 'Never');
    const refusal = mayFail ? refuseSandbox(worker) : undefined;
    if (refusal) return refusal;
    worker.sandboxError = undefined;
    if (sandbox.attempt > 0)
      kubelet.events.normal(worker.pod, 'SandboxChanged', 'Pod sandbox changed, it will be killed and re-created.');
    yield kubelet.jitter.within(kubelet.latencies.sandboxStart);
    sandbox.setUp();
    worker.lifecycleChanged();
    if (kubelet.release.has('promptSandboxCondition')) worker.publish();
    actions = computeActions(worker);
  }
  if (actions.length === 0) return 'done';
  if (leavesNothing(worker, actions)) {
    yield* killPod(worker, { motive: actions[0]?.kill?.motive });
    return 'done';
  }
  if (actions.some(({ kill }) => kill))
    for (const { kill } of actions) if (kill) yield* killContainer(worker, kill.process, kill);
  let outcome: 'done' | 'failed' = 'done';
  for (const { container, start, exitedAt } of actions) {
    const startError = start ? yield* startContainer(worker, container, exitedAt) : undefined;
    if (startError) {
      (worker.startErrors ??= new Map()).set(container.name, startError);
      outcome = 'failed';
    } else {
      worker.startErrors?.delete(container.name);
    }
  }
  return outcome;
}

/**
 * A probe can fail on a container that has exited before a relist shows that. The kubelet then takes it for hung: it
 * restarts it whatever its exit code, and this exit does not count for the back-off. Gives true if one was restarted.
 */
function* killUnseenExits(worker: PodWorker): Task<boolean> {
  const { pod, probes, sandbox } = worker;
  let hasRestarted = false;
  for (const container of pod.spec.containers) {
    const process = sandbox.latest(container.name);
    if (!process || !hasEndedByItself(process) || !probes.fatalFailure(process)) continue;
    const action = actionForRunning(worker, container, process);
    if (action?.kill) yield* killContainer(worker, process, { ...action.kill, seemsToRun: true });
    if (action?.start && !(yield* startContainer(worker, container, action.exitedAt))) hasRestarted = true;
  }
  return hasRestarted;
}

const hasEndedByItself = ({ exit, terminatedAt }: Process): boolean => exit !== undefined && terminatedAt === undefined;

/** Stops and removes every container, with no hook and no grace. The sandbox and its volumes stay. */
function* resetContainers(worker: PodWorker, { spec, exit }: Process): Task {
  const { sandbox } = worker;
  const motive = `Container ${spec.name} has exited with ${exit?.code}, for which its rule is to restart all containers`;
  worker.publish();
  for (const process of sandbox.running().toReversed())
    yield* killContainer(worker, process, { message: 'killing', motive, grace: 0 });
  for (const process of sandbox.processes) process.reset();
  worker.startErrors = undefined;
  worker.lifecycleChanged();
}

function computeActions(worker: PodWorker): Action[] {
  const { sandbox } = worker;
  const { spec } = worker.pod;
  const actions: Action[] = [];
  // An ephemeral container runs once, and does not wait for the init containers.
  if (spec.ephemeralContainers)
    for (const container of spec.ephemeralContainers)
      if (!sandbox.latest(container.name) && !earlierRun(worker, container)) actions.push({ container, start: true });
  if (spec.initContainers && !addInitActions(worker, spec.initContainers, actions)) return actions;
  spec.containers.forEach((container) => {
    const action = actionFor(worker, container, sandbox.latest(container.name));
    if (action) actions.push(action);
  });
  return actions;
}

/** Gives whether the main containers may run. */
function addInitActions(worker: PodWorker, initContainers: Container[], actions: Action[]): boolean {
  const { pod, sandbox, probes } = worker;
  // While no main container runs, the last init container decides again: a restart waits for a sidecar that is down.
  const reached = pod.spec.containers.some(({ name }) => runs(sandbox.current(name)))
    ? Infinity
    : initContainers.findLastIndex(({ name }) => sandbox.current(name));
  for (const [i, container] of initContainers.entries()) {
    if (i < reached && !isSidecar(container)) continue;
    const process = sandbox.current(container.name);
    const action = actionFor(worker, container, process);
    if (action) actions.push(action);
    const isPassed =
      process && (isSidecar(container) ? !process.exit && probes.hasStarted(process) : process.exit?.code === 0);
    if (i >= reached && !isPassed) return false;
  }
  return true;
}

/** Whether the actions kill the last main containers, and start none. The kubelet then stops the pod as a whole. */
const leavesNothing = ({ pod, sandbox }: PodWorker, actions: Action[]): boolean =>
  actions.every(({ start }) => !start) &&
  actions.some(({ container }) => pod.spec.containers.includes(container)) &&
  pod.spec.containers.every(
    (one) => !runs(sandbox.latest(one.name)) || actions.some(({ container }) => container === one),
  );

const runs = (process: Process | undefined): boolean => process !== undefined && !process.exit;

function actionFor(worker: PodWorker, container: Container, process?: Process): Action | undefined {
  if (!process || process.isReset) return { container, start: true };
  if (!process.exit) return actionForRunning(worker, container, process);
  const start = shouldRestart(worker.pod.spec, container, process);
  return start ? { container, start, exitedAt: process.exit.time } : undefined;
}

function actionForRunning(
  { pod, probes, kubelet, resize }: PodWorker,
  container: Container,
  process: Process,
): Action | undefined {
  const exitedAt = process.previous?.exit?.time;
  const failed = probes.fatalFailure(process);
  const followsImage =
    !pod.spec.initContainers?.includes(container) ||
    (isSidecar(container) && kubelet.release.has('sidecarFollowsImage'));
  const isChanged = process.spec.image !== container.image && followsImage;
  if (!isChanged && !failed && resize?.needsRestart(process, container)) {
    const message = `Container ${container.name} resize requires restart`;
    return {
      container,
      kill: { process, message, motive: 'Its resizePolicy asks for a restart' },
      start: true,
      exitedAt,
    };
  }
  if (!isChanged && !failed) return undefined;
  const start = isChanged || (container.restartPolicy ?? pod.spec.restartPolicy) !== 'Never';
  const cause = isChanged ? 'definition changed' : `failed ${failed?.kind} probe`;
  const message = pod.spec.initContainers?.includes(container)
    ? `Init container ${container.name} ${cause}`
    : `Container ${container.name} ${cause}${start ? ', will be restarted' : ''}`;
  const grace = kubelet.release.has('probeGracePeriod') ? failed?.spec.terminationGracePeriodSeconds : undefined;
  const motive =
    failed && !isChanged
      ? `Its ${failed.kind} probe has reached its failureThreshold of ${failed.spec.failureThreshold}`
      : 'Its image has been changed';
  return { container, kill: { process, message, motive, grace }, start, exitedAt };
}
