import { describe, expect, test } from 'vitest';
import { pod, podSpec, run, workload } from '../run.ts';

const tolerations = ['not-ready', 'unreachable'].map((name) => ({
  key: `node.kubernetes.io/${name}`,
  operator: 'Exists',
  effect: 'NoExecute',
  tolerationSeconds: 10,
}));
const powerOff = (numbers) => numbers.map((number) => `10s node power-off node-${number}`);
const isTainted = ({ spec }) => spec.taints?.some(({ effect }) => effect === 'NoExecute') ?? false;
const tainted = (result, second?) =>
  result
    .objects('Node', second)
    .filter(isTainted)
    .map(({ metadata }) => metadata.name)
    .toSorted();
const taintTimes = (result) =>
  [
    ...new Map(
      result
        .versions('Node')
        .filter(({ object }) => isTainted(object))
        .toReversed()
        .map(({ t, object }) => [object.metadata.name, t]),
    ).values(),
  ].toReversed();

describe('a StatefulSet pod on a node without power', () => {
  const play = (kubernetes, ...later) =>
    run({
      kubernetes,
      duration: '20m',
      files: { 'db.yaml': workload('StatefulSet', 'db', { serviceName: 'db' }, podSpec({}, { tolerations })) },
      steps: ['0s kubectl apply -f db.yaml', '10s node power-off --hosting db-0', ...later],
    });
  const node = "$(kubectl get pod db-0 -o jsonpath='{.spec.nodeName}')";
  const outOfService = `10m kubectl taint node ${node} node.kubernetes.io/out-of-service:NoExecute`;
  const replacedAt = (result) => result.versions('Pod').filter(({ type }) => type === 'ADDED')[1]?.t;

  test('stays Terminating, unready but with ready containers, and is not replaced', () => {
    const result = play('1.16', outOfService);
    const [{ metadata, status }] = result.objects('Pod');
    expect(metadata.deletionGracePeriodSeconds).toBe(30);
    expect(Object.fromEntries(status.conditions.map((condition) => [condition.type, condition.status]))).toMatchObject({
      Ready: 'False',
      ContainersReady: 'True',
    });
    expect(replacedAt(result)).toBeUndefined();
  });

  test.each([
    ['a forced delete', '1.16', '10m kubectl delete pod db-0 --force --grace-period=0', 0, 2],
    ['deleting the Node', '1.16', `10m kubectl delete node ${node}`, 0, 22],
    ['deleting the Node, after a quarantine', '1.17', `10m kubectl delete node ${node}`, 40, 62],
    ['the out-of-service taint', '1.26', outOfService, 0, 22],
    ["the node's return", '1.16', '10m node power-on --hosting db-0', 0, 15],
  ])('is freed by %s on %s', (_, kubernetes, step, least, most) => {
    const result = play(kubernetes, step);
    expect(replacedAt(result) - 600).toBeGreaterThanOrEqual(least);
    expect(replacedAt(result) - 600).toBeLessThan(most);
    expect(result.objects('StatefulSet')[0].status.readyReplicas).toBe(1);
  });
});

test.each([
  ['1.4', []],
  ['1.10', ['NodeLost']],
])('on %s a timer evicts after 5 minutes, and leaves %j', (kubernetes, reasons) => {
  const result = run({
    kubernetes,
    duration: '10m',
    files: { 'app.yaml': pod('web', {}, { nodeName: 'node-1' }) },
    steps: ['0s kubectl create -f app.yaml', ...powerOff([1])],
  });
  const { t } = result.versions('Pod').find(({ object }) => object.metadata.deletionTimestamp);
  expect(Math.abs(t - 310)).toBeLessThan(15);
  expect(result.objects('Pod').map(({ status }) => status.reason)).toEqual(reasons);
});

test('a zone starts to evict one node every 10 seconds', () => {
  const times = taintTimes(run({ nodes: 8, duration: '3m', steps: powerOff([1, 2, 3]) }));
  expect(times.slice(1).map((time, i) => Math.round(time - times[i]))).toEqual([10, 10]);
});

test('a small zone that is mostly down stops evicting, and resumes as it recovers', () => {
  const steps = powerOff([1, 2, 3, 4]);
  const stopped = run({ nodes: 5, duration: '10m', steps });
  const spared = stopped.objects('Node').filter((node) => node.spec.taints && !isTainted(node));
  expect(spared.length).toBeGreaterThanOrEqual(2);
  expect(stopped.waits('Node', spared[0].metadata.name)[0].because).toContain('55%');

  const resumed = run({
    nodes: 5,
    duration: '10m',
    steps: [...steps, '5m node power-on node-1', '5m node power-on node-2'],
  });
  expect(tainted(resumed)).toEqual(['node-3', 'node-4']);
});

test('evictions begin once one node of a dead cluster returns', () => {
  const result = run({ duration: '8m', steps: [...powerOff([1, 2, 3]), '5m node power-on node-3'] });
  expect(tainted(result, 290)).toEqual([]);
  expect(tainted(result)).toEqual(['node-1', 'node-2']);
});

test('the taint of a dead node comes back when it is removed', () => {
  const result = run({
    steps: [...powerOff([1]), '2m kubectl taint node node-1 node.kubernetes.io/unreachable:NoExecute-'],
  });
  const later = result.versions('Node', 'node-1').filter(({ t }) => t >= 120);
  expect(later.map(({ object }) => isTainted(object))).toEqual([false, true]);
});

test('a node that stays dead costs nothing', () => {
  const work = (duration) => run({ duration, steps: powerOff([1]) }).work;
  expect(work('48h')).toBe(work('3h'));
});
