import { expect, test } from 'vitest';
import { pod, run, workload } from '../run.ts';

const configMap = (name, metadata) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, ...metadata } });
const names = (result, kind, second?) =>
  result
    .objects(kind, second)
    .map(({ metadata }) => metadata.name)
    .filter((name) => name !== 'kube-root-ca.crt');

function own(dependent, ...owners) {
  const references = owners.map(
    (name) =>
      `{"apiVersion":"v1","kind":"ConfigMap","name":"${name}","blockOwnerDeletion":true,"uid":"'$(kubectl get cm ${name} -o jsonpath='{.metadata.uid}')'"}`,
  );
  return `1s kubectl patch cm ${dependent} -p '{"metadata":{"ownerReferences":[${references.join()}]}}'`;
}

const withConfigMaps = (...steps) =>
  run({
    files: { 'app.yaml': ['a', 'b', 'c'].map((name) => configMap(name)) },
    steps: ['0s kubectl apply -f app.yaml', ...steps],
  });

test('an object stays until its last owner is gone', () => {
  const result = withConfigMaps(own('c', 'a', 'b'), '10s kubectl delete cm a', '20s kubectl delete cm b');
  const dependent = result.objects('ConfigMap', 19).find(({ metadata }) => metadata.name === 'c');
  expect(dependent.metadata.ownerReferences.map(({ name }) => name)).toEqual(['b']);
  expect(names(result, 'ConfigMap')).toEqual([]);
});

test('a foreground deletion gets through a cycle of owners', () => {
  expect(
    names(withConfigMaps(own('a', 'b'), own('b', 'a'), '10s kubectl delete cm a --cascade=foreground'), 'ConfigMap'),
  ).toEqual(['c']);
});

test('what was deleted while the control plane was down is collected when it returns', () => {
  const result = run({
    files: { 'app.yaml': workload('Deployment', 'web', { replicas: 2 }) },
    steps: [
      '0s kubectl apply -f app.yaml',
      '10s control-plane stop',
      '11s kubectl delete deployment web',
      '30s control-plane start',
    ],
  });
  expect(result.objects('Pod', 29)).toHaveLength(2);
  expect([...result.objects('ReplicaSet'), ...result.objects('Pod')]).toEqual([]);
});

test('a namespace held by a finalizer costs nothing, and goes once that is removed', () => {
  const play = (at) =>
    run({
      files: { 'app.yaml': configMap('held', { finalizers: ['example.com/hold'] }) },
      steps: [
        '0s kubectl create ns shop',
        '0s kubectl apply -n shop -f app.yaml',
        '5s kubectl delete ns shop --wait=false',
        `${at} kubectl patch cm held -n shop -p '{"metadata":{"finalizers":null}}'`,
      ],
    });
  const [soon, late] = [play('3h'), play('48h')];
  expect(names(late, 'Namespace', 3600)).toContain('shop');
  expect(names(late, 'Namespace')).not.toContain('shop');
  expect(late.work - soon.work).toBeLessThan(20);
});

const claim = (storageClassName?) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name: 'data' },
  spec: { storageClassName, accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
});
const user = pod('db', {}, { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] });

test('a provisioned volume goes with its claim, which waits for its pod', () => {
  const result = run({
    files: { 'app.yaml': [claim(), user] },
    steps: ['0s kubectl apply -f app.yaml', '10s kubectl delete pvc data', '20s kubectl delete pod db'],
  });
  expect(result.objects('PersistentVolume', 19)[0].status.phase).toBe('Bound');
  expect([...result.objects('PersistentVolumeClaim'), ...result.objects('PersistentVolume')]).toEqual([]);
});

test('a class that waits for its first consumer provisions only then', () => {
  const late = {
    apiVersion: 'storage.k8s.io/v1',
    kind: 'StorageClass',
    metadata: { name: 'late' },
    provisioner: 'example.com/disks',
    volumeBindingMode: 'WaitForFirstConsumer',
  };
  const result = run({
    files: { 'claim.yaml': [late, claim('late')], 'pod.yaml': user },
    steps: ['0s kubectl apply -f claim.yaml', '20s kubectl apply -f pod.yaml'],
  });
  expect(result.objects('PersistentVolume', 19)).toEqual([]);
  expect(result.objects('Pod')[0].status.phase).toBe('Running');
});

test('the cure for a missing class gets its pod running', () => {
  const play = (...later) =>
    run({ files: { 'app.yaml': [claim('fast'), user] }, steps: ['0s kubectl apply -f app.yaml', ...later] });
  const stuck = play();
  expect(stuck.waits('Pod', 'default/db')[0].on).toEqual([{ kind: 'PersistentVolumeClaim', key: 'default/data' }]);
  const [cure] = stuck.waits('PersistentVolumeClaim', 'default/data')[0].cures;
  expect(play({ at: '20s', run: cure.run }).objects('Pod')[0].status.phase).toBe('Running');
});
