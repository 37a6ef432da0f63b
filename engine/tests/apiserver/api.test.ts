import { describe, expect, test } from 'vitest';
import { checkManifest } from '../../model/schema/check.ts';
import { fieldsAt } from '../../model/schema/table.ts';
import { pod, podSpec, run, workload } from '../run.ts';

const object = (apiVersion, kind, name, rest) => ({ apiVersion, kind, metadata: { name }, ...rest });
const notices = ({ journal }) => journal.filter(({ type }) => type === 'notice').map(({ reason }) => reason);
const apply = (manifests, rest = {}, ...steps) =>
  run({ nodes: 1, ...rest, files: { 'a.yaml': manifests }, steps: ['0s kubectl apply -f a.yaml', ...steps] });

describe('API versions', () => {
  const beta = object('extensions/v1beta1', 'Deployment', 'web', {
    spec: { template: { metadata: { labels: { app: 'web' } }, spec: podSpec() } },
  });

  test('an old version brings its own defaults, and is stored under the preferred one', () => {
    const [deployment] = apply(beta, { kubernetes: '1.15' }).objects('Deployment');
    expect(deployment).toMatchObject({
      apiVersion: 'apps/v1',
      metadata: { labels: { app: 'web' } },
      spec: {
        selector: { matchLabels: { app: 'web' } },
        strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 1 } },
        revisionHistoryLimit: 2147483647,
      },
      status: { availableReplicas: 1 },
    });
  });

  test('a removed version is refused, unless its removal is switched off', () => {
    expect(apply(beta, { kubernetes: '1.16' }).printed[0]).toContain('no matches for kind "Deployment"');
    expect(apply(beta, { behaviours: { betaWorkloadsRemoved: false } }).objects('Pod')).toHaveLength(1);
  });

  test.each([
    ['autoscaling/v1', { targetCPUUtilizationPercentage: 60 }],
    [
      'autoscaling/v2beta1',
      { metrics: [{ type: 'Resource', resource: { name: 'cpu', targetAverageUtilization: 60 } }] },
    ],
  ])('an autoscaler of %s is converted', (apiVersion, target) => {
    const spec = { scaleTargetRef: { kind: 'Deployment', name: 'web' }, maxReplicas: 3, ...target };
    const result = apply(object(apiVersion, 'HorizontalPodAutoscaler', 'web', { spec }), { kubernetes: '1.24' });
    expect(result.objects('HorizontalPodAutoscaler')[0].spec.metrics).toEqual([
      { type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 60 } } },
    ]);
  });
});

describe('what has no effect is said', () => {
  test('a field that the release lacks is dropped', () => {
    const result = apply(pod('web', {}, { schedulingGates: [{ name: 'hold' }] }), { kubernetes: '1.26' });
    expect(result.objects('Pod')[0].status.phase).toBe('Running');
    expect(notices(result)).toEqual([expect.stringContaining('spec.schedulingGates was dropped')]);
  });

  test('a custom kind is stored and listed, with one notice', () => {
    const widgets = ['a', 'b'].map((name) => object('example.com/v1', 'Widget', name, { spec: { size: 1 } }));
    const result = apply(widgets, {}, '1s kubectl get widgets -o name');
    expect(result.printed[1]).toBe('widget.example.com/a\nwidget.example.com/b');
    expect(notices(result)).toEqual(['Widget objects are stored and listed, but have no effect.']);
  });

  test('a misspelt built-in kind is not taken for a custom one', () => {
    expect(apply(object('apps/v1', 'Deploymnet', 'web')).printed[0]).toContain('no matches for kind "Deploymnet"');
  });
});

describe('admission', () => {
  test("a pod gets its account's pull secrets, and the default priority class", () => {
    const result = apply([
      object('v1', 'ServiceAccount', 'quiet', {
        automountServiceAccountToken: false,
        imagePullSecrets: [{ name: 'key' }],
      }),
      object('scheduling.k8s.io/v1', 'PriorityClass', 'usual', { value: 7, globalDefault: true }),
      pod('web', {}, { serviceAccountName: 'quiet', tolerations: [{ operator: 'Exists' }] }),
    ]);
    const { spec } = result.objects('Pod')[0];
    expect(spec).toMatchObject({ priority: 7, priorityClassName: 'usual', imagePullSecrets: [{ name: 'key' }] });
    expect(spec.tolerations).toEqual([{ operator: 'Exists' }]);
    expect(spec.volumes).toBeUndefined();
  });

  test('a scoped quota counts only the pods in its scope', () => {
    const result = run({
      files: {
        'quota.yaml': object('v1', 'ResourceQuota', 'idle', { spec: { hard: { pods: 1 }, scopes: ['BestEffort'] } }),
        'pods.yaml': [pod('a'), pod('b', { resources: { requests: { cpu: 1 } } }), pod('c')],
      },
      steps: ['0s kubectl apply -f quota.yaml', '5s kubectl apply -f pods.yaml'],
    });
    expect(result.objects('Pod').map(({ metadata }) => metadata.name)).toEqual(['a', 'b']);
    expect(result.printed[1]).toContain('exceeded quota: idle, requested: pods=1, used: pods=1, limited: pods=1');
  });

  test('the pods of a ReplicaSet share their containers', () => {
    const [first, second] = apply(workload('ReplicaSet', 'web', { replicas: 2 })).objects('Pod');
    expect(first.spec.containers[0].volumeMounts).toHaveLength(1);
    expect(first.spec.containers).toBe(second.spec.containers);
  });
});

