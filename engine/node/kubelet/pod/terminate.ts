import { isDeleting } from '../../../model/meta.ts';
import type { Task } from '../../../kernel/task.ts';
import { killPod } from './kill.ts';
import type { Kubelet } from '../kubelet.ts';
import type { PodWorker } from './worker.ts';

/** Percentages, fitted to recordings: on a quiet node, and on one that is finishing off another pod just then. */
const LOST_RACES = { quiet: 5, busy: 70 };

/** Stops all of a pod that is deleted, failed or finished, reports how it ended, and lets it be deleted. */
export function* terminatePod(worker: PodWorker): Task {
  const { kubelet, probes, sandbox } = worker;
  const { release, scope, statuses } = kubelet;
  const nextRelist = (): number => kubelet.relistAfter(scope.now) - scope.now;
  const isPrompt = release.has('podWorkerStopsPods');
  const wasDown = sandbox.processes.length > 0 && sandbox.running().length === 0;

  worker.publish();
  yield* killPod(worker, gracePeriodOf(worker));
  worker.stage = 'stopped';
  kubelet.admission.release(worker);
  worker.waitFor(undefined);
  if (isPrompt) probes.stop();
  if (release.has('deletedPodsFinish')) worker.publish();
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
  worker.publish();
  if (!isDeleting(worker.pod)) return;
  if (isLate) statuses.sendLater(worker);
  else statuses.send(worker);
}

const losesRace = ({ jitter, reclaimedAt, scope }: Kubelet): boolean =>
  jitter.below(100) < (reclaimedAt === scope.now ? LOST_RACES.busy : LOST_RACES.quiet);

/** In seconds. It is fixed here: a later delete with a shorter one does not hurry a kill that is under way. */
function gracePeriodOf({ pod, graceOverride, kubelet: { release } }: PodWorker): number | undefined {
  const asked = graceOverride ?? pod.metadata.deletionGracePeriodSeconds;
  if (asked !== 0 || !release.has('podWorkerStopsPods')) return asked;
  return release.has('zeroGraceHonoured') ? 1 : undefined;
}
