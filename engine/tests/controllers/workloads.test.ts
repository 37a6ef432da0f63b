import { describe, expect, test } from 'vitest';
import { claimSpec, statefulSet } from '../config/objects.ts';
import { podSpec, run, workload } from '../run.ts';

const names = (objects) => objects.map(({ metadata }) => metadata.name).toSorted();
const images = (pods) => pods.map(({ spec }) => spec.containers[0].image).toSorted();
const probed = podSpec({ readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1 } });
const broken = { images: { 'web:2': { healthyAfter: 'never' } } };

const play = (object, steps, scenario) =>
  run({ files: { 'app.yaml': object }, steps: ['0s kubectl apply -f app.yaml', ...steps], ...scenario });

// The names are from the recordings rolling-update, statefulset-forced-rollback and daemonset-surge-and-on-delete.
test.each([
  ['Deployment', 'web-85bb55797d', { httpGet: { path: '/', port: 8080 }, periodSeconds: 1 }],
  ['StatefulSet', 'db-b87f6c8cb', { httpGet: { path: '/', port: 8080 }, periodSeconds: 1 }],
  ['DaemonSet', 'manual-85d8488c9b', undefined],
])('a %s hashes its template as a real cluster does: %s', (kind, expected, readinessProbe) => {
  const [name] = expected.split('-');
  const result = play(workload(kind, name, {}, podSpec({ image: `${name}:1`, readinessProbe })), []);
  expect(names([...result.objects('ReplicaSet'), ...result.objects('ControllerRevision')])).toEqual([expected]);
});

describe('ReplicaSet', () => {
  test('it does not adopt a pod that has finished', () => {
    const result = run({
      files: { 'app.yaml': workload('ReplicaSet', 'web') },
      steps: [
        '0s kubectl run done --image=web:1 --labels=app=web --restart=Never --command -- true',
        '10s kubectl apply -f app.yaml',
      ],
    });
    expect(result.objects('Pod').map(({ metadata }) => metadata.ownerReferences?.length)).toEqual([undefined, 1]);
  });

  const refusedAtFirst = (kubernetes) => {
    const result = run({
      kubernetes,
      files: { 'app.yaml': { ...workload('ReplicaSet', 'web', { replicas: 20 }), apiVersion: 'extensions/v1beta1' } },
      steps: ['0s kubectl create quota none --hard=pods=0', '5s kubectl apply -f app.yaml'],
    });
    const firstRetry = result.journal.findIndex((entry) => entry.type === 'wakeup' && entry.failures === 1);
    return result.journal
      .slice(0, firstRetry)
      .filter((entry) => entry.type === 'failure' && entry.target.kind === 'Pod');
  };

  test('slow start meets a refusal once, rather than once for each pod', () => {
    expect(refusedAtFirst('1.7')).toHaveLength(20);
    expect(refusedAtFirst('1.8')).toHaveLength(1);
  });
});

test.each([
  ['ReplicaSet', { serviceAccountName: 'robot' }],
  ['StatefulSet', { priorityClassName: 'urgent' }],
  ['DaemonSet', { serviceAccountName: 'robot' }],
])('the cure for a %s whose pods are refused for %o works at once', (kind, spec) => {
  const set = workload(kind, 'web', {}, podSpec({}, spec));
  const [{ cures }] = play(set, []).waits(kind, 'default/web');
  expect(play(set, [`1h ${cures[0].run}`], { nodes: 1 }).objects('Pod')).toHaveLength(1);
});

