import { conditionOf } from '../../../model/meta.ts';
import type { ContainerStatus, PodStatus } from '../../../model/types/index.ts';

/** Why a status is written, for the journal: the most telling of its differences from the last. */
export function summarize(status: PodStatus, old: PodStatus): string {
  if (status.message && status.message !== old.message) return status.message.trim();
  if (!old.startTime) return 'The kubelet has seen the pod, and begins to set it up.';
  const news =
    firstNews(status.containerStatuses, old.containerStatuses) ??
    firstNews(status.initContainerStatuses, old.initContainerStatuses);
  if (news) return news;
  if (status.phase !== old.phase) return `All of the pod has stopped: it has ${status.phase.toLowerCase()}.`;
  const resize = conditionOf(status, 'PodResizePending') ?? conditionOf(status, 'PodResizeInProgress');
  if (resize && resize !== conditionOf(old, resize.type))
    return resize.message ?? 'The kubelet has found room for its resize.';
  const ready = conditionOf(status, 'Ready')?.status;
  if (ready === conditionOf(old, 'Ready')?.status) return 'The kubelet brings the status up to date.';
  return `As its kubelet sees it, the pod is ${ready === 'True' ? '' : 'not '}ready.`;
}

function firstNews(statuses: ContainerStatus[] = [], old: ContainerStatus[] = []): string | undefined {
  let news;
  for (let i = 0; i < statuses.length && !news; i++) news = newsOf(statuses[i], old[i]);
  return news;
}

function newsOf(status: ContainerStatus | undefined, before: ContainerStatus | undefined): string | undefined {
  if (!status) return undefined;
  const { name, state, ready, started, containerID } = status;
  if (state.terminated && (!before?.state.terminated || containerID !== before.containerID))
    return `Container ${name} has exited with code ${state.terminated.exitCode}.`;
  if (state.waiting && state.waiting.reason !== before?.state.waiting?.reason)
    return `Container ${name} waits: ${state.waiting.reason}.`;
  if (containerID !== before?.containerID) return `Container ${name} runs${ready ? ', and is ready' : ''}.`;
  if (ready !== before?.ready) return `Container ${name} ${ready ? 'has passed' : 'does not pass'} its probes.`;
  if (started !== before.started) return `Container ${name} ${started ? 'has passed' : 'awaits'} its startup probe.`;
  return undefined;
}
