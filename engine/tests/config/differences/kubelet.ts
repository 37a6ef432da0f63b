// The kubelet. differences.test.ts says how to write a case.
import { expect } from 'vitest';
import { pod, workload } from '../../run.ts';
import { applying, condition, last, PROBE, sh, when } from '../objects.ts';

const between = (least, most) =>
  expect.toSatisfy((value) => value >= least && value <= most, `from ${least} to ${most}`);
const web = (container, spec, steps, rest) => applying([pod('web', container, spec)], steps, rest);
const WEB = web();
const lastPod = (result) => last(result, 'Pod');
const podHas = (type) => (result) => condition(lastPod(result), type);
const nodeHas = (type) => (result) => condition(last(result, 'Node'), type);
const nodeLabel = (key) => (result) => last(result, 'Node').metadata.labels[key];
const reason = (result) => lastPod(result).status.reason;
const readyAt = (result) => when(result, 'Pod', (one) => condition(one, 'Ready') === 'True');
const goneAt = (result) => when(result, 'Pod', (_, type) => type === 'DELETED');
const changeAt = (change) => (result) => result.journal.find((entry) => entry.change === change).time / 1000;
const statuses = (result) => result.versions('Pod').map(({ object }) => object.status);
const sysctl = (name) => web({}, { securityContext: { sysctls: [{ name, value: '1' }] } });
const slowProbe = (periodSeconds) => ({ httpGet: { port: 80 }, periodSeconds });
const HANGS_WHILE_STOPPING = web(
  { readinessProbe: PROBE },
  {},
  ['5s kubectl delete pod web --wait=false', '8s pod hang web'],
  { images: { web: { stopsAfter: 'never' } }, duration: '25s' },
);
/** Its exec probe starts to fail when the pod is deleted. */
const UNREADY_ON_SIGTERM = web(
  {
    ...sh('trap "rm /tmp/ready" TERM; touch /tmp/ready; while true; do sleep 1; done'),
    readinessProbe: { exec: { command: ['cat', '/tmp/ready'] }, periodSeconds: 1, failureThreshold: 1 },
  },
  {},
  ['5s kubectl delete pod web --wait=false'],
  { duration: '20s' },
);
const many = (replicas, steps, rest) => applying([workload('Deployment', 'web', { replicas })], steps, rest);

const STUBBORN = { images: { web: { stopsAfter: 'never' } } };
const DELETE = '5s kubectl delete pod web --wait=false';
const HOOKED = web(
  { lifecycle: { preStop: { exec: { command: ['sleep', '8'] } } } },
  { terminationGracePeriodSeconds: 10 },
  [DELETE],
  { ...STUBBORN, duration: '30s' },
);
const CRASHING = web(sh('exit 1'), {}, [], { duration: '10s' });
const MISSING = web({}, {}, ['20s kubectl get pod web -o yaml'], { images: { web: { missing: true } } });
const TAINTED = {
  nodes: 1,
  files: { 'app.yaml': pod('web', {}, { nodeName: 'node-1' }) },
  steps: ['0s kubectl taint node node-1 a=b:NoExecute', '1s kubectl apply -f app.yaml'],
};

