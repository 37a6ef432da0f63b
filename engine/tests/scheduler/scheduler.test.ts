import { expect, test } from 'vitest';
import { pod, podSpec, run, workload } from '../run.ts';

const cpu = (amount) => ({ resources: { requests: { cpu: amount } } });
const zoned = (count, zones) =>
  Array.from({ length: count }, (_, i) => ({
    name: `node-${i + 1}`,
    labels: { 'topology.kubernetes.io/zone': `zone-${Math.floor((i * zones) / count)}` },
  }));
const apply = (objects, rest = {}) =>
  run({ files: { 'app.yaml': objects }, ...rest, steps: ['0s kubectl apply -f app.yaml', ...(rest.steps ?? [])] });
const placed = (result) =>
  Object.fromEntries(result.objects('Pod').map(({ metadata, spec }) => [metadata.name, spec.nodeName]));
const priorityClass = (name, value) => ({
  apiVersion: 'scheduling.k8s.io/v1',
  kind: 'PriorityClass',
  metadata: { name },
  value,
});

function countBy(result, group = (node) => node) {
  const counts = new Map();
  for (const node of Object.values(placed(result))) counts.set(group(node), (counts.get(group(node)) ?? 0) + 1);
  return [...counts.values()];
}

test.each(['1.16', '1.34'])('replicas are spread over nodes and zones on %s', (kubernetes) => {
  const result = apply(workload('Deployment', 'web', { replicas: 6 }), { kubernetes, nodes: zoned(6, 2) });
  expect(countBy(result)).toEqual([1, 1, 1, 1, 1, 1]);
});

test('a cluster that is only sampled still meets hard constraints', () => {
  const labelSelector = { matchLabels: { app: 'web' } };
  const template = podSpec(
    {},
    {
      topologySpreadConstraints: [
        { maxSkew: 1, topologyKey: 'topology.kubernetes.io/zone', whenUnsatisfiable: 'DoNotSchedule', labelSelector },
      ],
      affinity: {
        podAntiAffinity: {
          requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: 'kubernetes.io/hostname', labelSelector }],
        },
      },
    },
  );
  const nodes = zoned(150, 3);
  const result = apply(workload('Deployment', 'web', { replicas: 60 }, template), { nodes });
  expect(countBy(result)).toHaveLength(60);
  expect(countBy(result, (name) => JSON.stringify(nodes.find((node) => node.name === name).labels))).toEqual([
    20, 20, 20,
  ]);
});

test('preferences decide between nodes that fit', () => {
  const preference = { matchExpressions: [{ key: 'kubernetes.io/hostname', operator: 'In', values: ['node-2'] }] };
  const podAffinityTerm = { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: { app: 'picky' } } };
  const result = run({
    files: {
      'app.yaml': [
        pod('picky', cpu('4'), {
          affinity: { nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, preference }] } },
        }),
        pod(
          'friend',
          {},
          {
            affinity: {
              podAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, podAffinityTerm }] },
            },
          },
        ),
        pod('plain', cpu('1')),
      ],
    },
    steps: ['0s kubectl taint node node-1 slow:PreferNoSchedule', '0s kubectl apply -f app.yaml'],
  });
  expect(placed(result)).toEqual({ picky: 'node-2', friend: 'node-2', plain: 'node-3' });
});

test('preemption spares what a budget protects, and takes no more victims than it needs', () => {
  const budget = {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name: 'kept' },
    spec: { minAvailable: 1, selector: { matchLabels: { app: 'kept' } } },
  };
  const result = run({
    nodes: 2,
    files: {
      'app.yaml': [
        priorityClass('middle', 10),
        priorityClass('high', 100),
        budget,
        pod('kept', cpu('8'), { nodeName: 'node-1' }),
        pod('large', cpu('5'), { nodeName: 'node-2', priorityClassName: 'middle' }),
        pod('small', cpu('2'), { nodeName: 'node-2' }),
      ],
      'urgent.yaml': pod('urgent', cpu('5'), { priorityClassName: 'high' }),
    },
    steps: ['0s kubectl apply -f app.yaml', '10s kubectl apply -f urgent.yaml'],
  });
  expect(placed(result)).toEqual({ kept: 'node-1', small: 'node-2', urgent: 'node-2' });
});

test('preemption removes a pod whose anti-affinity keeps the newcomer out', () => {
  const term = { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: { app: 'urgent' } } };
  const loner = pod(
    'loner',
    {},
    { nodeName: 'node-1', affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } } },
  );
  const result = apply(
    [
      priorityClass('high', 100),
      loner,
      pod('bystander', {}, { nodeName: 'node-1' }),
      pod('urgent', {}, { priorityClassName: 'high' }),
    ],
    // From 1.32 to 1.35 the victim's deletion does not retry the newcomer: see the recording `affinity-hints`.
    { nodes: 1, kubernetes: '1.31' },
  );
  expect(placed(result)).toEqual({ bystander: 'node-1', urgent: 'node-1' });
});

