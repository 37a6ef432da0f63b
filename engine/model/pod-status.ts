import type { Release } from '../config/releases.ts';
import { conditionOf, holds, isDeleting } from './meta.ts';
import { isFinished, isReady, isSidecar } from './pods.ts';
import type { ContainerStatus, Pod } from './types/index.ts';

/** The STATUS column of `kubectl get pods`. */
export function podStatus(pod: Pod, release: Release): string {
  const { status } = pod;
  if (isDeleting(pod)) {
    if (status.reason === 'NodeLost') return 'Unknown';
    if (!isFinished(pod) || !release.has('deletedPodShowsOutcome')) return 'Terminating';
  }
  const gated = conditionOf(status, 'PodScheduled')?.reason === 'SchedulingGated';
  const overall = initProgress(pod) ?? (gated ? 'SchedulingGated' : status.reason || status.phase);
  if (isInitializing(pod)) return overall;
  const containers = status.containerStatuses ?? [];
  const reason = containers.map(reasonOf).find(Boolean) ?? overall;
  if (reason !== 'Completed' || !containers.some(isServing)) return reason;
  return isReady(pod) ? 'Running' : 'NotReady';
}

/** The containers that the READY and RESTARTS columns count. */
export function podCounts(pod: Pod): { ready: number; total: number; restarted: ContainerStatus[] } {
  const { initContainerStatuses: inits = [], containerStatuses = [] } = pod.status;
  const sidecars = inits.filter((status) => isSidecarOf(pod, status));
  const waitingAt = pendingInit(pod);
  const reached = waitingAt < 0 ? inits : inits.slice(0, waitingAt + 1);
  const mains = isInitializing(pod) ? [] : containerStatuses;
  return {
    ready: [...sidecars.filter((status) => status.started && reached.includes(status)), ...mains].filter(isServing)
      .length,
    total: pod.spec.containers.length + (pod.spec.initContainers?.filter(isSidecar).length ?? 0),
    restarted: isInitializing(pod) ? reached : [...sidecars, ...mains],
  };
}

const isServing = ({ ready, state }: ContainerStatus): boolean => ready && state.running !== undefined;

const isSidecarOf = ({ spec }: Pod, { name }: ContainerStatus): boolean =>
  spec.initContainers?.some((container) => container.name === name && isSidecar(container)) ?? false;

/** The index of the init container that the pod waits for, or -1. */
const pendingInit = (pod: Pod): number =>
  pod.status.initContainerStatuses?.findIndex(
    (status) => status.state.terminated?.exitCode !== 0 && !(status.started && isSidecarOf(pod, status)),
  ) ?? -1;

const isInitializing = (pod: Pod): boolean => pendingInit(pod) >= 0 && !holds(pod.status, 'Initialized');

function initProgress(pod: Pod): string | undefined {
  const index = pendingInit(pod);
  const status = pod.status.initContainerStatuses?.[index];
  if (!status) return undefined;
  const reason = reasonOf(status);
  return `Init:${reason && reason !== 'PodInitializing' ? reason : `${index}/${pod.spec.initContainers?.length}`}`;
}

function reasonOf({ state: { waiting, terminated } }: ContainerStatus): string | undefined {
  if (!terminated) return waiting?.reason;
  return terminated.reason || (terminated.signal ? `Signal:${terminated.signal}` : `ExitCode:${terminated.exitCode}`);
}
