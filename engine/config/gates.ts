import type { Behaviour, OptIn } from './releases.ts';

/** Releases are minor numbers. A gate's default is that of its behaviours in the release table. */
export interface Gate {
  /** The first release that has it. */
  since: number;
  /** The first in which it is beta. Before that it is alpha. */
  beta?: number;
  /** It was stable before it was locked, so neither AllAlpha nor AllBeta stands for it. */
  isStable?: true;
  /** The first in which it cannot be switched off. */
  locked?: number;
  /** The first that no longer knows it. */
  removed?: number;
  turnsOn: (Behaviour | OptIn)[];
  /** It brings back what was before, so its behaviours are on while it is off. */
  isReversed?: true;
  /** What else it does on a real cluster, and not here. */
  but?: string;
}

// prettier-ignore
const table = (): Record<string, Gate> => ({
  OrderedNamespaceDeletion: { since: 32, beta: 32, locked: 34, turnsOn: ['orderedNamespaceDeletion'] },
  NamespaceDefaultLabelName: { since: 21, beta: 21, locked: 22, removed: 24, turnsOn: ['namespaceNameLabel'] },
  RootCAConfigMap: { since: 20, beta: 20, locked: 21, removed: 22, turnsOn: ['rootCaConfigMap'] },
  PodDeletionCost: { since: 21, beta: 22, turnsOn: ['podDeletionCost'] },
  LogarithmicScaleDown: { since: 21, beta: 22, locked: 31, turnsOn: ['logarithmicScaleDown'] },
  DeploymentReplicaSetTerminatingReplicas: { since: 33, beta: 35, turnsOn: ['terminatingReplicas'] },
  StaleControllerConsistencyReplicaSet: { since: 36, beta: 36, turnsOn: ['replicaSetReadsOwnWrites'] },
  StaleControllerConsistencyDaemonSet: { since: 36, beta: 36, turnsOn: ['daemonSetReadsOwnWrites'] },
  StaleControllerConsistencyStatefulSet: { since: 36, beta: 36, turnsOn: ['statefulSetReadsOwnWrites'] },
  StaleControllerConsistencyJob: { since: 36, beta: 36, turnsOn: ['jobReadsOwnWrites'] },
  ScheduleDaemonSetPods: { since: 11, beta: 12, locked: 17, removed: 18, turnsOn: ['daemonPodsScheduled'] },
  DaemonSetUpdateSurge: { since: 21, beta: 22, locked: 25, removed: 27, turnsOn: ['daemonSetSurge'] },
  StatefulSetMinReadySeconds: { since: 22, beta: 23, locked: 25, removed: 27, turnsOn: ['statefulSetMinReadySeconds'] },
  StatefulSetAutoDeletePVC: { since: 23, beta: 27, locked: 32, turnsOn: ['statefulSetClaimRetention'] },
  StatefulSetStartOrdinal: { since: 26, beta: 27, locked: 31, removed: 34, turnsOn: ['statefulSetStartOrdinal'] },
  MaxUnavailableStatefulSet: { since: 24, beta: 35, turnsOn: ['statefulSetMaxUnavailable'] },
  StatefulSetRecreateStrategy: { since: 37, turnsOn: ['statefulSetRecreate'] },
  PodIndexLabel: { since: 28, beta: 28, locked: 32, turnsOn: ['podIndexLabels'] },
  TTLAfterFinished: { since: 12, beta: 21, locked: 23, removed: 25, turnsOn: ['ttlAfterFinished'] },
  CronJobControllerV2: { since: 20, beta: 21, locked: 22, removed: 23, turnsOn: ['cronJobTimers', 'cronJobSurvivesMissedStarts'] },
  CronJobTimeZone: { since: 24, beta: 25, locked: 27, removed: 29, turnsOn: ['cronJobTimeZone'] },
  CronJobsScheduledAnnotation: { since: 28, beta: 28, locked: 32, turnsOn: ['cronJobScheduledAnnotation'] },
  IndexedJob: { since: 21, beta: 22, locked: 24, removed: 26, turnsOn: ['indexedJobs'] },
  SuspendJob: { since: 21, beta: 22, locked: 24, removed: 26, turnsOn: ['suspendedJobs'] },
  JobReadyPods: { since: 23, beta: 24, locked: 29, removed: 31, turnsOn: ['jobReadyCount'] },
  JobTrackingWithFinalizers: { since: 22, beta: 23, locked: 26, removed: 28, turnsOn: ['jobTrackingFinalizers'] },
  JobPodFailurePolicy: { since: 25, beta: 26, locked: 31, removed: 33, turnsOn: ['jobPodFailurePolicy'] },
  JobBackoffLimitPerIndex: { since: 28, beta: 29, locked: 33, turnsOn: ['jobBackoffLimitPerIndex'] },
  JobPodReplacementPolicy: { since: 28, beta: 29, locked: 34, turnsOn: ['jobPodReplacementPolicy', 'jobTerminatingCount'] },
  JobSuccessPolicy: { since: 30, beta: 31, locked: 33, turnsOn: ['jobSuccessPolicy'] },
  JobManagedBy: { since: 30, beta: 32, locked: 35, turnsOn: ['jobManagedBy'] },
  ElasticIndexedJob: { since: 27, beta: 27, locked: 31, removed: 34, turnsOn: ['elasticIndexedJobs'] },
  JobMutableNodeSchedulingDirectives: { since: 23, beta: 23, removed: 29, turnsOn: ['suspendedJobPlacement'] },
  MutableSchedulingDirectivesForSuspendedJobs: { since: 35, beta: 36, turnsOn: ['jobSuspensionClearsStartTime'] },
  EndpointSlice: { since: 16, beta: 17, locked: 21, removed: 25, turnsOn: ['endpointSliceController'] },
  EndpointSliceTerminatingCondition: { since: 20, beta: 22, locked: 26, removed: 28, turnsOn: ['terminatingEndpoints'] },
  EndpointSliceProxying: { since: 18, beta: 19, locked: 22, removed: 25, turnsOn: ['proxyReadsSlices'] },
  ProxyTerminatingEndpoints: { since: 22, beta: 26, locked: 28, removed: 30, turnsOn: ['proxyTerminatingEndpoints'] },
  IPv6DualStack: { since: 16, beta: 21, locked: 23, removed: 25, turnsOn: ['dualStackServices'], but: 'Services get only IPv4 addresses' },
  ServiceInternalTrafficPolicy: { since: 21, beta: 22, locked: 26, removed: 28, turnsOn: ['serviceTrafficDefaults'] },
  ServiceTrafficDistribution: { since: 30, beta: 31, locked: 33, turnsOn: ['trafficDistribution'] },
  PreferSameTrafficDistribution: { since: 33, beta: 34, locked: 35, turnsOn: ['preferSameNode'] },
  NetworkPolicyEndPort: { since: 21, beta: 22, locked: 25, removed: 27, turnsOn: ['networkPolicyEndPort'] },
  ServiceLBNodePortControl: { since: 20, beta: 22, locked: 24, removed: 26, turnsOn: ['optionalNodePorts'] },
  PodDisruptionConditions: { since: 25, beta: 26, locked: 31, removed: 34, turnsOn: ['disruptionTarget'] },
  PDBUnhealthyPodEvictionPolicy: { since: 26, beta: 27, locked: 31, removed: 33, turnsOn: ['unhealthyPodEvictionPolicy'] },
  HPAConfigurableTolerance: { since: 33, beta: 35, locked: 37, turnsOn: ['autoscalerTolerance'] },
  HPAContainerMetrics: { since: 20, beta: 27, locked: 30, removed: 32, turnsOn: ['autoscalerContainerMetrics'] },
  HPAScaleToZero: { since: 16, beta: 37, turnsOn: ['autoscalerScalesToZero'] },
  HPAGeneration: { since: 37, beta: 37, turnsOn: ['autoscalerGeneration'] },
  TaintNodesByCondition: { since: 8, beta: 12, locked: 17, removed: 18, turnsOn: ['nodeConditionTaints'] },
  TaintBasedEvictions: { since: 6, beta: 13, locked: 18, removed: 20, turnsOn: ['taintBasedEviction'] },
  NodeLease: { since: 12, beta: 14, locked: 17, removed: 23, turnsOn: ['nodeLeases'] },
  NodeOutOfServiceVolumeDetach: { since: 24, beta: 26, locked: 28, removed: 32, turnsOn: ['outOfServiceTaint'] },
  SeparateTaintEvictionController: { since: 29, beta: 29, locked: 34, turnsOn: ['separateTaintEviction'] },
  PodPriority: { since: 8, beta: 11, locked: 14, removed: 18, turnsOn: ['podPriority'] },
  NonPreemptingPriority: { since: 15, beta: 19, locked: 24, removed: 26, turnsOn: ['preemptionPolicy'] },
  EvenPodsSpread: { since: 16, beta: 18, locked: 19, removed: 21, turnsOn: ['topologySpread'] },
  DefaultPodTopologySpread: { since: 19, beta: 20, locked: 24, removed: 26, turnsOn: ['defaultTopologySpread'] },
  MinDomainsInPodTopologySpread: { since: 24, beta: 25, locked: 30, removed: 32, turnsOn: ['spreadMinDomains'] },
  NodeInclusionPolicyInPodTopologySpread: { since: 25, beta: 26, locked: 33, turnsOn: ['spreadNodeInclusion'] },
  MatchLabelKeysInPodTopologySpread: { since: 25, beta: 27, turnsOn: ['spreadLabelKeys'] },
  PodAffinityNamespaceSelector: { since: 21, beta: 22, locked: 24, removed: 26, turnsOn: ['podAffinityNamespaceSelector'] },
  MatchLabelKeysInPodAffinity: { since: 29, beta: 31, locked: 33, turnsOn: ['podAffinityLabelKeys'] },
  PodSchedulingReadiness: { since: 26, beta: 27, locked: 30, turnsOn: ['schedulingGates'] },
  SchedulerPopFromBackoffQ: { since: 33, beta: 33, turnsOn: ['idleSchedulerSkipsBackOff'] },
  MatchLabelKeysInPodTopologySpreadSelectorMerge: { since: 34, beta: 34, turnsOn: ['spreadLabelKeysMerged'] },
  NominatedNodeNameForExpectation: { since: 34, beta: 35, turnsOn: ['nominationWhileBinding'] },
  ReadWriteOncePod: { since: 22, beta: 27, locked: 29, removed: 31, turnsOn: ['readWriteOncePod'] },
  PersistentVolumeClaimUnusedSinceTime: { since: 36, beta: 37, turnsOn: ['claimUnusedCondition'] },
  StartupProbe: { since: 16, beta: 18, locked: 20, removed: 23, turnsOn: ['startupProbes'] },
  ExecProbeTimeout: { since: 20, isStable: true, locked: 35, turnsOn: ['execProbeTimeout'] },
  ProbeTerminationGracePeriod: { since: 21, beta: 22, locked: 28, removed: 29, turnsOn: ['probeGracePeriod'] },
  SetHostnameAsFQDN: { since: 19, beta: 20, locked: 22, removed: 24, turnsOn: ['hostnameAsFqdn'] },
  EphemeralContainers: { since: 16, beta: 23, locked: 25, removed: 27, turnsOn: ['ephemeralContainers'] },
  IdentifyPodOS: { since: 23, beta: 24, locked: 25, removed: 27, turnsOn: ['podOsField'] },
  GRPCContainerProbe: { since: 23, beta: 24, locked: 27, removed: 29, turnsOn: ['grpcProbes'] },
  SidecarContainers: { since: 28, beta: 29, locked: 33, turnsOn: ['sidecars'] },
  ContainerRestartRules: { since: 34, beta: 35, turnsOn: ['containerRestartRules'] },
  RestartAllContainersOnContainerExits: { since: 35, beta: 36, turnsOn: ['restartAllContainers'] },
  ChangeContainerStatusOnKubeletRestart: { since: 35, isStable: true, isReversed: true, turnsOn: ['kubeletRestartKeepsStatus'] },
  EnvFiles: { since: 34, beta: 35, turnsOn: ['envFiles'] },
  GracefulNodeShutdown: { since: 20, beta: 21, turnsOn: ['gracefulShutdown'] },
  GracefulNodeShutdownBasedOnPodPriority: { since: 23, beta: 24, turnsOn: ['shutdownByPriority'] },
  PLEGOnDemandRelist: { since: 36, beta: 36, locked: 37, turnsOn: ['onDemandRelist'] },
  KubeletCrashLoopBackOffMax: { since: 32, beta: 35, turnsOn: ['restartBackOffLimit'] },
  ReduceDefaultCrashLoopBackOffDecay: { since: 33, turnsOn: ['fasterRestartBackOff'] },
  PodLifecycleSleepAction: { since: 29, beta: 30, locked: 34, turnsOn: ['sleepHooks'] },
  PodReadyToStartContainersCondition: { since: 28, beta: 29, locked: 37, turnsOn: ['readyToStartCondition'] },
  PodHostIPs: { since: 28, beta: 29, locked: 30, removed: 32, turnsOn: ['hostIPsField'] },
  HostnameOverride: { since: 34, beta: 35, locked: 37, turnsOn: ['hostnameOverride'] },
  RecursiveReadOnlyMounts: { since: 30, beta: 31, locked: 33, turnsOn: ['volumeMountsInStatus'] },
  InPlacePodVerticalScaling: { since: 27, beta: 33, locked: 35, turnsOn: ['resourcesInStatus', 'podResize'], but: 'a pod is resized as on 1.33, through the subresource' },
  InPlacePodVerticalScalingInitContainers: { since: 36, beta: 36, locked: 37, turnsOn: ['initContainerResize'] },
  InPlacePodLevelResourcesVerticalScaling: { since: 35, beta: 36, turnsOn: ['podLevelResize'] },
  PodObservedGenerationTracking: { since: 33, beta: 34, locked: 35, turnsOn: ['podGeneration'] },
  CRDValidationRatcheting: { since: 28, beta: 30, locked: 33, turnsOn: ['customResourceRatcheting'] },
  PodLevelResources: { since: 32, beta: 34, turnsOn: ['podLevelResources'] },
  StorageObjectInUseProtection: { since: 10, isStable: true, locked: 23, removed: 25, turnsOn: ['storageProtection'] },
  PodSecurity: { since: 22, beta: 23, locked: 25, removed: 28, turnsOn: ['podSecurity'] },
  RelaxedEnvironmentVariableValidation: { since: 30, beta: 32, locked: 34, turnsOn: ['relaxedVariableNames'] },
  PodTopologyLabelsAdmission: { since: 33, beta: 35, turnsOn: ['podTopologyLabels'] },
  RelaxedServiceNameValidation: { since: 34, beta: 36, locked: 37, turnsOn: ['relaxedServiceNames'] },
  MutablePodResourcesForSuspendedJobs: { since: 35, beta: 36, turnsOn: ['suspendedJobResources'] },
  ImmutableEphemeralVolumes: { since: 18, beta: 19, locked: 21, removed: 24, turnsOn: ['immutableConfig'] },
  BoundServiceAccountTokenVolume: { since: 13, beta: 21, locked: 22, removed: 23, turnsOn: ['boundServiceAccountTokens'] },
  ServerSideApply: { since: 14, beta: 16, locked: 26, removed: 32, turnsOn: ['serverSideApply'] },
  ServerSideFieldValidation: { since: 23, beta: 25, locked: 27, removed: 32, turnsOn: ['serverFieldValidation'] },
});

let gates: ReadonlyMap<string, Gate> | undefined;

/** The feature gates that the model follows. Most runs set none, and so never build the table. */
export const modelledGates = (): ReadonlyMap<string, Gate> => (gates ??= new Map(Object.entries(table())));

/** The gate that stands for all others of this one's stage, if it can still be set in that release. */
export function groupOf(gate: Gate, minor: number): 'AllAlpha' | 'AllBeta' | undefined {
  const { since, beta = Infinity, isStable, locked = Infinity, removed = Infinity } = gate;
  if (isStable || minor < since || minor >= Math.min(locked, removed)) return undefined;
  return minor < beta ? 'AllAlpha' : 'AllBeta';
}
