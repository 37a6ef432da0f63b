import type { Release } from '../../config/releases.ts';
import { SECOND } from '../../kernel/task.ts';
import { conditionOf } from '../../model/meta.ts';
import { isFinished } from '../../model/pods.ts';
import { timeOf } from '../../model/time.ts';
import type { Job } from '../../model/types/index.ts';
import { containerStatusesOf, failureRuleFor, hasFailed, metSuccessRule } from './policies.ts';
import type { JobState } from './state.ts';

/** The condition with which a Job ends. */
export interface FinishedCondition {
  type: 'Complete' | 'Failed';
  reason?: string;
  message?: string;
}

/** The conditions that announce the end while pods are still ending. */
export const INTERIM = { Complete: 'SuccessCriteriaMet', Failed: 'FailureTarget' };

/** An interim condition, once set, decides the end. Without one, failure is checked before success. */
export function finishedConditionOf(
  state: JobState,
  release: Release,
  now: number,
  requeues: number,
): FinishedCondition | undefined {
  for (const type of ['Complete', 'Failed'] as const) {
    const announced = conditionOf(state.job.status, INTERIM[type]);
    if (announced?.status === 'True') return { type, reason: announced.reason, message: announced.message };
  }
  return failure(state, release, now, requeues) ?? success(state, release);
}

/** A Job that is resumed is judged by its old start time first, so a deadline that passed meanwhile fails it. */
export function deadlineOf({ spec, status }: Job): number {
  const { activeDeadlineSeconds } = spec;
  return spec.suspend || !status.startTime || activeDeadlineSeconds === undefined
    ? Infinity
    : timeOf(status.startTime) + activeDeadlineSeconds * SECOND;
}

function failure(state: JobState, release: Release, now: number, requeues: number): FinishedCondition | undefined {
  const { job, pods, failedIndexes, succeeded } = state;
  const { podFailurePolicy, maxFailedIndexes = Infinity, completions = Infinity } = job.spec;
  const failed = (reason: string, message: string): FinishedCondition => ({ type: 'Failed', reason, message });
  for (const pod of podFailurePolicy ? pods : []) {
    const rule = hasFailed(pod, job) ? failureRuleFor(pod, job) : undefined;
    if (rule?.action === 'FailJob') return failed('PodFailurePolicy', rule.message);
  }
  if (release.has('jobBackoffLimit') && isPastBackoffLimit(state, release, requeues))
    return failed('BackoffLimitExceeded', 'Job has reached the specified backoff limit');
  if (now >= deadlineOf(job)) return failed('DeadlineExceeded', 'Job was active longer than specified deadline');
  if (failedIndexes.size > maxFailedIndexes)
    return failed('MaxFailedIndexesExceeded', 'Job has exceeded the specified maximal number of failed indexes');
  if (failedIndexes.size > 0 && failedIndexes.size + succeeded >= completions)
    return failed('FailedIndexes', 'Job has failed indexes');
  return undefined;
}

function isPastBackoffLimit({ job, pods, active, failed }: JobState, release: Release, requeues: number): boolean {
  const { backoffLimit = Infinity, parallelism, template } = job.spec;
  const restartable = template.spec.restartPolicy === 'OnFailure' ? pods.filter((pod) => !isFinished(pod)) : [];
  const restarts = restartable.flatMap(containerStatusesOf).reduce((sum, { restartCount }) => sum + restartCount, 0);
  const isNewFailure = failed > (job.status.failed ?? 0) && active.length !== parallelism;
  const isJudged = isNewFailure || release.has('jobCountsReplacedFailures');
  const failures = release.has('jobLimitCountsPods') ? failed : requeues + 1;
  return (isJudged && failures > backoffLimit) || restarts >= Math.max(1, backoffLimit);
}

export function success(state: JobState, release: Release): FinishedCondition | undefined {
  const { job, active, succeeded, succeededIndexes } = state;
  const rule = metSuccessRule(job, succeededIndexes);
  if (rule >= 0) return { type: 'Complete', reason: 'SuccessPolicy', message: `Matched rules at index ${rule}` };
  // Without completions the pods share a work queue, and one success means that it is empty.
  const awaitsPods = job.spec.completions === undefined || release.has('jobStopsSurplusPods');
  if (succeeded < (job.spec.completions ?? 1) || (awaitsPods && active.length > 0)) return undefined;
  return release.has('jobInterimConditions')
    ? { type: 'Complete', reason: 'CompletionsReached', message: 'Reached expected number of succeeded pods' }
    : { type: 'Complete' };
}