describe('Deployment', () => {
  const deployment = (spec) => workload('Deployment', 'web', { replicas: 4, ...spec }, probed);

  test('a stuck rollout gives its arithmetic, and after its deadline a cure', () => {
    const steps = ['20s kubectl set image deployment/web app=web:2'];
    const stuck = play(deployment({ progressDeadlineSeconds: 20 }), steps, broken);
    const [wait] = stuck.waits('Deployment', 'default/web');
    expect(wait.because).toMatch(
      /4 desired \+ 1 surge = 5 pods, and has 5.*4 − 1 unavailable = 3 available, and has 3/,
    );
    expect(wait.on).toEqual([{ kind: 'ReplicaSet', key: `default/${stuck.objects('ReplicaSet')[1].metadata.name}` }]);

    const cured = play(deployment({ progressDeadlineSeconds: 20 }), [...steps, `50s ${wait.cures[0].run}`], broken);
    expect(images(cured.objects('Pod'))).toEqual(Array(4).fill('web:1'));
    expect(cured.waits('Deployment', 'default/web')).toEqual([]);
  });

  test('rollbackTo restores a template, and its ReplicaSet takes the next revision', () => {
    const rollBack = (revision) => `kubectl patch deployment web -p '{"spec":{"rollbackTo":{"revision":${revision}}}}'`;
    const result = play(
      { ...deployment(), apiVersion: 'extensions/v1beta1' },
      ['20s kubectl set image deployment/web app=web:2', `50s ${rollBack(7)}`, `60s ${rollBack(0)}`],
      { kubernetes: '1.6' },
    );
    expect(result.events('DeploymentRollbackRevisionNotFound')).toHaveLength(1);
    expect(images(result.objects('Pod'))).toEqual(Array(4).fill('web:1'));
    expect(result.objects('ReplicaSet')[0].metadata.annotations).toMatchObject({
      'deployment.kubernetes.io/revision': '3',
      'deployment.kubernetes.io/revision-history': '1',
    });
  });

  test('a taken ReplicaSet name raises the collision count', () => {
    const [taken] = names(play(deployment(), []).objects('ReplicaSet'));
    const result = play([workload('ReplicaSet', taken, { replicas: 0 }), deployment()], []);
    expect(result.objects('Deployment')[0].status).toMatchObject({ collisionCount: 1, availableReplicas: 4 });
  });

  test('it adopts the ReplicaSets that an orphaning delete left, and replaces no pod', () => {
    const result = play(deployment(), [
      '10s kubectl delete deployment web --cascade=orphan',
      '20s kubectl apply -f app.yaml',
    ]);
    expect(result.objects('ReplicaSet')[0].metadata.ownerReferences[0].uid).toBe(
      result.objects('Deployment')[0].metadata.uid,
    );
    expect(names(result.objects('Pod'))).toEqual(names(result.objects('Pod', 9)));
  });
});

