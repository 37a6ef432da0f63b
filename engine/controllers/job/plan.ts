import type { Release } from '../../config/releases.ts';
import type { Pod, PodTemplate } from '../../model/types/index.ts';
import { extended } from '../../util/json.ts';
import { leastUsefulFirst } from '../shared/deletion-order.ts';
import { delayAfter, finishedAt, type BackoffRecord } from './back-off.ts';
import { TRACKING_FINALIZER } from './finalizers.ts';
import { indexedTemplates, indexesOf, indexOf, isIndexed } from './indexes.ts';
import { earlierFailures, failureCountsAfter, replacesOnlyFailedPods } from './policies.ts';
import type { JobState } from './state.ts';

const MAX_PODS_PER_SYNC = 500;
const MAX_GENERATE_NAME = 58;

/** What one sync does to the pods of a running Job: upstream's manageJob. It creates or deletes, never both. */
export interface Plan {
  create: { template: PodTemplate; generateName?: string }[];
  victims: Pod[];
  reason: string;
  /** When a back-off that holds back new pods ends. */
  notBefore?: number;
}

export const NO_PLAN: Plan = { create: [], victims: [], reason: '' };

export function planPods(state: JobState, record: BackoffRecord, release: Release, now: number): Plan {
  const { job, active, succeeded, terminating } = state;
  const { suspend, parallelism = 1, completions } = job.spec;
  if (suspend) return { ...NO_PLAN, victims: active, reason: 'The Job is suspended' };

  const open = completions === undefined ? Infinity : Math.max(0, completions - succeeded);
  const wanted = completions === undefined && succeeded > 0 ? active.length : Math.min(parallelism, open);
  const progress = completions === undefined ? '' : `${succeeded} of ${completions} completions, `;
  const reason = `${progress}parallelism ${parallelism}: ${wanted} wanted, ${active.length} active`;
  const allowed = release.has('jobStopsSurplusPods') ? wanted : parallelism;
  const victims = surplus(state, active.length - allowed).slice(0, MAX_PODS_PER_SYNC);
  const occupied = replacesOnlyFailedPods(job, release) ? [...active, ...terminating] : active;
  const missing = Math.min(wanted - occupied.length, MAX_PODS_PER_SYNC);
  if (victims.length > 0 || missing <= 0) return { ...NO_PLAN, victims, reason };

  const notBefore = record.lastFailure + delayAfter(record.failures, release);
  if (job.spec.backoffLimitPerIndex === undefined && notBefore > now) return { ...NO_PLAN, notBefore };
  const { metadata, spec } = job.spec.template;
  const finalizers = [...new Set(metadata?.finalizers).add(TRACKING_FINALIZER)];
  const template = {
    metadata: release.has('jobTrackingFinalizers') ? extended(metadata ?? {}, { finalizers }) : metadata,
    spec,
  };
  if (!isIndexed(job)) return { ...NO_PLAN, create: Array(missing).fill({ template }), reason };
  return { ...planIndexes(state, pendingIndexes(state, occupied, missing), template, release, now), reason };
}

/** Pods that repeat an index or have none go first, however many are wanted. */
function surplus({ job, active }: JobState, atLeast: number): Pod[] {
  if (!isIndexed(job) && atLeast <= 0) return [];
  const sorted = active.toSorted(leastUsefulFirst);
  if (!isIndexed(job)) return sorted.slice(0, atLeast);
  const bestOfIndex = new Map(sorted.map((pod) => [indexOf(pod, job), pod]));
  bestOfIndex.delete(undefined);
  const isBest = (pod: Pod): boolean => bestOfIndex.get(indexOf(pod, job)) === pod;
  const repeats = sorted.filter((pod) => !isBest(pod));
  return [...repeats, ...sorted.filter(isBest)].slice(0, Math.max(repeats.length, atLeast));
}

function pendingIndexes({ job, succeededIndexes, failedIndexes }: JobState, occupied: Pod[], most: number): number[] {
  const taken = new Set(indexesOf(occupied, job));
  const pending: number[] = [];
  for (let index = 0; index < (job.spec.completions ?? 0) && pending.length < most; index++)
    if (!taken.has(index) && !succeededIndexes.has(index) && !failedIndexes.has(index)) pending.push(index);
  return pending;
}

function planIndexes(state: JobState, indexes: number[], template: PodTemplate, release: Release, now: number): Plan {
  const { name } = state.job.metadata;
  const retryAt = (index: number): number => {
    const failed = state.awaitingRetry.get(index);
    return failed ? finishedAt(failed) + delayAfter(earlierFailures(failed) + 1, release) : 0;
  };
  const due = indexes.filter((index) => retryAt(index) <= now);
  if (due.length === 0 && indexes.length > 0) return { ...NO_PLAN, notBefore: Math.min(...indexes.map(retryAt)) };
  const templateOf = indexedTemplates(name, template, release);
  const create = due.map((index) => ({
    template: templateOf(index, failureCountsAfter(state.awaitingRetry.get(index), state.job)),
    generateName: `${name.slice(0, MAX_GENERATE_NAME - `-${index}-`.length)}-${index}-`,
  }));
  return { ...NO_PLAN, create };
}
