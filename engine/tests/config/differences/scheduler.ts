// The scheduler and volumes. differences.test.ts says how to write a case.
import { pod, podSpec, workload } from '../../run.ts';
import { applying, claim, mounting, object, placed } from '../objects.ts';
import { defaultClass, inZone, requiring, volume, zones } from '../storage.ts';

const HOST = 'kubernetes.io/hostname';
const asking = (cpu, memory) => ({ resources: { requests: { cpu, memory } } });
const on = (node) => ({ nodeSelector: { [HOST]: node } });
const nodeOf = (name) => (result) => result.objects('Pod').find(({ metadata }) => metadata.name === name).spec.nodeName;
const failures = (result) =>
  result.journal.filter(({ type, actor }) => type === 'wakeup' && actor === 'default-scheduler').length;
/** Applies `later` at 3s, after the command `first` and the objects `early`. */
const staged = (first, early, later, rest) => ({
  files: { 'early.yaml': early, 'later.yaml': later },
  steps: [
    `0s ${first}`,
    ...(early.length > 0 ? ['1s kubectl apply -f early.yaml'] : []),
    '3s kubectl apply -f later.yaml',
  ],
  ...rest,
});
const tainted = (one) => staged('kubectl taint node node-1 pool=db:NoSchedule', [], [one]);

const HUGE = applying([pod('web', asking('9'))]);
const LOST = pod('web', asking('9'), { nodeSelector: { disk: 'ssd' } });
const PINNED = applying(
  [
    pod('web', asking('9'), {
      affinity: {
        nodeAffinity: {
          requiredDuringSchedulingIgnoredDuringExecution: {
            nodeSelectorTerms: [{ matchFields: [{ key: 'metadata.name', operator: 'In', values: ['node-1'] }] }],
          },
        },
      },
    }),
  ],
  [],
  { nodes: 2 },
);
const PREEMPTING = staged(
  'true',
  [pod('low', asking('6')), object('scheduling.k8s.io/v1', 'PriorityClass', 'high', { value: 10 })],
  [pod('high', asking('6'), { priorityClassName: 'high' })],
);
const ranked = (name, value, cpu) => [
  object('scheduling.k8s.io/v1', 'PriorityClass', name, { value }),
  pod(name, asking(cpu), { priorityClassName: name }),
];
/** While `mid` waits for its victim to stop, `high` takes the room. */
const OUTBID = {
  files: { 'low.yaml': ranked('low', 1, '4'), 'mid.yaml': ranked('mid', 2, '6'), 'high.yaml': ranked('high', 3, '3') },
  images: { web: { stopsAfter: '5s' } },
  steps: ['0s kubectl apply -f low.yaml', '4s kubectl apply -f mid.yaml', '6s kubectl apply -f high.yaml'],
  duration: '40s',
};
const avoiding = (...apps) => ({
  affinity: {
    podAntiAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: apps.map((app) => ({
        labelSelector: { matchLabels: { app } },
        topologyKey: HOST,
      })),
    },
  },
});
const repelled = (old, later) => ({
  files: { 'old.yaml': [old], 'later.yaml': [later] },
  steps: ['0s kubectl apply -f old.yaml', '3s kubectl apply -f later.yaml', '5s kubectl delete pod old'],
  duration: '30s',
});
const spreading = (rest) => ({
  topologySpreadConstraints: [
    { maxSkew: 1, topologyKey: HOST, whenUnsatisfiable: 'DoNotSchedule', labelSelector: {}, ...rest },
  ],
});
const wanting = (app) => ({
  affinity: {
    podAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: HOST, labelSelector: { matchLabels: { app } } }],
    },
  },
});
/** `web` fits on node-1 once node-2 has as many pods that it counts. */
const SKEWED = applying(
  [
    pod('a', {}, on('node-1')),
    pod(
      'web',
      {},
      {
        ...on('node-1'),
        ...spreading({
          labelSelector: { matchExpressions: [{ key: 'app', operator: 'Exists' }] },
          nodeAffinityPolicy: 'Ignore',
        }),
      },
    ),
  ],
  ['20s kubectl run b --image=web:1 -l app=b'],
  { nodes: 2 },
);
const withSidecar = (name) =>
  pod(
    name,
    {},
    {
      initContainers: [
        { name: 'proxy', image: 'proxy', restartPolicy: 'Always', ports: [{ containerPort: 80, hostPort: 80 }] },
      ],
    },
  );
