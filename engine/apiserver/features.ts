import { groupOf, modelledGates } from '../config/gates.ts';
import { type Behaviour, DIFFERENCES, isBehaviour, type OptIn } from '../config/releases.ts';
import type { Path } from '../model/schema/table.ts';
import { isRecord } from '../util/json.ts';
import type { Context } from './context.ts';

/** Fields that a release drops unless it has the behaviour. */
const GATED = new Map<string, Behaviour | OptIn>([
  ['Container.startupProbe', 'startupProbes'],
  ['Container.restartPolicy', 'sidecars'],
  ['Container.resizePolicy', 'podResize'],
  ['PodSpec.schedulingGates', 'schedulingGates'],
  ['PodSpec.priorityClassName', 'podPriority'],
  ['PodSpec.preemptionPolicy', 'preemptionPolicy'],
  ['PriorityClass.preemptionPolicy', 'preemptionPolicy'],
  ['DeploymentSpec.progressDeadlineSeconds', 'deploymentConditions'],
  ['Probe.terminationGracePeriodSeconds', 'probeGracePeriod'],
  ['Probe.grpc', 'grpcProbes'],
  ['PodSpec.os', 'podOsField'],
  ['PodSpec.setHostnameAsFQDN', 'hostnameAsFqdn'],
  ['ServiceSpec.trafficDistribution', 'trafficDistribution'],
  ['LifecycleHandler.sleep', 'sleepHooks'],
  ['PodSpec.resources', 'podLevelResources'],
  ['PodSpec.topologySpreadConstraints', 'topologySpread'],
  ['PodAffinityTerm.matchLabelKeys', 'podAffinityLabelKeys'],
  ['PodAffinityTerm.mismatchLabelKeys', 'podAffinityLabelKeys'],
  ['PodAffinityTerm.namespaceSelector', 'podAffinityNamespaceSelector'],
  ['TopologySpreadConstraint.minDomains', 'spreadMinDomains'],
  ['TopologySpreadConstraint.nodeAffinityPolicy', 'spreadNodeInclusion'],
  ['TopologySpreadConstraint.nodeTaintsPolicy', 'spreadNodeInclusion'],
  ['TopologySpreadConstraint.matchLabelKeys', 'spreadLabelKeys'],
  ['Container.restartPolicyRules', 'containerRestartRules'],
  ['EnvVarSource.fileKeyRef', 'envFiles'],
  ['PodSpec.hostnameOverride', 'hostnameOverride'],
  ['ConfigMap.immutable', 'immutableConfig'],
  ['Secret.immutable', 'immutableConfig'],
  ['ServiceSpec.allocateLoadBalancerNodePorts', 'optionalNodePorts'],
  ['ServiceSpec.internalTrafficPolicy', 'serviceTrafficDefaults'],
  ['HPAScalingRules.tolerance', 'autoscalerTolerance'],
  ['MetricSpec.containerResource', 'autoscalerContainerMetrics'],
  ['RollingUpdateStatefulSetStrategy.maxUnavailable', 'statefulSetMaxUnavailable'],
  ['RollingUpdateDaemonSet.maxSurge', 'daemonSetSurge'],
  ['StatefulSetSpec.minReadySeconds', 'statefulSetMinReadySeconds'],
  ['StatefulSetSpec.persistentVolumeClaimRetentionPolicy', 'statefulSetClaimRetention'],
  ['StatefulSetSpec.ordinals', 'statefulSetStartOrdinal'],
  ['JobSpec.backoffLimit', 'jobBackoffLimit'],
  ['JobSpec.ttlSecondsAfterFinished', 'ttlAfterFinished'],
  ['JobSpec.completionMode', 'indexedJobs'],
  ['JobSpec.suspend', 'suspendedJobs'],
  ['JobSpec.podFailurePolicy', 'jobPodFailurePolicy'],
  ['JobSpec.backoffLimitPerIndex', 'jobBackoffLimitPerIndex'],
  ['JobSpec.maxFailedIndexes', 'jobBackoffLimitPerIndex'],
  ['JobSpec.podReplacementPolicy', 'jobPodReplacementPolicy'],
  ['JobSpec.successPolicy', 'jobSuccessPolicy'],
  ['JobSpec.managedBy', 'jobManagedBy'],
  ['CronJobSpec.timeZone', 'cronJobTimeZone'],
  ['HorizontalPodAutoscalerSpec.behavior', 'autoscalerBehavior'],
  ['PodDisruptionBudgetSpec.unhealthyPodEvictionPolicy', 'unhealthyPodEvictionPolicy'],
]);

/** Fields that work here on every release, with the first in which they do on a real cluster. */
const EARLY = new Map([
  ['PodSpec.initContainers', 6],
  ['PodSpec.affinity', 6],
  ['PodSpec.tolerations', 6],
  ['Container.envFrom', 6],
  ['PodSpec.hostAliases', 7],
  ['PodDisruptionBudgetSpec.maxUnavailable', 7],
  ['PodSpec.dnsConfig', 10],
  ['StorageClass.volumeBindingMode', 10],
  ['StorageClass.allowedTopologies', 12],
  ['PodSpec.readinessGates', 12],
  ['VolumeMount.subPathExpr', 15],
  ['PodSpec.overhead', 18],
  ['Volume.ephemeral', 21],
]);

