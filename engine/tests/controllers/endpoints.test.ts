import { expect, test } from 'vitest';
import { compareText } from '../../util/json.ts';
import { pod, podSpec, run, workload } from '../run.ts';

const service = (spec) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name: 'web' },
  spec: { selector: { app: 'web' }, ports: [{ port: 80 }], ...spec },
});

const play = (objects, steps = [], rest = {}) =>
  run({ steps: ['0s kubectl apply -f app.yaml', ...steps], files: { 'app.yaml': objects }, ...rest });

const slicesOf = (result, second) =>
  result.objects('EndpointSlice', second).filter(({ metadata }) => metadata.generateName === 'web-');

test('a slice holds 100 pods, and one empty slice stays when all have gone', () => {
  const steps = ['60s kubectl scale deployment web --replicas=0'];
  const result = play([service(), workload('Deployment', 'web', { replicas: 130 })], steps, { duration: '2m' });
  expect(slicesOf(result, 59).map(({ endpoints }) => endpoints.length)).toEqual([100, 30]);
  expect(slicesOf(result)).toMatchObject([{ endpoints: null, ports: null }]);
  expect(result.waits('Service', 'default/web')[0].because).toContain('app=web');
});

test('a named port is looked up in each pod', () => {
  const listening = (name, containerPort) => ({
    ...pod(name, { ports: [{ name: 'http', containerPort }] }),
    metadata: { name, labels: { app: 'web' } },
  });
  const result = play([
    service({ ports: [{ port: 80, targetPort: 'http' }] }),
    listening('a', 8080),
    listening('b', 9090),
  ]);
  const served = slicesOf(result).map(({ endpoints, ports }) => `${endpoints[0].targetRef.name}:${ports[0].port}`);
  expect(served.toSorted()).toEqual(['a:8080', 'b:9090']);
});

test('a pod leaves a Service with its label, and the Endpoints go with the Service', () => {
  const result = play([service(), pod('web')], ['10s kubectl label pod web app-', '20s kubectl delete service web']);
  const endpoints = (second) => result.objects('Endpoints', second).find(({ metadata }) => metadata.name === 'web');
  expect(endpoints(9).subsets[0].addresses).toHaveLength(1);
  expect(endpoints(11).subsets).toBeUndefined();
  expect(endpoints(21)).toBeUndefined();
  expect(slicesOf(result)).toEqual([]);
});

test('before 1.22 a terminating pod leaves its slice at once', () => {
  const conditions = (kubernetes) => {
    const images = { 'web:1': { stopsAfter: 'never' } };
    const result = play([service(), pod('web')], ['10s kubectl delete pod web'], { kubernetes, images });
    return slicesOf(result, 15)[0].endpoints?.[0].conditions;
  };
  expect(conditions('1.21')).toBeUndefined();
  expect(conditions('1.22')).toEqual({ ready: false, serving: true, terminating: true });
});

test('past 1,000 addresses, Endpoints list the first ready pods by address, as pods leave and come back', () => {
  const probed = podSpec({ readinessProbe: { httpGet: { port: 80 }, periodSeconds: 1 } });
  const some = '$(kubectl get pods --field-selector spec.nodeName=node-1 -o name | head -30)';
  const steps = [
    `100s for name in ${some}; do pod hang $name; done`,
    `120s for name in ${some}; do pod recover $name; done`,
    '140s kubectl scale deployment web --replicas=990',
  ];
  const result = play([service(), workload('Deployment', 'web', { replicas: 1020 }, probed)], steps, { nodes: 12 });
  const seen = [99, 119, 139, 169].map((second) => {
    const { metadata, subsets } = result.objects('Endpoints', second).find((one) => one.metadata.name === 'web');
    const ready = result.objects('Pod', second).filter(({ status }) => status.containerStatuses[0].ready);
    const first = ready.slice(0, 1000).map(({ status }) => status.podIP);
    expect(subsets[0].addresses.map(({ ip }) => ip)).toEqual(first.toSorted(compareText));
    const mark = metadata.annotations['endpoints.kubernetes.io/over-capacity'];
    return [first.length, subsets[0].notReadyAddresses?.length, mark];
  });
  expect(seen).toEqual([
    [1000, undefined, 'truncated'],
    [990, 10, 'truncated'],
    [1000, undefined, 'truncated'],
    [990, undefined, undefined],
  ]);
});

test('a write is dated by the latest change in readiness among the pods that are left', () => {
  const labelled = (name) => ({ ...pod(name), metadata: { name, labels: { app: 'web' } } });
  const result = run({
    files: { 'service.yaml': service(), 'a.yaml': labelled('a'), 'b.yaml': labelled('b') },
    steps: [
      '0s kubectl apply -f service.yaml',
      '10s kubectl apply -f a.yaml',
      '30s kubectl apply -f b.yaml',
      '50s kubectl delete pod b',
    ],
  });
  const [a, b] = result.objects('Pod', 49).map(({ status }) => status.conditions.find(({ type }) => type === 'Ready'));
  const dateAt = (second) =>
    result.objects('Endpoints', second).find(({ metadata }) => metadata.name === 'web').metadata.annotations[
      'endpoints.kubernetes.io/last-change-trigger-time'
    ];
  expect([29, 49, 79].map(dateAt)).toEqual([a, b, a].map(({ lastTransitionTime }) => lastTransitionTime));
});
