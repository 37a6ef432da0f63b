// A pod's resources can be in three states: desired in its spec, allocated by its kubelet, and in force.
import { isEqual } from '../util/json.ts';
import { withHeldResources } from './resize.lazy.ts';
import type { Container, ContainerStatus, Pod, PodSpec } from './types/index.ts';

/** The pod as the scheduler and quotas count it: during a resize, with the larger of what it has and what it wants. */
export function asCounted(pod: Pod): Pod {
  const { spec, status } = pod;
  const isResizing =
    lags(spec.containers, status.containerStatuses) || lags(spec.initContainers, status.initContainerStatuses);
  return isResizing ? withHeldResources(pod) : pod;
}

const lags = (containers: Container[] | undefined, statuses: ContainerStatus[] | undefined): boolean | undefined =>
  statuses?.some(({ name, resources, state }) => {
    if (!resources || state.terminated) return false;
    const desired = containers?.find((one) => one.name === name)?.resources;
    return resources !== desired && !isEqual(resources, desired);
  });

export const askAlike = (a: PodSpec, b: PodSpec): boolean =>
  a === b ||
  (a.resources === b.resources && a.containers === b.containers && a.initContainers === b.initContainers) ||
  (isEqual(a.resources, b.resources) &&
    haveSameResources(a.containers, b.containers) &&
    haveSameResources(a.initContainers, b.initContainers));

/** Of containers, or of their statuses. */
export const haveSameResources = (a: Pick<Container, 'resources'>[] = [], b: typeof a = []): boolean =>
  a === b || a.every(({ resources }, i) => isEqual(resources, b[i]?.resources));
