import { isDeleting, type Key, type Target } from '../api/meta.ts';
import { availableAt, isReady } from '../api/pods.ts';
import { timeOf } from '../api/time.ts';
import type { Pod } from '../api/types/index.ts';
import { SECOND } from '../kernel/task.ts';
import type { ProcessChange } from './entries.ts';

/** `failing` is a container that is down between restarts or cannot be started. */
export type Stage =
  'pending' | 'creating' | 'running' | 'ready' | 'available' | 'failing' | 'terminating' | 'succeeded' | 'failed';

/** One pod's history. Times are milliseconds from the start of the run. */
export interface PodLife {
  uid: string;
  key: Key;
  name: string;
  workload?: Target;
  node?: string;
  createdAt: number;
  goneAt?: number;
  /** Each lasts until the next. */
  stages: { from: number; stage: Stage }[];
  restarts: number[];
  restartCount: number;
  /** One for each time that it turned Ready. */
  readiness: Readiness[];
  termination?: Termination;
}

export interface Readiness {
  readyAt: number;
  /** When it has been Ready for minReadySeconds. */
  dueAt: number;
  /** When its workload's status counted it as available. */
  countedAt?: number;
  lostAt?: number;
}

export interface Termination {
  requestedAt: number;
  /** The end of the grace period. */
  deadline: number;
  preStopAt?: number;
  sigtermAt?: number;
  sigkillAt?: number;
  /** When its last process ended. After a forced delete that can be later than `goneAt`. */
  exitedAt?: number;
}

/** A restarting pod would otherwise grow for ever. */
const MOST_STAGES = 2000;

export function stageOf(pod: Pod): Exclude<Stage, 'available'> {
  const { phase, containerStatuses = [], initContainerStatuses = [] } = pod.status;
  if (isDeleting(pod)) return 'terminating';
  if (phase === 'Succeeded' || phase === 'Failed') return phase === 'Failed' ? 'failed' : 'succeeded';
  if (!pod.spec.nodeName) return 'pending';
  if (isReady(pod)) return 'ready';
  const isStuck = [...initContainerStatuses, ...containerStatuses].some(
    ({ state }) => /BackOff|Err/.test(state.waiting?.reason ?? '') || state.terminated?.exitCode,
  );
  if (isStuck || (phase === 'Running' && !containerStatuses.some(({ state }) => state.running))) return 'failing';
  return phase === 'Running' ? 'running' : 'creating';
}

export function followPod(
  life: PodLife,
  time: number,
  pod: Pod,
  { startTime, minReadySeconds, isGone }: { startTime: number; minReadySeconds: number; isGone: boolean },
): void {
  life.node = pod.spec.nodeName;
  const stage = stageOf(pod);
  const isUp = stage === 'ready' && !isGone;
  const current = life.readiness.at(-1);
  if (current && !isUp) current.lostAt ??= time;
  if (isUp && (!current || current.lostAt !== undefined)) {
    append(life.readiness, { readyAt: time, dueAt: Math.max(time, availableAt(pod, minReadySeconds) - startTime) });
  }
  const last = life.stages.at(-1)?.stage;
  if (stage !== last && !(stage === 'ready' && last === 'available')) append(life.stages, { from: time, stage });

  const { containerStatuses = [], initContainerStatuses = [] } = pod.status;
  const restartCount = [...initContainerStatuses, ...containerStatuses].reduce(
    (sum, status) => sum + status.restartCount,
    0,
  );
  if (restartCount > life.restartCount) append(life.restarts, time);
  life.restartCount = restartCount;

  const { deletionTimestamp, deletionGracePeriodSeconds = 0 } = pod.metadata;
  if (deletionTimestamp)
    life.termination ??= { requestedAt: time, deadline: time + deletionGracePeriodSeconds * SECOND };
  // The kubelet's last word is a delete with no grace, which is no new deadline.
  if (life.termination && deletionGracePeriodSeconds > 0) {
    life.termination.deadline = Math.min(life.termination.deadline, timeOf(deletionTimestamp) - startTime + SECOND);
  }
  if (isGone) life.goneAt = time;
}

export function followProcess({ termination }: PodLife, time: number, { change }: ProcessChange): void {
  if (!termination) return;
  if (change === 'exited') termination.exitedAt = time;
  else if (change === 'preStop' || change === 'sigterm' || change === 'sigkill') termination[`${change}At`] ??= time;
}

/** Marks the `count` candidates that were due first as available, and gives them. */
export function countAvailable(candidates: ReadonlySet<PodLife>, count: number, time: number): PodLife[] {
  if (count <= 0) return [];
  const dueAt = (life: PodLife): number => life.readiness.at(-1)?.dueAt ?? Infinity;
  const counted = [...candidates]
    .filter((life) => dueAt(life) <= time)
    .toSorted((a, b) => dueAt(a) - dueAt(b))
    .slice(0, count);
  for (const life of counted) {
    const readiness = life.readiness.at(-1);
    if (readiness) readiness.countedAt = time;
    append(life.stages, { from: time, stage: 'available' });
  }
  return counted;
}

function append<T>(list: T[], item: T): void {
  if (list.push(item) > MOST_STAGES) list.splice(0, MOST_STAGES / 2);
}
