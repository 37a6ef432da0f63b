export const WORKLOADS = {
  workloadControllerRef: {
    since: 6,
    what: 'Deployments, StatefulSets and DaemonSets count only what they own, rather than all that matches.',
  },
  slowStart: { since: 8, what: 'Pods are created in batches of 1, 2, 4 and so on, until one is refused.', pr: 49142 },

  replicationControllerRetries: {
    since: 4,
    what: 'A ReplicationController whose call is refused retries with back-off, rather than at its 30 s resync.',
  },
  replicaSetRetries: {
    since: 5,
    what: 'A ReplicaSet whose call is refused retries with back-off, rather than at its 30 s resync.',
  },
  replicaFailureCondition: { since: 5, what: 'A ReplicaSet reports refused pods in a ReplicaFailure condition.' },
  scaleDownSpreads: { since: 17, what: 'A scale-down prefers pods that share a node with related pods.', pr: 80004 },
  podDeletionCost: { since: 22, what: 'A scale-down prefers pods with a lower pod-deletion-cost.' },
  logarithmicScaleDown: { since: 22, what: 'A scale-down treats ages within the same power of two as equal.' },
  exactAvailabilityCheck: {
    since: 34,
    what: 'A ReplicaSet looks again when its next pod is due to be available, not a whole minReadySeconds later.',
    pr: 132121,
  },

  proportionalScaling: {
    since: 4,
    what: 'Scaling a Deployment spreads the change over its ReplicaSets, even while it is paused.',
    pr: 20273,
  },
  deploymentBackOff: { since: 4, what: 'A failed Deployment sync is retried with back-off, rather than at once.' },
  deploymentOverlapCheck: { since: 4, what: 'A Deployment that would share the ReplicaSets of an older one stops.' },
  scalingBeforeRollout: { since: 5, what: 'A Deployment is scaled even while it has no new ReplicaSet.' },
  deploymentLongRetries: {
    since: 6,
    what: 'A failed Deployment sync is retried 15 times, rather than 5 times after each 30 s resync.',
  },
  collisionSafeTemplateHash: {
    since: 7,
    what: 'A template is hashed with FNV, not Adler-32, and hashed anew if its ReplicaSet name is taken.',
    pr: 44774,
  },
  encodedHashInName: { since: 8, what: 'The template hash in a name is spelled with consonants, not in decimal.' },
  encodedHashInLabel: { since: 12, what: 'The template hash in a label is spelled with consonants, not in decimal.' },
  scalingEventOldSize: { since: 25, what: 'Scaling events give the old size too: "to 3 from 2".', pr: 101142 },
  scalingEventFromTo: { since: 32, what: 'Scaling events read "from 2 to 3".', pr: 125118 },

  controllerRevisions: { since: 7, what: 'StatefulSets and DaemonSets keep their templates as ControllerRevisions.' },
  statefulSetQuietNameConflict: {
    since: 23,
    what: 'A StatefulSet whose pod name is taken is told AlreadyExists, and sends no event about it.',
    pr: 104699,
  },
  statefulSetMinReadySeconds: { since: 23, what: 'StatefulSets honour minReadySeconds, and count available pods.' },
  statefulSetStatusOnError: {
    since: 25,
    what: 'A StatefulSet writes its status even when a call about one of its pods has failed.',
    pr: 109694,
  },
  statefulSetClaimRetention: { since: 27, what: 'A StatefulSet can have claims deleted with it or with their pods.' },
  statefulSetStartOrdinal: { since: 27, what: 'The ordinals of a StatefulSet can start above 0.' },
  statefulSetRestoresClaims: { since: 27, what: 'A StatefulSet creates the missing claims of a Pending pod again.' },
  statefulSetBatches: {
    since: 28,
    what: 'A Parallel StatefulSet handles its pods in batches of 1, 2, 4 and so on, and finishes a batch that fails.',
    pr: 117865,
  },
  statefulSetReplacesSucceeded: {
    since: 29,
    what: 'A StatefulSet replaces a Succeeded pod as it does a Failed one.',
    pr: 120398,
  },
  statefulSetAwaitsRemoval: {
    since: 30,
    what: 'A StatefulSet replaces a finished pod only once it has gone, and sends no Recreating event.',
    pr: 123809,
  },

  daemonSetRollsByNode: {
    since: 21,
    what: 'A DaemonSet rollout goes node by node, and no longer counts an unavailable old pod against maxUnavailable.',
    pr: 96441,
  },
  daemonSetSurge: { since: 22, what: 'A DaemonSet with maxSurge starts the new pod before it ends the old one.' },
  daemonSetCountsOldUnavailable: {
    since: 31,
    what: 'A DaemonSet rollout counts an unavailable old pod against maxUnavailable again.',
    pr: 123233,
  },
  daemonSetIgnoresHarmlessNodeChanges: {
    since: 34,
    what: 'A change to a node wakes a DaemonSet only if a pod must be created or deleted there.',
  },
};
