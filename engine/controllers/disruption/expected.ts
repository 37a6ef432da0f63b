import type { Api } from '../../client/api.ts';
import { groupKindOf } from '../../model/group-kind.ts';
import { controllerOf, isKind } from '../../model/meta.ts';
import { scaled } from '../../model/quantity.ts';
import { specReplicasOf } from '../../model/scale.ts';
import type { ApiObject, OwnerReference, PodDisruptionBudget } from '../../model/types/index.ts';
import { resolveOwner } from '../shared/ownership.ts';
import type { BudgetPods } from './budget-pods.ts';

export const NO_CONTROLLERS = 'found no controllers for pod';
export const NO_CONTROLLER_REF = 'found no controller ref for pod';

export interface Expected {
  expectedPods: number;
  desiredHealthy: number;
  /** Whether a pod was left out of the count for having no controller. */
  unmanaged: boolean;
}

/** How many pods a budget expects and needs healthy, or upstream's error. A percentage is of its workloads' replicas. */
export function expectedOf(
  { spec }: PodDisruptionBudget,
  selected: BudgetPods,
  { instant, discovery }: Api,
): Expected | string {
  const { minAvailable, maxUnavailable } = spec;
  if (maxUnavailable === undefined && typeof minAvailable !== 'string') {
    const expectedPods = minAvailable === undefined ? 0 : selected.size;
    return { expectedPods, desiredHealthy: minAvailable ?? 0, unmanaged: false };
  }

  const pods = selected.onePerController();
  const workloads = new Map<ApiObject, number>();
  for (const pod of pods) {
    const resolve = (owner: OwnerReference) => resolveOwner(instant.of(groupKindOf(owner)), pod, owner);
    const reference = controllerOf(pod);
    if (!reference && !discovery.release.has('unmanagedPodsSkipped'))
      return `${NO_CONTROLLER_REF} "${pod.metadata.name}"`;
    if (!reference) continue;
    if (discovery.release.has('budgetChecksScale') && !discovery.byKind(groupKindOf(reference))?.scale)
      return `${discovery.qualified(groupKindOf(reference))} does not implement the scale subresource`;
    const owner = resolve(reference);
    const parent = owner && controllerOf(owner);
    const workload = parent && isKind(parent, 'Deployment') ? (resolve(parent) ?? owner) : owner;
    const paths = workload && discovery.byKind(groupKindOf(workload))?.scale;
    if (!paths) return `${NO_CONTROLLERS} "${pod.metadata.name}"`;
    workloads.set(workload, specReplicasOf(workload, paths));
  }
  const expectedPods = [...workloads.values()].reduce((sum, replicas) => sum + replicas, 0);
  const desiredHealthy =
    maxUnavailable === undefined
      ? scaled(minAvailable, expectedPods, Math.ceil)
      : Math.max(0, expectedPods - scaled(maxUnavailable, expectedPods, Math.ceil));
  return { expectedPods, desiredHealthy, unmanaged: !pods.every(controllerOf) };
}