// prettier-ignore
export const CASES = {
  initializedOutlastsReboot: [applying([pod('web', {}, { initContainers: [{ name: 'first', image: 'web', command: ['sleep', '9'] }] })], ['15s node power-off node-1', '16s node power-on node-1'], { duration: '24s' }),
    (result) => last(result, 'Pod').status.conditions.find(({ type }) => type === 'Initialized').status, 'False', 'True'],
  initializedCondition: [WEB, podHas('Initialized'), undefined, 'True'],
  deletionCancelsExecProbes: [UNREADY_ON_SIGTERM, podHas('Ready'), 'False', 'True'],
  execProbesSurviveDeletion: [UNREADY_ON_SIGTERM, podHas('Ready'), 'True', 'False'],
  platformLabels: [WEB, nodeLabel('beta.kubernetes.io/os'), undefined, 'linux'],
  pidPressure: [WEB, nodeHas('PIDPressure'), undefined, 'False'],
  containersReadyCondition: [WEB, podHas('ContainersReady'), undefined, 'True'],
  outOfDiskRemoved: [WEB, nodeHas('OutOfDisk'), 'False', undefined],
  stablePlatformLabels: [WEB, nodeLabel('kubernetes.io/os'), undefined, 'linux'],
  eventsNameContainers: [WEB, /Started container$/m, 'Started container app'],
  podIPsField: [WEB, (result) => lastPod(result).status.podIPs?.length, undefined, 1],
  pullDurationInEvent: [WEB, /image "web:1"$(?![^]*" in \d)/m, /pulled image "web:1" in \d/],
  probesStartAtOnce: [web({ readinessProbe: slowProbe(50) }, {}, [], { duration: '1m' }), readyAt, between(4, 55), between(0, 3)],
  manualReadinessProbe: [web({ readinessProbe: slowProbe(50) }, {}, [], { duration: '1m' }), readyAt, between(49, 53), between(0, 3)],
  quotedRequestUrl: [
    web({ readinessProbe: PROBE }, {}, [], { images: { web: { healthyAfter: 'never' } } }),
    'failed: Get http://',
    'failed: Get "http://',
  ],
  deletionStopsProbes: [HANGS_WHILE_STOPPING, podHas('Ready'), 'False', 'True'],
  readinessProbedWhileTerminating: [HANGS_WHILE_STOPPING, podHas('Ready'), 'True', 'False'],
  sidecarProbeSurvivesCrash: [
    web({ readinessProbe: PROBE }, { restartPolicy: 'Never', initContainers: [{ name: 'proxy', image: 'proxy', restartPolicy: 'Always', startupProbe: { ...slowProbe(1), failureThreshold: 60 } }] }, [],
      { images: { proxy: { healthyAfter: ['never', 'never', '0s'], exitsAfter: ['2s', '2s', 'never'] } }, duration: '40s' }),
    (result) => lastPod(result).status.phase, 'Pending', 'Running',
  ],
  sidecarFollowsImage: [web({}, { initContainers: [{ name: 'proxy', image: 'proxy:1', restartPolicy: 'Always' }] }, ['5s kubectl set image pod/web proxy=proxy:2']), '', 'definition changed'],
  startupMakesReady: [web({ startupProbe: slowProbe(2) }, {}, [], { duration: '2m' }), readyAt, between(55, 100), between(0, 5)],
  shutdownSaysTerminated: [web({}, {}, ['5s node shutdown node-1'], { flags: { kubelet: { shutdownGracePeriod: '30s' } } }), reason, 'Shutdown', 'Terminated'],
  podWorkerStopsPods: [web({}, {}, [DELETE]), (result) => goneAt(result) < 6.5, false, true],
  graceRestartsAfterHook: [HOOKED, changeAt('sigkill'), between(15, 16), between(23, 24)],
  kubeletChecksOs: [applying([{ ...pod('web'), metadata: { name: 'web', labels: { 'kubernetes.io/os': 'windows' } } }]), reason, undefined, 'PodOSSelectorNodeLabelDoesNotMatch'],
  terminalPhaseAfterStop: [web({}, { activeDeadlineSeconds: 5, terminationGracePeriodSeconds: 10 }, [], { ...STUBBORN, duration: '25s' }),
    (result) => when(result, 'Pod', ({ status }) => status.phase === 'Failed'), between(5, 7), between(15, 18)],
  kubeletChecksTaints: [TAINTED, '', 'Predicate TaintToleration failed'],
  podFailedReason: [web(sh('exit 1'), { restartPolicy: 'Never' }), (result) => lastPod(result).status.conditions.find(({ type }) => type === 'Ready').reason, 'ContainersNotReady', 'PodFailed'],
  terseHookEvents: [web({ lifecycle: { postStart: { exec: { command: ['false'] } } } }), 'FailedPostStartHook: Exec lifecycle hook', 'FailedPostStartHook: PostStartHook failed'],
  backOffEventNamesContainer: [CRASHING, /restarting failed container$/m, 'restarting failed container app in pod'],
  rejectionSaysSo: [web({}, { nodeName: 'node-1', nodeSelector: { a: 'b' } }, ['3s kubectl get pod web -o yaml']), 'Pod Predicate', 'Pod was rejected: Predicate'],
  pullWaitInEvent: [WEB, '', 'including waiting'],
  fasterKubeletClient: [many(40, [], { duration: '8s' }), (result) => last(result, 'ReplicaSet').status.readyReplicas === 40, false, true],
  statusUpdatesCoalesce: [many(20, [], { flags: { kubelet: { 'kube-api-qps': 5, 'kube-api-burst': 1 } }, duration: '30s' }),
    (result) => statuses(result).filter(({ containerStatuses }) => containerStatuses?.[0].state.waiting).length === 20, true, false],
  deletedPodsFinish: [web({}, {}, [DELETE]), (result) => statuses(result).at(-1).phase, 'Running', 'Succeeded'],
  hookCountsAgainstGrace: [HOOKED, changeAt('sigkill'), between(23, 24), between(15, 16)],
  missingPullSecretEvent: [web({}, { imagePullSecrets: [{ name: 'registry' }] }), '', 'Unable to retrieve some image pull secrets (registry)'],
  safeKeepaliveSysctls: [sysctl('net.ipv4.tcp_keepalive_time'), reason, 'SysctlForbidden', undefined],
  imageSizeInEvent: [WEB, '', 'Image size: '],
  zeroGraceHonoured: [web({}, {}, ['5s kubectl delete pod web --force --grace-period=0'], { ...STUBBORN, duration: '40s' }), changeAt('sigkill'), between(35, 36), between(7, 8)],
  manualProbeResetsPeriod: [web({ readinessProbe: slowProbe(20) }, {}, ['15s kubectl label pod web a=b'], { images: { web: { healthyAfter: '17s' } }, duration: '40s' }), readyAt, between(20, 22), between(35, 37)],
  createdEventColon: [WEB, 'Created container app', 'Created container: app'],
  backOffKeepsPullError: [MISSING, (result) => statuses(result).map(({ containerStatuses }) => containerStatuses?.[0].state.waiting).find((waiting) => waiting?.reason === 'ImagePullBackOff').message.includes('not found'), false, true],
  safeBufferSysctls: [sysctl('net/ipv4/tcp_rmem'), reason, 'SysctlForbidden', undefined],
  probeErrorSaysUnknown: [web({ readinessProbe: { ...PROBE, httpGet: { port: 'none' } } }), 'probe errored: ', 'probe errored and resulted in unknown state: '],
  namelessContainerEvents: [WEB, 'Started container app', 'Container started'],
  pulledImagesChecked: [CRASHING, /already present on machine$/m, 'already present on machine and can be accessed by the pod'],
  promptSandboxCondition: [web({}, {}, [], { images: { web: { pullTime: '1m' } } }), podHas('PodReadyToStartContainers'), 'False', 'True'],
};
