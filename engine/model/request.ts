export interface DeleteOptions {
  gracePeriodSeconds?: number;
  /** Without it, Jobs, ReplicationControllers and the beta workloads orphan their dependents. */
  propagation?: 'Background' | 'Foreground' | 'Orphan';
  /** A precondition: a newer object of the same name is refused with a Conflict. */
  uid?: string;
  dryRun?: boolean;
}
