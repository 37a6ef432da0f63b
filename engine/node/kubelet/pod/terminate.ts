import { formatDuration } from '../../../kernel/duration.ts';
import { all, followed, SECOND, suspend, type Task } from '../../../kernel/task.ts';
import { isDeleting } from '../../../model/meta.ts';
import { isSidecar } from '../../../model/pods.ts';
import type { Process } from '../../runtime/process.ts';
import type { Kubelet } from '../kubelet.ts';
import { containerReference } from '../references.ts';
import { runHook } from './hooks.ts';
import type { PodWorker } from './worker.ts';

const MINIMUM_GRACE = 2 * SECOND;
/** How often an old kubelet loses the race below, in percent, as recorded. A busy one is reclaiming another pod too. */
const LOST_RACES = { quiet: 5, busy: 70 };

export interface Kill {
  /** The message of the Killing event. */
  message: string;
  /** Why, for the journal: the first half of a sentence. */
  motive: string;
  /** In seconds. By default the pod's own. */
  grace?: number;
  /** Processes that should be gone before this one gets SIGTERM. */
  after?: Process[];
  /** It has exited, but no relist has shown that yet. */
  seemsToRun?: boolean;
}

interface PodKill extends Partial<Pick<Kill, 'grace' | 'motive'>> {
  unseen?: Process[];
}

/** Stops a pod that is deleted, failed or finished, reports how it ended, and then lets the API remove it. */
export function* terminatePod(worker: PodWorker): Task {
  const { kubelet, probes, sandbox } = worker;
  const { release, scope, statuses } = kubelet;
  const nextRelist = (): number => kubelet.relistAfter(scope.now) - scope.now;
  const isPrompt = release.has('podWorkerStopsPods');
  const wasDown = sandbox.processes.length > 0 && sandbox.running().length === 0;
  // Then stopping it changes nothing in its status, so the phase that was held back goes out only with the last one.
  const wasTornDown = wasDown && !sandbox.ready;
  const unseen = unseenExits(worker);

  worker.publish();
  probes.beginShutdown();
  yield* killPod(worker, { grace: gracePeriodOf(worker), unseen });
  worker.markStopped();
  kubelet.admission.release(worker);
  worker.waitFor(undefined);
  if (isPrompt) probes.stop();
  if (release.has('deletedPodsFinish') && !wasTornDown) worker.publish();
  yield nextRelist();
  probes.stop();
  // An old kubelet may check the pod before its dead containers are removed. The delete then waits for the next batch.
  const isLate = !isPrompt && (wasDown || losesRace(kubelet));
  if (!isPrompt) {
    worker.publish();
    yield nextRelist();
  }

  worker.stage = 'reclaimed';
  kubelet.reclaimedAt = scope.now;
  kubelet.configs.release(worker);
  kubelet.volumes.release(worker);
  worker.publish();
  if (!isDeleting(worker.pod)) return;
  if (isLate) statuses.sendLater(worker);
  else statuses.send(worker);
}

/** The processes that have exited by themselves since the last sync. The kubelet stops them as if they still ran. */
const unseenExits = ({ sandbox, status, kubelet }: PodWorker): Process[] =>
  [...(status.initContainerStatuses ?? []), ...(status.containerStatuses ?? [])]
    .map(({ name, state }) => state.running && sandbox.latest(name))
    .filter((process) => process !== undefined)
    .filter(({ exit, terminatedAt }) => exit && exit.time > kubelet.startedAt && terminatedAt === undefined);

const losesRace = ({ jitter, reclaimedAt, scope }: Kubelet): boolean =>
  jitter.below(100) < (reclaimedAt === scope.now ? LOST_RACES.busy : LOST_RACES.quiet);

/** In seconds. It is fixed here: a later delete with a shorter one does not hurry a kill that is under way. */
function gracePeriodOf({ pod, graceOverride, kubelet: { release } }: PodWorker): number | undefined {
  const asked = graceOverride ?? pod.metadata.deletionGracePeriodSeconds;
  if (asked !== 0 || !release.has('podWorkerStopsPods')) return asked;
  return release.has('zeroGraceHonoured') ? 1 : undefined;
}

