import { isDeleting } from '../../model/meta.ts';
import { isActive, isFinished } from '../../model/pods.ts';
import type { Job, Pod } from '../../model/types/index.ts';
import { indexesOf, indexOf, isIndexed, parseIndexes } from './indexes.ts';
import { earlierFailures, failsItsIndex, hasFailed, isIgnored } from './policies.ts';

/** Where a Job stands at the start of a sync. */
export interface JobState extends IndexState {
  job: Job;
  pods: Pod[];
  active: Pod[];
  terminating: Pod[];
  /** Pods whose ends the status does not show yet. */
  newlySucceeded: Pod[];
  newlyFailed: Pod[];
  succeeded: number;
  failed: number;
}

interface IndexState {
  succeededIndexes: ReadonlySet<number>;
  failedIndexes: ReadonlySet<number>;
  /** With backoffLimitPerIndex: the failed pod that keeps an index's failure count until its replacement has it. */
  awaitingRetry: ReadonlyMap<number, Pod>;
}

const NO_INDEXES: IndexState = { succeededIndexes: new Set(), failedIndexes: new Set(), awaitingRetry: new Map() };

/** `tracked` are the pods that still hold the finalizer. Without finalizers, only the pods that exist now count. */
export function stateOf(job: Job, pods: Pod[], tracked: Pod[] | undefined): JobState {
  const remembered: Job['status'] = tracked ? job.status : {};
  const { succeeded = [], failed = [] } = remembered.uncountedTerminatedPods ?? {};
  const listed = new Set([...succeeded, ...failed]);
  const open = (tracked ?? pods).filter((pod) => !isIndexed(job) || indexOf(pod, job) !== undefined);
  const unlisted = open.filter((pod) => !listed.has(pod.metadata.uid));
  const newlySucceeded = unlisted.filter((pod) => pod.status.phase === 'Succeeded');
  const newlyFailed = unlisted.filter((pod) => (tracked ? hasFailed(pod, job) : pod.status.phase === 'Failed'));
  const active = pods.filter(isActive);
  const { succeededIndexes, failedIndexes, awaitingRetry } = isIndexed(job)
    ? indexStateOf(job, remembered, { open, active, newlySucceeded })
    : NO_INDEXES;

  return {
    job,
    pods,
    active,
    terminating: pods.filter((pod) => isDeleting(pod) && !isFinished(pod)),
    newlySucceeded,
    newlyFailed,
    succeeded: isIndexed(job)
      ? succeededIndexes.size
      : (remembered.succeeded ?? 0) + succeeded.length + newlySucceeded.length,
    failed: (remembered.failed ?? 0) + failed.length + newlyFailed.filter((pod) => !isIgnored(pod, job)).length,
    succeededIndexes,
    failedIndexes,
    awaitingRetry,
  };
}

function indexStateOf(
  job: Job,
  remembered: Job['status'],
  { open, active, newlySucceeded }: Record<'open' | 'active' | 'newlySucceeded', Pod[]>,
): IndexState {
  const succeededIndexes = new Set([
    ...parseIndexes(remembered.completedIndexes, job),
    ...indexesOf(newlySucceeded, job),
  ]);
  const perIndex = job.spec.backoffLimitPerIndex === undefined ? [] : open.filter((pod) => hasFailed(pod, job));
  const fatal = perIndex.filter((pod) => failsItsIndex(pod, job));
  const failedIndexes = new Set([...parseIndexes(remembered.failedIndexes, job), ...indexesOf(fatal, job)]);
  const awaitingRetry = new Map<number, Pod>();
  for (const pod of perIndex.toSorted((a, b) => earlierFailures(a) - earlierFailures(b)))
    awaitingRetry.set(indexOf(pod, job) ?? 0, pod);
  for (const index of [...succeededIndexes, ...failedIndexes, ...indexesOf(active, job)]) awaitingRetry.delete(index);
  return { succeededIndexes, failedIndexes, awaitingRetry };
}