/** node-1 has less in use, and node-2 is in better balance. */
const unbalanced = (one, ...balanced) =>
  staged('true', [pod('a', asking('4', '1Mi'), on('node-1')), pod('b', asking(...balanced), on('node-2'))], [one], {
    nodes: 2,
  });

const web = pod('web', ...mounting());
const SINGLE = claim({ accessModes: ['ReadWriteOncePod'] });
const TWO_NODES = staged(
  'true',
  [claim(), pod('a', ...mounting('data', on('node-1')))],
  [pod('b', ...mounting('data', on('node-2')))],
  { nodes: 2 },
);
/** The node's host name is not its name. */
const RENAMED = staged(
  `kubectl label node node-1 ${HOST}=box --overwrite`,
  [volume('disk', requiring(HOST, 'box')), claim()],
  [web],
);

// prettier-ignore
export const CASES = {
  fitFailureSummary: [HUGE, 'failed to fit in any node', 'No nodes are available'],
  nodesAvailableMessage: [HUGE, 'No nodes are available', '0/1 nodes are available'],
  scheduledMessageNamespace: [applying([pod('web')]), 'assigned web to', 'assigned default/web to'],
  schedulerEventSeries: [HUGE, (result) => result.events('FailedScheduling')[0].count, 1, undefined],
  failedSchedulingNamesTaint: [tainted(pod('web')), 'had taints that', 'had taint {pool: db}'],
  taintsFilteredFirst: [tainted(pod('web', asking('9'))), 'Insufficient cpu', 'had taint'],
  affinityMessage: [applying([LOST]), "didn't match node selector", "didn't match Pod's node affinity"],
  affinitySelectorMessage: [applying([LOST]), "didn't match Pod's node affinity.", "didn't match Pod's node affinity/selector"],
  podAffinitySingleReason: [applying([pod('web', {}, wanting('db'))]),
    'affinity/anti-affinity', "available: 1 node(s) didn't match pod affinity rules."],
  preferencesOutweighResources: [staged('kubectl taint node node-2 pool=db:PreferNoSchedule', [pod('a', asking('7900m', '20Gi'), on('node-1'))],
    [pod('web', {}, { affinity: { nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, preference: { matchExpressions: [{ key: HOST, operator: 'In', values: ['node-2'] }] } }] } } })], { nodes: 2 }),
    nodeOf('web'), 'node-2', 'node-1'],
  untoleratedTaintMessage: [tainted(pod('web')), "that the pod didn't tolerate", 'untolerated taint {pool: db}'],
  preemptionInMessage: [HUGE, '', 'preemption: 0/1 nodes'],
  slowUnschedulableSweep: [{ ...HUGE, duration: '100s' }, failures, 2, 1],
  pinnedPodSkipsNodes: [PINNED, "1 node(s) didn't match", 'available: 1 Insufficient cpu. preemption'],
  everyFilterReports: [applying([LOST]), '', 'Insufficient cpu'],
  preFilterMessage: [applying([web]), 'available: 1 persistentvolumeclaim', 'available: persistentvolumeclaim'],
  firstFilterReports: [applying([LOST]), 'Insufficient cpu', ''],
  preemptorUidInEvent: [PREEMPTING, 'Preempted by a pod', /Preempted by pod [\da-f-]{36}/],
  pinnedPodMessage: [PINNED, '', "1 node(s) didn't satisfy plugin(s) [NodeAffinity]"],
  oversizedPodSkipsPreemption: [HUGE, 'No preemption victims', 'Preemption is not helpful'],
  failedSchedulingHidesTaint: [tainted(pod('web')), '{pool: db}', 'untolerated taint(s)'],
  resourceClaimsInMessage: [HUGE, '', 'no new claims to deallocate'],
  emptySpreadSelectorCountsNone: [staged('kubectl cordon node-2', [], [workload('Deployment', 'web', { replicas: 3 }, podSpec({}, spreading()))], { nodes: 2 }), placed, 1, 3],
  spreadRequeues: [SKEWED, nodeOf('web'), undefined, 'node-1'],
  requeuePreCheck: [applying([pod('web', asking('9'))], ['3s kubectl label node node-1 disk=ssd']), failures, 2, 1],
  requeueByReason: [applying([pod('web', asking('9'))], ['3s kubectl label node node-1 disk=ssd'], { behaviours: { requeuePreCheck: false } }), failures, 2, 1],
  balanceSkipsBestEffort: [unbalanced(pod('web'), '3', '12Gi'), nodeOf('web'), 'node-2', 'node-1'],
  sidecarHostPorts: [applying([withSidecar('a'), withSidecar('b')]), '', "FailedScheduling: 0/1 nodes are available: 1 node(s) didn't have free ports"],
  balanceScoresChange: [unbalanced(pod('web', asking('100m', '400Mi')), '3', '12Gi'), nodeOf('web'), 'node-2', 'node-1'],
  staleNominationCleared: [OUTBID, (result) => result.objects('Pod').find(({ metadata }) => metadata.name === 'mid').status.nominatedNodeName, 'node-1', undefined],
  existingAntiAffinityRequeues: [repelled(pod('old', {}, avoiding('web')), pod('web')), nodeOf('web'), undefined, 'node-1'],
  ownLabelsRequeue: [applying([pod('web', {}, wanting('db'))], ['3s kubectl label pod web app=db --overwrite']), nodeOf('web'), undefined, 'node-1'],
  anyAntiAffinityTermRequeues: [repelled(pod('old'), pod('web', {}, avoiding('old', 'other'))), nodeOf('web'), undefined, 'node-1'],
  resourceClaimsLeftOut: [HUGE, 'no new claims to deallocate', ''],
  preemptionSuccessInMessage: [PREEMPTING, '', 'found a potential placement for pod on node node-1, preempting 1 victims'],

  healthyNodesKeepVolumes: [applying([claim(), pod('web', ...mounting('data', { terminationGracePeriodSeconds: 600 }))], ['9s kubectl delete pod web --wait=false', '12s kubectl delete pod web --force'], { images: { web: { stopsAfter: '1h' } }, duration: '7m' }),
    (result) => result.objects('VolumeAttachment').length, 0, 1],
  newestDefaultClassWins: [applying([defaultClass('old'), defaultClass('new'), claim()], ['1s kubectl get pvc']), '2 default StorageClasses were found', /RWO +new/],
  retroactiveDefaultClass: [applying([claim(), defaultClass('late')], ['3s kubectl get pvc']), 'Pending', /Bound .* late/],
  localVolumeSkipsNodes: [RENAMED, 'Successfully assigned', 'nodeinfo not found for node name "box"'],
  silentMountTimeout: [{ ...TWO_NODES, duration: '3m' }, 'unattached volumes=[data]: timed out waiting for the condition', ''],
  localVolumeChecksEveryNode: [RENAMED, placed, 0, 1],
  volumeAffinityMessage: [applying([volume('disk', inZone('b')), claim(), web], [], { nodes: zones('a') }), 'had volume node affinity conflict', "didn't match PersistentVolume's node affinity"],
  singlePodVolumeMessage: [staged('true', [SINGLE, web], [pod('other', ...mounting())]), 'node has pod using PersistentVolumeClaim', 'already in-use by another pod'],
  waitingForDetachMessage: [TWO_NODES, 'Multi-Attach error for volume', 'Waiting for detach for volume'],
};