describe('StatefulSet', () => {
  const set = (spec) => workload('StatefulSet', 'db', { replicas: 3, serviceName: 'db', ...spec }, probed);
  const update = '20s kubectl set image statefulset/db app=web:2';

  test('a partition is named as the reason for old pods, and its cure updates them', () => {
    const partitioned = set({ updateStrategy: { rollingUpdate: { partition: 2 } } });
    const held = play(partitioned, [update]);
    expect(images(held.objects('Pod'))).toEqual(['web:1', 'web:1', 'web:2']);
    const [{ cures }] = held.waits('StatefulSet', 'default/db');
    const cured = play(partitioned, [update, `50s ${cures[0].run}`]);
    expect(images(cured.objects('Pod'))).toEqual(Array(3).fill('web:2'));
    expect(cured.waits('StatefulSet', 'default/db')).toEqual([]);
  });

  test('after a rollback, Parallel replaces the broken pod where OrderedReady waits for it', () => {
    const rolledBack = (podManagementPolicy) =>
      play(set({ podManagementPolicy }), [update, '30s kubectl rollout undo statefulset/db'], broken);
    expect(images(rolledBack('Parallel').objects('Pod'))).toEqual(Array(3).fill('web:1'));
    expect(rolledBack('OrderedReady').waits('StatefulSet', 'default/db')).toMatchObject([
      { on: [{ key: 'default/db-2' }], cures: [{ run: 'kubectl delete pod/db-2' }] },
    ]);
  });

  test('a failed pod is replaced', () => {
    const result = play(set({ replicas: 1 }), ['10s node pressure --hosting db-0 memory'], {
      images: { web: { stopsAfter: 'never' } },
      duration: '2m',
    });
    const [first] = result.objects('Pod', 9);
    const [last] = result.objects('Pod');
    expect(result.versions('Pod').map(({ object }) => object.status.phase)).toContain('Failed');
    expect(last.status.phase).toBe('Running');
    expect(last.spec.nodeName).not.toBe(first.spec.nodeName);
  });

  test('an adopted pod that lacks its claim holds up the set until it is made anew', () => {
    const volumeClaimTemplates = [{ metadata: { name: 'data' }, spec: claimSpec() }];
    const files = { 'app.yaml': statefulSet(), 'new.yaml': statefulSet({ replicas: 2, volumeClaimTemplates }) };
    const steps = ['5s kubectl delete sts db --cascade=orphan; kubectl apply -f new.yaml'];
    const stuck = play(undefined, steps, { files });
    expect(stuck.events('FailedUpdate')[0].message).toMatch(/update Pod db-0 .* pod updates may not change/);
    expect(names(stuck.objects('Pod'))).toEqual(['db-0']);
    const [{ cures }] = stuck.waits('StatefulSet', 'default/db');
    expect(play(undefined, [...steps, `20s ${cures[0].run}`], { files }).objects('Pod')).toHaveLength(2);
  });

  test('a claim that has another controller outlives its set', () => {
    const volumeClaimTemplates = [{ metadata: { name: 'data' }, spec: claimSpec() }];
    const owner = '{"apiVersion":"v1","kind":"Node","name":"node-1","controller":true,"uid":"\'$uid\'"}';
    const result = play(statefulSet({ volumeClaimTemplates }), [
      `5s uid=$(kubectl get node node-1 -o jsonpath={.metadata.uid}); kubectl patch pvc data-db-0 -p '{"metadata":{"ownerReferences":[${owner}]}}'`,
      `6s kubectl patch sts db -p '{"spec":{"persistentVolumeClaimRetentionPolicy":{"whenDeleted":"Delete"}}}'`,
      '7s kubectl delete pod db-0',
      '15s kubectl delete sts db',
    ]);
    expect(result.events('ConflictingController')).not.toEqual([]);
    expect(result.objects('PersistentVolumeClaim')[0].metadata.ownerReferences).toMatchObject([{ kind: 'Node' }]);
  });

  test('the claim of a pod that was refused is deleted with its set', () => {
    const volumeClaimTemplates = [{ metadata: { name: 'data' }, spec: claimSpec() }];
    const app = statefulSet({ volumeClaimTemplates, persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' } });
    const result = run({
      files: { 'app.yaml': app },
      steps: [
        '0s kubectl create quota none --hard=pods=0',
        '2s kubectl apply -f app.yaml',
        '15s kubectl delete sts db',
      ],
    });
    expect(result.versions('Pod')).toEqual([]);
    expect(result.versions('PersistentVolumeClaim')).not.toEqual([]);
    expect(result.objects('PersistentVolumeClaim')).toEqual([]);
  });

  test('maxUnavailable holds on 1.35 and 1.37, but not on the releases before them', () => {
    const set = statefulSet({ replicas: 3, updateStrategy: { rollingUpdate: { maxUnavailable: 2 } } }, probed);
    const replaced = (kubernetes) =>
      play(set, ['15s kubectl set image sts db app=web:2'], { kubernetes, ...broken })
        .versions('Pod')
        .filter(({ type }) => type === 'DELETED').length;
    expect(['1.34', '1.35', '1.36', '1.37'].map(replaced)).toEqual([1, 2, 1, 2]);
  });

  test('a change of retention policy reaches the claims that exist', () => {
    const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
    const policy = '{"spec":{"persistentVolumeClaimRetentionPolicy":{"whenScaled":"Delete"}}}';
    const result = play(set({ volumeClaimTemplates: [{ metadata: { name: 'data' }, spec }] }), [
      '20s kubectl scale statefulset db --replicas=2',
      `30s kubectl patch statefulset db -p '${policy}'`,
      '40s kubectl scale statefulset db --replicas=1',
    ]);
    expect(names(result.objects('PersistentVolumeClaim'))).toEqual(['data-db-0', 'data-db-2']);
  });
});

describe('DaemonSet', () => {
  test('a percentage of maxUnavailable rounds up, and is never exceeded', () => {
    const set = workload(
      'DaemonSet',
      'agent',
      { updateStrategy: { rollingUpdate: { maxUnavailable: '25%' } } },
      probed,
    );
    const result = play(set, ['20s kubectl set image daemonset/agent app=web:2'], {
      nodes: 9,
      images: { 'web:2': { healthyAfter: '3s' } },
    });
    const rolling = result.versions('DaemonSet').filter(({ t }) => t > 20);
    expect(Math.min(...rolling.map(({ object }) => object.status.numberAvailable))).toBe(6);
    expect(images(result.objects('Pod'))).toEqual(Array(9).fill('web:2'));
  });

  test('its deleted revision comes back', () => {
    const result = play(workload('DaemonSet', 'agent'), ['10s kubectl delete controllerrevisions --all']);
    expect(result.objects('ControllerRevision')).toHaveLength(1);
  });

  test('before 1.12 a notice says that the room on a node is not checked', () => {
    const notices = (kubernetes, resources) =>
      play(workload('DaemonSet', 'agent', {}, podSpec({ resources })), [], { kubernetes }).notices.length;
    const requests = { cpu: '1' };
    expect([notices('1.11', { requests }), notices('1.11'), notices('1.12', { requests })]).toEqual([1, 0, 0]);
  });

  test('a pod that keeps failing is replaced with a doubling back-off', () => {
    const set = workload('DaemonSet', 'agent', {}, podSpec({ resources: { requests: { cpu: '100' } } }));
    // Before the scheduler placed these pods, it was the kubelet that found them too large.
    const result = play(set, [], { kubernetes: '1.11', nodes: 1, duration: '5m' });
    const times = result.versions('Pod').flatMap(({ type, t }) => (type === 'ADDED' ? t : []));
    const gaps = times.slice(1).map((t, i) => t - times[i]);
    expect(gaps.slice(-3).map((gap) => Math.round(gap))).toEqual([32, 64, 128]);
  });

  test('it covers a node that joins or is cordoned, and adopts its orphans', () => {
    const result = play(workload('DaemonSet', 'agent'), [
      '5s kubectl cordon node-1',
      '10s node add node-4',
      '30s kubectl delete daemonset agent --cascade=orphan',
      '40s kubectl apply -f app.yaml',
    ]);
    expect(result.objects('DaemonSet')[0].status).toMatchObject({ desiredNumberScheduled: 4, numberAvailable: 4 });
    expect(names(result.objects('Pod'))).toEqual(names(result.objects('Pod', 29)));
  });
});

test.each([
  ['1.20', 'web:2'],
  ['1.21', 'web:1'],
])('on %s a history of one keeps %s after a return to the first template', (kubernetes, kept) => {
  const images = ['web:2', 'web:1', 'web:3'].map((image, i) => `${i + 1}0s kubectl set image deploy/web app=${image}`);
  const files = { 'app.yaml': workload('Deployment', 'web', { revisionHistoryLimit: 1 }) };
  const result = run({ kubernetes, files, steps: ['0s kubectl apply -f app.yaml', ...images] });
  expect(result.objects('ReplicaSet').map(({ spec }) => spec.template.spec.containers[0].image)).toEqual([
    kept,
    'web:3',
  ]);
});

test.each([
  ['1.25', 0],
  ['1.27', 3],
])('on %s a DaemonSet whose pods are refused reports %i desired', (kubernetes, desired) => {
  const files = { 'app.yaml': workload('DaemonSet', 'agent', {}, podSpec({}, { serviceAccountName: 'absent' })) };
  const result = run({ kubernetes, files, steps: ['0s kubectl apply -f app.yaml'] });
  expect(result.objects('DaemonSet')[0].status.desiredNumberScheduled).toBe(desired);
});

test.each([
  [3_000_000_000, 'cannot unmarshal number 3000000000'],
  [-1, 'spec.replicas: Invalid value: -1: must be greater than or equal to 0'],
])('a write of %d to the scale of a Deployment is refused', (replicas, message) => {
  const result = run({
    files: { 'web.yaml': workload('Deployment', 'web') },
    steps: [
      '0s kubectl apply -f web.yaml',
      `5s kubectl patch deployment web --subresource=scale --type=merge -p '{"spec":{"replicas":${replicas}}}'`,
    ],
  });
  expect(result.printed[1]).toContain(message);
});