/** Fields behind a feature gate that no release has on by default, and that the model does not follow. */
export const ALPHA = new Set(['Lifecycle.stopSignal']);

const DRIVERS = `awsElasticBlockStore azureDisk azureFile cephfs cinder fc flexVolume flocker gcePersistentDisk gitRepo
  glusterfs iscsi photonPersistentDisk portworxVolume quobyte rbd scaleIO storageos vsphereVolume`.split(/\s+/);

/**
 * Fields that change what a real cluster does, with what the model does instead. A test holds this list against the
 * schema and against the fields that the model reads.
 */
export const NOT_MODELLED = new Map([
  ...DRIVERS.map((name) => [`Volume.${name}`, 'the volume mounts at once'] as const),
  ['VolumeProjection.clusterTrustBundle', 'its file is left out'],
  ['VolumeProjection.podCertificate', 'its files are left out'],
  ['DownwardAPIVolumeFile.resourceFieldRef', 'its file has no value'],
  ['HostPathVolumeSource.type', 'the volume mounts whatever is at its path'],
  ['VolumeDevice.devicePath', 'the container has no file for the device'],
  ['PodSpec.hostPID', 'a container sees only its own processes'],
  ['PodSpec.shareProcessNamespace', 'a container sees only its own processes'],
  ['HTTPGetAction.host', 'the container itself is asked'],
  ['TCPSocketAction.host', 'the container itself is asked'],
  ['CSIDriverSpec.storageCapacity', 'every node has room for a new volume'],
  ['ServiceSpec.loadBalancerIP', 'there are no load balancers'],
  ['PodSpec.runtimeClassName', 'the pod runs like any other, even if there is no such class'],
  ['PodSpec.resourceClaims', 'the pod is scheduled without its devices'],
  ['Volume.csi', 'the volume mounts at once'],
  ['Volume.image', 'the volume mounts at once'],
  ['Volume.nfs', 'the volume mounts at once'],
  ['PersistentVolumeClaimSpec.dataSource', 'the claim binds without its source'],
  ['PersistentVolumeClaimSpec.dataSourceRef', 'the claim binds without its source'],
  ['MetricIdentifier.selector', 'a metric is found by its name alone'],
]);

const IGNORED_KEYS = new Set([
  'kubernetes.io/enforce-mountable-secrets',
  'pod.alpha.kubernetes.io/init-containers',
  'pod.beta.kubernetes.io/init-containers',
  'scheduler.alpha.kubernetes.io/affinity',
  'scheduler.alpha.kubernetes.io/tolerations',
]);

/** Whether the release keeps a field. Tells the user of one that it drops, and of one that will have no effect. */
export function keepsField(field: string, value: unknown, path: Path, { release, journal }: Context): boolean {
  const behaviour = GATED.get(field);
  if (behaviour && !release.has(behaviour)) {
    journal.notice(`${nameAt(path)} was dropped: ${whyMissing(behaviour, release)}.`);
    return false;
  }
  if (ALPHA.has(field)) {
    journal.notice(`${nameAt(path)} was dropped: its feature gate is off by default, and is not modelled.`);
    return false;
  }
  const since = EARLY.get(field) ?? 0;
  if (release.minor < since)
    journal.notice(`${nameAt(path)} works here, but a real cluster has it only from Kubernetes 1.${since}.`);
  if (field === 'SleepAction.seconds' && value === 0 && release.minor < 33)
    journal.notice('A sleep of 0 seconds works here, but a real cluster takes it only from Kubernetes 1.33.');
  const instead = NOT_MODELLED.get(field);
  if (instead && value !== false) journal.notice(`${nameAt(path)} is not modelled: ${instead}.`);
  if (field.endsWith('Profile.localhostProfile'))
    journal.notice(`${nameAt(path)} is not modelled: every node has the profile, and it forbids nothing.`);
  if (field.startsWith('ObjectMeta.') && isRecord(value))
    for (const key in value) if (IGNORED_KEYS.has(key)) journal.notice(`${key} is not modelled, and has no effect.`);
  return true;
}

const nameAt = (path: Path): string =>
  path
    .filter((step) => typeof step === 'string')
    .slice(-2)
    .join('.');

function whyMissing(behaviour: Behaviour | OptIn, { minor }: Context['release']): string {
  const [name, gate] = [...modelledGates()].find(([, { turnsOn }]) => turnsOn.includes(behaviour)) ?? [];
  if (gate && groupOf(gate, minor)) return `the feature gate ${name} is off`;
  const since = isBehaviour(behaviour) ? DIFFERENCES[behaviour].since : gate?.since;
  return `this cluster lacks ${behaviour}, which came in Kubernetes 1.${since}`;
}