/** Stops a pod's containers in parallel, and then its sandbox. A sidecar waits for those that started after it. */
export function* killPod(worker: PodWorker, { grace, motive = killReason(worker), unseen = [] }: PodKill = {}): Task {
  const { sandbox, kubelet } = worker;
  const running = [...sandbox.running(), ...unseen];
  const sidecars = worker.pod.spec.initContainers?.filter(isSidecar);
  yield* all(
    running.map((process, i) => {
      const after = sidecars?.some(({ name }) => name === process.spec.name) ? running.slice(i + 1) : [];
      const message = kubelet.release.has('eventsNameContainers')
        ? `Stopping container ${process.spec.name}`
        : `Killing container with id ${process.launch.id}: Need to kill Pod`;
      const seemsToRun = unseen.includes(process);
      return killContainer(worker, process, { message, motive, grace, after, seemsToRun });
    }),
  );
  if (!sandbox.ready) return;
  yield kubelet.jitter.within(kubelet.latencies.sandboxStop);
  sandbox.tearDown();
}

/** Runs the preStop hook, sends SIGTERM, and sends SIGKILL if the process outlasts what is left of the grace period. */
export function* killContainer(worker: PodWorker, process: Process, options: Kill): Task {
  const { message, motive } = options;
  const { events, release, scope } = worker.kubelet;
  const { name, lifecycle } = process.spec;
  const grace = (options.grace ?? worker.pod.spec.terminationGracePeriodSeconds ?? 30) * SECOND;
  const began = scope.now;
  const isDoubled =
    worker.stage === 'stopping' && release.has('graceRestartsAfterHook') && !release.has('hookCountsAgainstGrace');
  const remaining = (): number => grace - Math.floor((scope.now - began) / SECOND) * SECOND;
  const wait = (because: string, until: number): void =>
    worker.waitFor((process.stopping = { because: `Container ${name} ${because}`, until }));
  const period = `the grace period of ${formatDuration(grace)}`;
  events.normal(containerReference(worker.pod, process.spec), 'Killing', message);

  if (lifecycle?.preStop && grace > 0 && (!process.exit || options.seemsToRun)) {
    const killAt = began + grace + (isDoubled ? grace : MINIMUM_GRACE);
    worker.sandbox.report(name, 'preStop', `${motive}, so the kubelet runs its preStop hook.`, { killAt });
    wait(`runs its preStop hook. SIGTERM follows when the hook ends, or ${period} does.`, began + grace);
    yield* waitAtMost(grace, runHook(worker, process, 'PreStop', lifecycle.preStop));
  }
  for (const other of options.after ?? []) yield* other.wait(Math.max(0, began + grace - scope.now));

  const left = Math.max(isDoubled ? grace : remaining(), MINIMUM_GRACE);
  if (!process.exit) process.terminate(scope.now + left, motive);
  if (!(yield* process.wait(0))) {
    if (process.exitsAt < scope.now + left)
      wait(`has had SIGTERM and still runs. It is shutting down, and needs less than ${period}.`, process.exitsAt);
    else wait(`has had SIGTERM and still runs. It gets SIGKILL when ${period} is over.`, scope.now + left);
    if (!(yield* process.wait(left))) process.kill();
  }
  if (process.stopping) worker.waitFor(worker.sandbox.running().find(({ stopping }) => stopping)?.stopping);
}

function killReason({ pod, removed, failure }: PodWorker): string {
  if (failure) return failure.motive ?? `Its pod has failed (${failure.reason})`;
  if (removed) return 'Its pod is gone from the API';
  return isDeleting(pod) ? 'Its pod is being deleted' : 'Its pod has finished';
}

/** Waits for a task, but no longer than `timeout`. The task runs on. */
function waitAtMost(timeout: number, task: Task<unknown>): Task {
  return suspend((scope, resume) => {
    scope.spawn(followed(task, () => resume()));
    scope.after(timeout, resume);
  });
}
