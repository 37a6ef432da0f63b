import { isDeleting } from '../../api/meta.ts';
import type { Task } from '../../kernel/task.ts';
import { killPod } from './kill.ts';
import type { PodWorker } from './pod-worker.ts';

/** How often, in a hundred, an old kubelet checks a pod for deletion just before its containers have been removed. */
const LOST_RACES = 10;

/** Stops all of a pod that is deleted, failed or finished, reports how it ended, and lets it be deleted. */
export function* terminatePod(worker: PodWorker): Task {
  const { kubelet, probes } = worker;
  const { release, scope, statuses } = kubelet;
  const nextRelist = (): number => kubelet.relistAfter(scope.now) - scope.now;
  const isPrompt = release.has('podWorkerStopsPods');

  worker.publish();
  yield* killPod(worker, gracePeriodOf(worker));
  worker.stage = 'stopped';
  kubelet.admission.release(worker);
  worker.waitFor(undefined);
  if (isPrompt) probes.stop();
  if (release.has('deletedPodsFinish')) worker.publish();
  yield nextRelist();
  probes.stop();
  if (!isPrompt) {
    worker.publish();
    yield nextRelist();
  }

  worker.stage = 'reclaimed';

  kubelet.configs.release(worker);
  worker.publish();
  if (!isDeleting(worker.pod)) return;
  if (!isPrompt && kubelet.jitter.below(100) < LOST_RACES) statuses.sendLater(worker);
  else statuses.send(worker);
}

/** In seconds. It is fixed here: a later delete with a shorter one does not hurry a kill that is under way. */
function gracePeriodOf({ pod, graceOverride, kubelet: { release } }: PodWorker): number | undefined {
  const asked = graceOverride ?? pod.metadata.deletionGracePeriodSeconds;
  if (!release.has('podWorkerStopsPods')) return asked;
  return asked === 0 && !release.has('zeroGraceHonoured') ? undefined : asked === 0 ? 1 : asked;
}
