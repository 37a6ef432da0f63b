import { expect, test } from 'vitest';
import { modelledGates } from '../../config/gates.ts';
import { pod, podSpec, run, workload } from '../run.ts';
import {
  applying,
  autoscaled,
  claim,
  claimSpec,
  condition,
  cronJob,
  job,
  last,
  lost,
  mounting,
  names,
  object,
  placed,
  PROBE,
  resize,
  restarts,
  served,
  service,
  sh,
  statefulSet,
  when,
} from './objects.ts';
import { storageClass } from './storage.ts';

const web = pod('web');
const lastPod = (result) => last(result, 'Pod');
const jobStatus = (result) => last(result, 'Job').status;
const count = (kind) => (result) => result.objects(kind).length;
const output = (result) => result.printed.at(-1);
const SLOW_TO_STOP = { images: { web: { stopsAfter: '20s' } } };
const CRASHING = applying([pod('web', sh('exit 1'))], [], { duration: '65s' });
const DEAD_NODE = ['3s node power-off --hosting web'];
const ZONES = ['a', 'b'].map((zone) => ({ name: zone, labels: { zone } }));
const INDEXED = { completionMode: 'Indexed', completions: 2, parallelism: 2 };
const priorityClass = (apiVersion, rest) => object(apiVersion, 'PriorityClass', 'high', { value: 10, ...rest });
const big = (name, spec) => pod(name, { resources: { requests: { cpu: '6' } } }, spec);
const labelled = (one, labels) => ({ ...one, metadata: { ...one.metadata, labels } });

const boxSchema = { type: 'object', properties: { size: { type: 'integer' }, note: { type: 'string' } } };
const SIZED = [
  object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'boxes.example.com', {
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { plural: 'boxes', kind: 'Box' },
      versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: boxSchema } }],
    },
  }),
  object('example.com/v1', 'Box', 'a', { size: 1 }),
];
const STRICTER = `1s kubectl patch crd boxes.example.com --type=json -p '[{"op":"add","path":"/spec/versions/0/schema/openAPIV3Schema/properties/size/minimum","value":2}]'`;

/** The controller's cache never shows the pod that it creates. */
const blind = (controller, manifest, command) => ({
  ...applying([manifest], [], { duration: '8s' }),
  steps: [
    `0s control-plane delay ${controller}-controller 10m pods; kubectl apply -f app.yaml`,
    `3s kubectl ${command}`,
  ],
});

const spreading = (constraint) => ({
  topologySpreadConstraints: [
    {
      maxSkew: 1,
      topologyKey: 'zone',
      whenUnsatisfiable: 'DoNotSchedule',
      labelSelector: { matchLabels: { app: 'web' } },
      ...constraint,
    },
  ],
});
const spread = (constraint, steps = [], nodes = ZONES) =>
  applying(
    [workload('Deployment', 'web', { replicas: 0 }, podSpec({}, spreading(constraint)))],
    [...steps, '2s kubectl scale deployment web --replicas=3'],
    { nodes },
  );
const avoiding = (term) => ({
  affinity: {
    podAntiAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: [
        { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: { app: 'web' } }, ...term },
      ],
    },
  },
});

