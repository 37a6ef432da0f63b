import { expect, test } from 'vitest';
import { pod, run, workload } from '../run.ts';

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
