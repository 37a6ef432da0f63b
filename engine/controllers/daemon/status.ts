import { isReady } from '../../model/pods.ts';
import type { DaemonSet } from '../../model/types/index.ts';
import type { DaemonPods } from './daemon-pods.ts';

/** Counts nodes, not pods: one with several is judged by its oldest. */
export function calculateStatus(daemons: DaemonPods): DaemonSet['status'] {
  const unsettled = daemons.unsettledNodes();
  const settled = daemons.updated.size + daemons.outdated.size;
  const pods = unsettled.flatMap(({ eligibility, pods: [oldest] }) =>
    eligibility === 'run' && oldest ? [oldest] : [],
  );
  const desired = daemons.desired();
  const available = settled + pods.filter((pod) => daemons.isAvailable(pod)).length;
  return {
    currentNumberScheduled: settled + pods.length,
    numberMisscheduled: unsettled.filter(({ eligibility }) => eligibility === 'keep' || eligibility === 'none').length,
    desiredNumberScheduled: desired,
    numberReady: settled + pods.filter(isReady).length,
    updatedNumberScheduled: daemons.updated.size + pods.filter((pod) => daemons.isUpdated(pod)).length || undefined,
    numberAvailable: available || undefined,
    numberUnavailable: desired - available || undefined,
  };
}