describe('deletion', () => {
  test('a second delete can shorten the grace period, but not lengthen it', () => {
    const result = apply(
      pod('web', {}, { terminationGracePeriodSeconds: 60 }),
      { images: { web: { stopsAfter: 'never' } } },
      '10s kubectl delete pod web --wait=false',
      '12s kubectl delete pod web --wait=false --grace-period=90',
      '14s kubectl delete pod web --wait=false --grace-period=20',
    );
    const deadlines = new Set(result.versions('Pod').map((change) => change.object.metadata.deletionTimestamp));
    expect([...deadlines].slice(1, 3)).toEqual(['2025-01-01T00:01:10Z', '2025-01-01T00:00:30Z']);
  });

  test('events last an hour', () => {
    const result = apply(pod('web'), { duration: '2h' });
    expect(result.objects('Event', 3500).length).toBeGreaterThan(0);
    expect(result.objects('Event', 3700)).toEqual([]);
  });
});

test('apply removes what it once set, and keeps what others set', () => {
  const env = (...names) =>
    workload('Deployment', 'web', {}, podSpec({ env: names.map((name) => ({ name, value: '1' })) }));
  const result = run({
    files: { 'old.yaml': env('A', 'B'), 'new.yaml': env('B', 'D') },
    steps: [
      '0s kubectl apply -f old.yaml',
      '0s kubectl set env deployment/web C=1',
      '0s kubectl scale deployment/web --replicas=2',
      '0s kubectl apply -f new.yaml',
    ],
  });
  const { replicas, template } = result.objects('Deployment')[0].spec;
  expect([replicas, ...template.spec.containers[0].env.map(({ name }) => name)]).toEqual([2, 'B', 'D', 'C']);
});

test('the schema locates each problem, and knows the fields around it', () => {
  const { problems } = checkManifest('Pod', pod('web', { imag: 'web:1' }, { nodeSelector: { fast: true } }));
  expect(problems.map(({ fault, path }) => [fault, path])).toEqual([
    ['unknown', ['spec', 'containers', 0, 'imag']],
    ['type', ['spec', 'nodeSelector', 'fast']],
  ]);
  expect(fieldsAt('Pod', ['spec', 'containers', 0]).get('imagePullPolicy').values).toContain('Never');
});

test("a policy that changes between a ReplicaSet's pods applies to the later ones only", () => {
  const limits = { limits: [{ type: 'Container', defaultRequest: { cpu: '7m' } }] };
  const result = run({
    files: {
      'web.yaml': workload('ReplicaSet', 'web', { replicas: 2 }),
      'range.yaml': { apiVersion: 'v1', kind: 'LimitRange', metadata: { name: 'range' }, spec: limits },
    },
    steps: [
      '0s kubectl apply -f web.yaml',
      '5s kubectl apply -f range.yaml && kubectl scale rs web --replicas=4',
      '10s kubectl create priorityclass usual --value=5 --global-default && kubectl scale rs web --replicas=5',
      `15s kubectl patch sa default -p '{"automountServiceAccountToken":false}' && kubectl scale rs web --replicas=6`,
    ],
  });
  expect(
    result
      .objects('Pod')
      .map(({ metadata, spec }) => [
        spec.containers[0].resources.requests?.cpu,
        metadata.annotations !== undefined,
        spec.priority,
        spec.volumes?.length,
      ]),
  ).toEqual([
    [undefined, false, 0, 1],
    [undefined, false, 0, 1],
    ['7m', true, 0, 1],
    ['7m', true, 0, 1],
    ['7m', true, 5, 1],
    ['7m', true, 5, undefined],
  ]);
});