/** For each gate: a release, a scenario, what to read from the run, and what that is with the gate off and with it on. */
// prettier-ignore
const CASES = {
  OrderedNamespaceDeletion: [33, { ...SLOW_TO_STOP, duration: '15s', steps: ['0s kubectl create ns shop; kubectl -n shop create cm keys; kubectl -n shop run web --image=web', '3s kubectl delete ns shop --wait=false'] },
    (result) => names(result, 'ConfigMap').includes('keys'), false, true],
  NamespaceDefaultLabelName: [21, applying([web]), (result) => last(result, 'Namespace').metadata.labels, undefined, { 'kubernetes.io/metadata.name': 'kube-node-lease' }],
  RootCAConfigMap: [20, applying([web]), count('ConfigMap'), 0, 4],
  PodDeletionCost: [21, applying([workload('ReplicaSet', 'web')], ['2s kubectl annotate pod --all controller.kubernetes.io/pod-deletion-cost=-5', '20s kubectl scale rs web --replicas=2', '25s kubectl scale rs web --replicas=1']),
    (result) => lastPod(result).metadata.annotations?.['controller.kubernetes.io/pod-deletion-cost'], '-5', undefined],
  LogarithmicScaleDown: [21, applying([workload('ReplicaSet', 'web', { replicas: 6 })], ['5s kubectl scale rs web --replicas=12', '120s kubectl scale rs web --replicas=6']),
    (result) => result.objects('Pod').some(({ metadata }) => !metadata.creationTimestamp.endsWith(':00Z')), false, true],
  DeploymentReplicaSetTerminatingReplicas: [34, applying([workload('Deployment', 'web', { replicas: 3 })], ['3s kubectl scale deployment web --replicas=1'], { ...SLOW_TO_STOP, duration: '30s' }),
    (result) => [10, 30].map((second) => result.objects('Deployment', second)[0].status.terminatingReplicas), [undefined, undefined], [2, 0]],
  StaleControllerConsistencyReplicaSet: [36, blind('replicaset', workload('ReplicaSet', 'web'), 'scale rs web --replicas=2'), (result) => last(result, 'ReplicaSet').status.observedGeneration, 2, 1],
  StaleControllerConsistencyDaemonSet: [36, blind('daemonset', workload('DaemonSet', 'agent'), 'set image ds agent app=web:2'), count('ControllerRevision'), 2, 1],
  StaleControllerConsistencyStatefulSet: [36, blind('statefulset', statefulSet(), 'set image sts db app=web:2'), count('ControllerRevision'), 2, 1],
  StaleControllerConsistencyJob: [36, blind('job', job('sleep 60'), 'get jobs'), (result) => jobStatus(result).active, undefined, 1],
  ScheduleDaemonSetPods: [12, applying([workload('DaemonSet', 'agent')]), (result) => result.events('Scheduled').length, 0, 1],
  DaemonSetUpdateSurge: [21, applying([workload('DaemonSet', 'agent', { updateStrategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } } })], ['3s kubectl set image ds agent app=web:2']),
    (result) => result.steps[0].stderr.includes('cannot be 0') || result.objects('Pod', 3.5).length, true, 2],
  StatefulSetMinReadySeconds: [22, applying([statefulSet({ replicas: 2, minReadySeconds: 30 })]), names, ['db-0', 'db-1'], ['db-0']],
  StatefulSetAutoDeletePVC: [23, applying([statefulSet({ persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' }, volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claimSpec() }] })], ['8s kubectl delete sts db']),
    count('PersistentVolumeClaim'), 1, 0],
  StatefulSetStartOrdinal: [26, applying([statefulSet({ ordinals: { start: 5 } })]), names, ['db-0'], ['db-5']],
  MaxUnavailableStatefulSet: [34, applying([statefulSet({ replicas: 4, updateStrategy: { rollingUpdate: { maxUnavailable: '50%' } } })], ['10s kubectl set image sts db app=web:2'], SLOW_TO_STOP),
    (result) => result.objects('Pod').filter(({ metadata }) => metadata.deletionTimestamp).map(({ metadata }) => metadata.name), ['db-3'], ['db-2', 'db-3']],
  StatefulSetRecreateStrategy: [37, applying([statefulSet({ updateStrategy: { type: 'Recreate' } })]), count('Pod'), 0, 1],
  PodIndexLabel: [28, applying([statefulSet()]), (result) => lastPod(result).metadata.labels['apps.kubernetes.io/pod-index'], undefined, '0'],
  TTLAfterFinished: [20, applying([job('true', { ttlSecondsAfterFinished: 1 })], [], { duration: '10s' }), count('Job'), 1, 0],
  CronJobControllerV2: [20, applying([cronJob({}, 'often', 'batch/v1beta1')], [], { duration: '75s' }), (result) => names(result, 'Job'), ['often-1735689660'], ['often-28928161']],
  CronJobTimeZone: [24, applying([cronJob({ schedule: '1 9 * * *', timeZone: 'Asia/Tokyo' })], [], { duration: '65s' }), count('Job'), 0, 1],
  CronJobsScheduledAnnotation: [28, applying([cronJob()], [], { duration: '65s' }),
    (result) => last(result, 'Job').metadata.annotations?.['batch.kubernetes.io/cronjob-scheduled-timestamp'], undefined, '2025-01-01T00:01:00Z'],
  IndexedJob: [21, applying([job('true', INDEXED)]), (result) => jobStatus(result).completedIndexes, undefined, '0,1'],
  SuspendJob: [21, applying([job('true', { suspend: true })]), count('Pod'), 1, 0],
  JobReadyPods: [23, applying([job('sleep 60')]), (result) => jobStatus(result).ready, undefined, 1],
  JobTrackingWithFinalizers: [24, applying([job('sleep 60')]), (result) => lastPod(result).metadata.finalizers, undefined, ['batch.kubernetes.io/job-tracking']],
  JobPodFailurePolicy: [25, applying([job('exit 3', { podFailurePolicy: { rules: [{ action: 'FailJob', onExitCodes: { operator: 'In', values: [3] } }] } })], [], { duration: '9s' }),
    (result) => condition(last(result, 'Job'), 'Failed'), undefined, 'True'],
  JobBackoffLimitPerIndex: [28, applying([job('exit $JOB_COMPLETION_INDEX', { ...INDEXED, backoffLimitPerIndex: 0 })], [], { duration: '9s' }), (result) => jobStatus(result).failedIndexes, undefined, '1'],
  JobPodReplacementPolicy: [28, applying([job('sleep 600', { podReplacementPolicy: 'Failed' })], ['3s kubectl delete pod --all --wait=false'], { duration: '25s' }), count('Pod'), 2, 1],
  JobSuccessPolicy: [30, applying([job('sleep ${JOB_COMPLETION_INDEX}00', { ...INDEXED, successPolicy: { rules: [{ succeededCount: 1 }] } })], [], { duration: '45s' }),
    (result) => condition(last(result, 'Job'), 'Complete'), undefined, 'True'],
  JobManagedBy: [34, applying([job('true', { managedBy: 'example.com/queue' })]), count('Pod'), 1, 0],
  ElasticIndexedJob: [27, applying([job('sleep 60', INDEXED)], [`2s kubectl patch job work -p '{"spec":{"completions":3,"parallelism":3}}'`]), count('Pod'), 2, 3],
  JobMutableNodeSchedulingDirectives: [23, applying([job('true', { suspend: true })], [`2s kubectl patch job work -p '{"spec":{"template":{"spec":{"nodeSelector":{"a":"b"}}}}}'`]),
    (result) => result.steps[1].exitCode, 1, 0],
  MutableSchedulingDirectivesForSuspendedJobs: [35, applying([job('sleep 60', { activeDeadlineSeconds: 10 })], [true, false].map((suspend, i) => `${3 + 10 * i}s kubectl patch job work -p '{"spec":{"suspend":${suspend}}}'`)),
    (result) => condition(last(result, 'Job'), 'FailureTarget'), 'True', undefined],
  EndpointSlice: [17, applying([web, service('web')]), (result) => names(result, 'EndpointSlice').some((name) => name.startsWith('web-')), false, true],
  EndpointSliceTerminatingCondition: [21, applying([web, service('web')], ['3s kubectl delete pod web --wait=false'], SLOW_TO_STOP),
    (result) => last(result, 'EndpointSlice').endpoints?.[0]?.conditions.terminating, undefined, true],
  EndpointSliceProxying: [19, served({}, ['6s control-plane stop endpointslice-controller', '10s kubectl label pod web app-']), (result) => lost(result) > 0, true, false],
  ProxyTerminatingEndpoints: [25, served({}, ['10s kubectl delete pod web --wait=false'], SLOW_TO_STOP), (result) => lost(result) > 0, true, false],
  IPv6DualStack: [20, applying([service('web')]), (result) => last(result, 'Service').spec.ipFamilies, undefined, ['IPv4']],
  ServiceInternalTrafficPolicy: [21, applying([service('web')]), (result) => last(result, 'Service').spec.internalTrafficPolicy, undefined, 'Cluster'],
  ServiceTrafficDistribution: [30, applying([service('web', { trafficDistribution: 'PreferClose' })]), (result) => last(result, 'Service').spec.trafficDistribution, undefined, 'PreferClose'],
  PreferSameTrafficDistribution: [33, applying([service('web', { trafficDistribution: 'PreferSameNode' })]), output, expect.stringContaining('supported values: "PreferClose"'), 'service/web created'],
  NetworkPolicyEndPort: [21, applying([web, service('web'), object('networking.k8s.io/v1', 'NetworkPolicy', 'range', { spec: { podSelector: {}, ingress: [{ ports: [{ port: 70, endPort: 90 }] }] } })], ['5s traffic web --for 1s']),
    (result) => [lost(result), result.notices.some((text) => text.includes('endPort has no effect'))], [10, true], [0, false]],
  ServiceLBNodePortControl: [20, applying([service('web', { type: 'LoadBalancer', allocateLoadBalancerNodePorts: false })]), (result) => last(result, 'Service').spec.ports[0].nodePort > 0, true, false],
  PodDisruptionConditions: [25, applying([web], ['3s kubectl taint node node-1 broken:NoExecute'], SLOW_TO_STOP), (result) => condition(lastPod(result), 'DisruptionTarget'), undefined, 'True'],
  PDBUnhealthyPodEvictionPolicy: [26, applying(
    [pod('web', { readinessProbe: PROBE }), object('policy/v1', 'PodDisruptionBudget', 'web', { spec: { minAvailable: 1, selector: { matchLabels: { app: 'web' } }, unhealthyPodEvictionPolicy: 'AlwaysAllow' } })],
    ['3s kubectl drain node-1 --force'], { images: { web: { healthyAfter: 'never' } } }), count('Pod'), 1, 0],
  HPAConfigurableTolerance: [34, applying(autoscaled(10, { behavior: { scaleUp: { tolerance: '0.02' } } }), ['0s load deployment/web 1060m'], { duration: '20s' }), count('Pod'), 10, 11],
  HPAContainerMetrics: [26, applying(autoscaled(1, { metrics: [{ type: 'ContainerResource', containerResource: { name: 'cpu', container: 'app', target: { type: 'Utilization', averageUtilization: 50 } } }] })), count('HorizontalPodAutoscaler'), 0, 1],
  HPAScaleToZero: [34, applying(autoscaled(1, { minReplicas: 0, metrics: [{ type: 'External', external: { metric: { name: 'queue' }, target: { type: 'Value', value: '5' } } }] }), ['0s load metric/queue 0'], { duration: '6m' }), count('Pod'), 1, 0],
  HPAGeneration: [37, applying(autoscaled(1, { minReplicas: 3 })), count('Pod'), 1, 3],
  TaintNodesByCondition: [12, applying([web], ['1s kubectl cordon node-1']), (result) => last(result, 'Node').spec.taints?.[0].key, undefined, 'node.kubernetes.io/unschedulable'],
  TaintBasedEvictions: [12, applying([pod('web', {}, { tolerations: [{ operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 5 }] })], DEAD_NODE, { nodes: 2, duration: '90s' }),
    (result) => lastPod(result).metadata.deletionTimestamp !== undefined, false, true],
  NodeLease: [14, applying([web], [], { flags: { kubelet: { 'node-status-update-frequency': '70s' } }, duration: '3m' }), (result) => result.events('NodeNotReady').length > 0, true, false],
  NodeOutOfServiceVolumeDetach: [24, applying([web], [...DEAD_NODE, '60s kubectl taint node --all node.kubernetes.io/out-of-service:NoExecute'], { duration: '100s' }), count('Pod'), 1, 0],
  SeparateTaintEvictionController: [29, applying([web], ['3s kubectl taint node node-1 broken:NoExecute']), (result) => result.events('TaintManagerEviction')[0].source.component, 'taint-controller', 'taint-eviction-controller'],
  PodPriority: [11, applying([], ['3s kubectl apply -f high.yaml'], { files: { 'app.yaml': [big('low')], 'high.yaml': [priorityClass('scheduling.k8s.io/v1beta1'), big('high', { priorityClassName: 'high' })] } }),
    (result) => names(result).includes('low'), true, false],
  NonPreemptingPriority: [18, applying([], ['3s kubectl apply -f high.yaml'], { files: { 'app.yaml': [big('low')], 'high.yaml': [priorityClass('scheduling.k8s.io/v1', { preemptionPolicy: 'Never' }), big('high', { priorityClassName: 'high' })] } }),
    names, ['high'], ['low', 'high']],
  EvenPodsSpread: [17, spread({}, ['1s kubectl cordon b']), placed, 3, 1],
  DefaultPodTopologySpread: [19, applying([workload('Deployment', 'web', { replicas: 12 })], [], { nodes: ['a', 'b', 'b', 'b'].map((zone, i) => ({ name: `${zone}${i}`, labels: { 'topology.kubernetes.io/zone': zone } })) }),
    (result) => result.objects('Pod').filter(({ spec }) => spec.nodeName === 'a0').length, 5, 4],
  MinDomainsInPodTopologySpread: [25, spread({ minDomains: 3 }), placed, 3, 2],
  NodeInclusionPolicyInPodTopologySpread: [25, spread({ nodeTaintsPolicy: 'Honor' }, ['1s kubectl taint node b full:NoSchedule']), placed, 1, 3],
  MatchLabelKeysInPodTopologySpread: [34, applying(['1', '2'].map((version) => labelled(pod(`web-${version}`, {}, { ...spreading({ matchLabelKeys: ['version'] }) }), { app: 'web', version })), [], {
    nodes: ZONES, steps: ['0s kubectl cordon b; kubectl apply -f app.yaml'] }), placed, 1, 2],
  PodAffinityNamespaceSelector: [21, applying([pod('shy', {}, avoiding({ namespaceSelector: {} }))], [], { steps: ['0s kubectl run web --image=web -l app=web -n kube-system; sleep 1; kubectl apply -f app.yaml'] }), placed, 2, 1],
  MatchLabelKeysInPodAffinity: [29, applying(['1', '2'].map((version) => labelled(pod(`web-${version}`, {}, avoiding({ matchLabelKeys: ['version'] })), { app: 'web', version }))), placed, 1, 2],
  PodSchedulingReadiness: [26, applying([pod('web', {}, { schedulingGates: [{ name: 'example.com/wait' }] })]), placed, 1, 0],
  SchedulerPopFromBackoffQ: [34, applying([web], [], { flags: { 'kube-scheduler': { podInitialBackoffSeconds: 10 } }, steps: ['0s kubectl cordon node-1; kubectl apply -f app.yaml', '1s kubectl uncordon node-1'] }), placed, 0, 1],
  MatchLabelKeysInPodTopologySpreadSelectorMerge: [34, applying([labelled(pod('web', {}, spreading({ matchLabelKeys: ['version'] })), { version: '1' })]),
    (result) => lastPod(result).spec.topologySpreadConstraints[0].labelSelector.matchExpressions, undefined, [{ key: 'version', operator: 'In', values: ['1'] }]],
  NominatedNodeNameForExpectation: [34, applying([storageClass('late', { volumeBindingMode: 'WaitForFirstConsumer' }), claim({ storageClassName: 'late' }), pod('web', ...mounting())]),
    (result) => result.versions('Pod').some(({ object: { status } }) => status.nominatedNodeName === 'node-1'), false, true],
  ReadWriteOncePod: [27, applying([claim({ accessModes: ['ReadWriteOncePod'] })]), output, expect.stringContaining('Unsupported value: "ReadWriteOncePod"'), 'persistentvolumeclaim/data created'],
  PersistentVolumeClaimUnusedSinceTime: [36, applying([claim()]), (result) => condition(last(result, 'PersistentVolumeClaim'), 'Unused'), undefined, 'True'],
  StartupProbe: [16, applying([pod('web', { startupProbe: { ...PROBE, failureThreshold: 60 }, livenessProbe: PROBE })], [], { images: { web: { healthyAfter: '10s' } }, duration: '15s' }), (result) => restarts(result) > 0, true, false],
  ExecProbeTimeout: [34, applying([pod('web', { livenessProbe: { exec: sh('sleep 2'), failureThreshold: 1 } })], [], { duration: '20s' }), (result) => restarts(result) > 0, false, true],
  ProbeTerminationGracePeriod: [22, applying([pod('web', { livenessProbe: { ...PROBE, terminationGracePeriodSeconds: 2 } })], ['5s pod hang web'], { ...SLOW_TO_STOP, duration: '15s' }), restarts, 0, 1],
  SetHostnameAsFQDN: [19, applying([pod('web', {}, { subdomain: 'sub', hostname: 'a', setHostnameAsFQDN: true })], ['5s kubectl exec web -- hostname']), output, 'a', 'a.sub.default.svc.cluster.local'],
  EphemeralContainers: [22, applying([web], ['5s kubectl debug web --image=tools']), (result) => lastPod(result).spec.ephemeralContainers?.length, undefined, 1],
  IdentifyPodOS: [23, applying([pod('web', {}, { os: { name: 'windows' } })]), (result) => lastPod(result).status.phase, 'Running', 'Failed'],
  GRPCContainerProbe: [23, applying([pod('web', { readinessProbe: { grpc: { port: 80 } } })]), output, expect.stringContaining('must specify a handler type'), 'pod/web created'],
  SidecarContainers: [28, applying([pod('web', {}, { initContainers: [{ name: 'proxy', image: 'proxy', restartPolicy: 'Always' }] })]), (result) => lastPod(result).status.phase, 'Pending', 'Running'],
  ContainerRestartRules: [34, applying([pod('web', { restartPolicy: 'Never', restartPolicyRules: [{ action: 'Restart', exitCodes: { operator: 'In', values: [42] } }] })], [], { images: { web: { exitsAfter: '2s', exitCode: [42, 1] } }, duration: '20s' }),
    (result) => (lastPod(result) ? [restarts(result), lastPod(result).status.phase] : output(result)), expect.stringContaining('restartPolicy: Forbidden: may not be set for non-init containers'), [1, 'Failed']],
  RestartAllContainersOnContainerExits: [35, applying([pod('web', { restartPolicy: 'Never', restartPolicyRules: [{ action: 'RestartAllContainers', exitCodes: { operator: 'In', values: [42] } }] })]), count('Pod'), 0, 1],
  ChangeContainerStatusOnKubeletRestart: [35, applying([pod('web', { readinessProbe: { ...PROBE, periodSeconds: 10 } })], ['20s node stop-kubelet node-1', '21s node start-kubelet node-1'], { duration: '40s' }),
    (result) => result.versions('Pod').some(({ t, object: one }) => t > 20 && condition(one, 'Ready') === 'False'), false, true],
  EnvFiles: [34, applying([pod('web', { env: [{ name: 'A', valueFrom: { fileKeyRef: { volumeName: 'env', path: 'a.env', key: 'A' } } }] }, { volumes: [{ name: 'env', emptyDir: {} }] })]), count('Pod'), 0, 1],
  GracefulNodeShutdown: [20, applying([web], ['5s node shutdown node-1'], { flags: { kubelet: { shutdownGracePeriod: '30s' } } }), (result) => lastPod(result).status.phase, 'Running', 'Failed'],
  GracefulNodeShutdownBasedOnPodPriority: [23, applying([web], ['5s node shutdown node-1'], { flags: { kubelet: { shutdownGracePeriodByPodPriority: [{ priority: 0, shutdownGracePeriodSeconds: 30 }] } } }), (result) => lastPod(result).status.phase, 'Running', 'Failed'],
  PLEGOnDemandRelist: [36, applying([web]), (result) => when(result, 'Pod', ({ status }) => status.phase === 'Running') - result.events('Started')[0].t < 0.05, false, true],
  KubeletCrashLoopBackOffMax: [34, { ...CRASHING, featureGates: { ReduceDefaultCrashLoopBackOffDecay: true }, duration: '10m' },
    (result) => result.versions('Pod').some(({ object: { status } }) => status.containerStatuses?.[0].state.waiting?.message?.includes('2m8s')), false, true],
  ReduceDefaultCrashLoopBackOffDecay: [34, CRASHING,
    (result) => result.versions('Pod').map(({ object: { status } }) => /back-off (\w+)/.exec(status.containerStatuses?.[0].state.waiting?.message)?.[1]).find(Boolean), '10s', expect.stringMatching(/^[12]s$/)],
  PodLifecycleSleepAction: [29, applying([pod('web', { lifecycle: { preStop: { sleep: { seconds: 5 } } } })]), count('Pod'), 0, 1],
  PodReadyToStartContainersCondition: [34, applying([web]), (result) => condition(lastPod(result), 'PodReadyToStartContainers'), undefined, 'True'],
  PodHostIPs: [28, applying([web]), (result) => lastPod(result).status.hostIPs?.length, undefined, 1],
  HostnameOverride: [34, applying([pod('web', {}, { hostnameOverride: 'shop.example.com' })], ['3s kubectl exec web -- hostname']), output, 'web', 'shop.example.com'],
  RecursiveReadOnlyMounts: [30, applying([web]), (result) => lastPod(result).status.containerStatuses[0].volumeMounts?.length, undefined, 1],
  InPlacePodVerticalScaling: [34, applying([big('web')]), (result) => lastPod(result).status.containerStatuses[0].resources, undefined, { requests: { cpu: '6' } }],
  InPlacePodVerticalScalingInitContainers: [36, applying([pod('web', { name: 'main' }, { initContainers: big('web').spec.containers })], [`1s ${resize('web', { requests: { cpu: '1' } }, 'initContainers')}`]), (result) => result.steps[1].exitCode, 1, 0],
  InPlacePodLevelResourcesVerticalScaling: [35, applying([pod('web', {}, { resources: { requests: { cpu: '1' } } })], [`1s kubectl patch pod web --subresource resize -p '{"spec":{"resources":{"requests":{"cpu":"2"}}}}'`]), (result) => lastPod(result).spec.resources.requests.cpu, '1', '2'],
  PodObservedGenerationTracking: [33, applying([web]), (result) => lastPod(result).status.observedGeneration, undefined, 1],
  CRDValidationRatcheting: [29, applying(SIZED, [STRICTER, `2s kubectl patch box a --type=merge -p '{"note":"b"}'`]), (result) => result.steps[2].exitCode, 1, 0],
  PodLevelResources: [32, applying([pod('web', {}, { resources: { requests: { cpu: '9' } } })]), placed, 1, 0],
  StorageObjectInUseProtection: [18, applying([claim(), pod('web', {}, { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] })], ['5s kubectl delete pvc data --wait=false']), count('PersistentVolumeClaim'), 0, 1],
  PodSecurity: [22, applying([object('v1', 'ConfigMap', 'keys')], ['0s kubectl label ns default pod-security.kubernetes.io/enforce=restricted', '1s kubectl run web --image web']), (result) => result.steps[2].exitCode, 0, 1],
  RelaxedEnvironmentVariableValidation: [32, applying([pod('web', { env: [{ name: 'Log:Level', value: 'a' }] })]), (result) => result.steps[0].exitCode, 1, 0],
  PodTopologyLabelsAdmission: [35, { nodes: 1, steps: ['0s kubectl label node node-1 --overwrite topology.kubernetes.io/zone=east', '1s kubectl run web --image web'] }, (result) => last(result, 'Pod').metadata.labels['topology.kubernetes.io/zone'], undefined, 'east'],
  RelaxedServiceNameValidation: [34, applying([object('v1', 'Service', '7up', { spec: { ports: [{ port: 80 }] } })]), (result) => result.steps[0].exitCode, 1, 0],
  MutablePodResourcesForSuspendedJobs: [35, applying([job('true', { suspend: true })], ['2s kubectl set resources job work --requests cpu=1']), (result) => result.steps[1].exitCode, 1, 0],
  ImmutableEphemeralVolumes: [18, applying([object('v1', 'ConfigMap', 'keys', { immutable: true })], [`1s kubectl patch cm keys -p '{"data":{"a":"b"}}'`]), (result) => result.steps[1].exitCode, 0, 1],
  BoundServiceAccountTokenVolume: [20, applying([web]), (result) => lastPod(result).spec.volumes?.some(({ projected }) => projected) ?? false, false, true],
  ServerSideApply: [15, { files: { 'a.yaml': web }, steps: ['0s kubectl apply --server-side -f a.yaml'] }, output, expect.stringContaining('UnsupportedMediaType'), expect.stringContaining('serverside-applied')],
  ServerSideFieldValidation: [24, applying([pod('web', { imag: 'web' })]), output, expect.stringContaining('ValidationError(Pod'), expect.stringContaining('Error from server (BadRequest)')],
};

test('every gate has a case', () => {
  expect(Object.keys(CASES)).toEqual([...modelledGates().keys()]);
});

test.each(Object.entries(CASES))('%s', (name, [minor, scenario, read, off, on]) => {
  const readWith = (isOn) =>
    read(run({ ...scenario, kubernetes: `1.${minor}`, featureGates: { ...scenario.featureGates, [name]: isOn } }));
  expect(off).not.toEqual(on);
  expect({ off: readWith(false), on: readWith(true) }).toEqual({ off, on });
});

test('with maxUnavailable, an outdated pod that is not ready holds up the update', () => {
  const spec = { replicas: 2, podManagementPolicy: 'Parallel' };
  const scenario = applying(
    [statefulSet(spec, podSpec({ image: 'bad', readinessProbe: PROBE }))],
    ['3s kubectl set image sts db app=web'],
    {
      images: { bad: { healthyAfter: 'never' } },
    },
  );
  const result = run({ ...scenario, featureGates: { MaxUnavailableStatefulSet: true } });
  expect(when(result, 'Pod', ({ metadata }) => metadata.deletionTimestamp)).toBeUndefined();
  expect(result.waits('StatefulSet', 'default/db')[0].because).toMatch(
    /may leave 1 pod unavailable.* db-0 counts against that/,
  );
  expect(when(run(scenario), 'Pod', ({ metadata }) => metadata.deletionTimestamp)).toBeGreaterThan(3);
});