test.each([
  ['1.16', "0/1 nodes are available: 1 node(s) had taints that the pod didn't tolerate."],
  ['1.20', "0/1 nodes are available: 1 node(s) had taint {team: data}, that the pod didn't tolerate."],
  [
    '1.25',
    '0/1 nodes are available: 1 node(s) had untolerated taint {team: data}. preemption: 0/1 nodes are available: 1 Preemption is not helpful for scheduling.',
  ],
])('FailedScheduling has the wording of %s', (kubernetes, message) => {
  const result = run({
    kubernetes,
    nodes: 1,
    files: { 'app.yaml': pod('web') },
    steps: ['0s kubectl taint node node-1 team=data:NoSchedule', '0s kubectl apply -f app.yaml'],
  });
  expect(result.events('FailedScheduling')[0].message).toBe(message);
});

test.each([
  ['a cordon', 'kubectl cordon node-1', pod('web')],
  ['a taint', 'kubectl taint node node-1 team=data:NoSchedule', pod('web')],
  ['a selector', 'true', pod('web', {}, { nodeSelector: { disk: 'ssd' } })],
  ['a large request', 'true', pod('web', { resources: { requests: { cpu: '20500m', memory: '100Gi' } } })],
  [
    'node affinity',
    'true',
    pod(
      'web',
      {},
      {
        affinity: {
          nodeAffinity: {
            requiredDuringSchedulingIgnoredDuringExecution: {
              nodeSelectorTerms: [{ matchExpressions: [{ key: 'cores', operator: 'Gt', values: ['3'] }] }],
            },
          },
        },
      },
    ),
  ],
  ['a GPU', 'true', pod('web', { resources: { limits: { 'example.com/gpu': '2' } } })],
  ['a gate', 'true', pod('web', {}, { schedulingGates: [{ name: 'example.com/hold' }] })],
  [
    'a missing claim',
    'true',
    pod('web', {}, { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] }),
  ],
])('each cure for %s gets the pod running', (_, setUp, manifest) => {
  const play = (...later) =>
    run({
      nodes: 1,
      files: { 'app.yaml': manifest },
      steps: [`0s ${setUp}`, '1s kubectl apply -f app.yaml', ...later],
    });
  const [{ cures }] = play().waits('Pod', 'default/web');
  expect(cures).not.toHaveLength(0);
  for (const cure of cures) {
    const cured = play({ at: '10s', run: cure.run });
    expect(cured.objects('Pod')[0].status.phase).toBe('Running');
    expect(cured.waits('Pod', 'default/web')).toEqual([]);
  }
});

test.each([
  ['3', 'node-1'],
  ['2.5', undefined],
  ['0x10', undefined],
])('Gt compares only whole numbers, so the label %s gives %s', (size, node) => {
  const nodeSelectorTerms = [{ matchExpressions: [{ key: 'size', operator: 'Gt', values: ['1'] }] }];
  const affinity = { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } };
  const result = apply(pod('web', {}, { affinity }), { nodes: [{ name: 'node-1', labels: { size } }] });
  expect(placed(result)).toEqual({ web: node });
});

test('a pending pod that is deleted, and that a finalizer holds, is skipped', () => {
  const held = pod('held', {}, { nodeSelector: { pool: 'web' } });
  held.metadata.finalizers = ['example.com/hold'];
  const result = apply(held, {
    steps: ['3s kubectl delete pod held --wait=false', '5s kubectl label node node-1 pool=web'],
  });
  expect(placed(result)).toEqual({ held: undefined });
  expect(result.events('FailedScheduling').at(-1).message).toBe('skip schedule deleting pod: default/held');
});

test('in preemption, no budget covers a pod without labels', () => {
  const spec = { minAvailable: 2, selector: { matchExpressions: [{ key: 'tier', operator: 'DoesNotExist' }] } };
  const bare = {
    ...pod('bare', cpu('8'), { nodeName: 'node-1', priorityClassName: 'middle' }),
    metadata: { name: 'bare' },
  };
  const result = run({
    nodes: 2,
    files: {
      'app.yaml': [
        priorityClass('middle', 10),
        priorityClass('high', 100),
        { apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', metadata: { name: 'all' }, spec },
        bare,
        pod('low', cpu('8'), { nodeName: 'node-2' }),
      ],
      'urgent.yaml': pod('urgent', cpu('5'), { priorityClassName: 'high' }),
    },
    steps: ['0s kubectl apply -f app.yaml', '10s kubectl apply -f urgent.yaml'],
  });
  expect(placed(result)).toEqual({ low: 'node-2', urgent: 'node-1' });
  expect(result.objects('Pod').map(({ status }) => status.nominatedNodeName)).toEqual([undefined, undefined]);
});

test('on 1.25, room on a node that a taint also bars does not have a pod tried again', () => {
  const tolerations = [{ operator: 'Exists' }];
  const result = run({
    kubernetes: '1.25',
    nodes: [{ name: 'node-1', cpu: 2, taints: ['closed=yes:NoSchedule'] }],
    files: { 'first.yaml': pod('first', cpu('1500m'), { tolerations }), 'second.yaml': pod('second', cpu('1500m')) },
    steps: ['0s kubectl apply -f first.yaml', '3s kubectl apply -f second.yaml', '10s kubectl delete pod first'],
    duration: '30s',
  });
  expect(placed(result)).toEqual({ second: undefined });
  expect(result.objects('Pod')[0].status.conditions[0].message).toMatch(/1 Insufficient cpu, .* untolerated taint/);
});
