import { isReady } from '../../model/pods.ts';
import type { DaemonSet } from '../../model/types/index.ts';
import type { Census } from './census.ts';

/** Counts nodes, not pods: one with several is judged by its oldest. */
export function calculateStatus(census: Census): DaemonSet['status'] {
  const sites = census.sites();
  const settled = census.updated.size + census.outdated.size;
  const pods = sites.flatMap(({ eligibility, pods: [oldest] }) => (eligibility === 'run' && oldest ? [oldest] : []));
  const desired = census.desired();
  const available = settled + pods.filter((pod) => census.isAvailable(pod)).length;
  return {
    currentNumberScheduled: settled + pods.length,
    numberMisscheduled: sites.filter(({ eligibility }) => eligibility === 'keep' || eligibility === 'none').length,
    desiredNumberScheduled: desired,
    numberReady: settled + pods.filter(isReady).length,
    updatedNumberScheduled: census.updated.size + pods.filter((pod) => census.isUpdated(pod)).length || undefined,
    numberAvailable: available || undefined,
    numberUnavailable: desired - available || undefined,
  };
}
