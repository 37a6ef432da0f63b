// Races that real clusters were seen to go both ways on. Ten seeds must show each way.
import { expect, test } from 'vitest';
import { pod, podSpec, run, workload } from './run.ts';

const overSeeds = (scenario, outcome) =>
  Array.from({ length: 10 }, (_, i) => outcome(run({ nodes: 2, ...scenario, seed: i + 1 })));
const applying = (objects, steps = [], rest = {}) => ({
  files: { 'app.yaml': objects },
  steps: ['0s kubectl apply -f app.yaml', ...steps],
  ...rest,
});

test('a dead node is noticed anywhere in the 15 s that its last renewal and the monitor leave open', () => {
  const delays = overSeeds(
    { steps: ['18s node power-off node-1'], duration: '90s' },
    (result) => result.events('NodeNotReady')[0].t - 18,
  );
  expect(Math.min(...delays)).toBeGreaterThan(40);
  expect(Math.max(...delays)).toBeLessThan(55.1);
  expect(Math.max(...delays) - Math.min(...delays)).toBeGreaterThan(7);
});

test('a container starts within a second on an idle machine, in half that on a fast one, and takes twice as long on a busy one', () => {
  const starts = overSeeds(applying(pod('web')), (result) => result.events('Started')[0].t);
  expect(starts[0]).toBeLessThan(1.1);
  expect(Math.min(...starts)).toBeLessThan(0.55);
  expect(Math.max(...starts)).toBeGreaterThan(1.6);
  expect(Math.max(...starts)).toBeLessThan(3.5);
});

test('a liveness probe that meets an exit before the relist does restarts a container that has succeeded', () => {
  const livenessProbe = { httpGet: { port: 80 }, periodSeconds: 1, failureThreshold: 1, initialDelaySeconds: 3 };
  const object = pod('task', { livenessProbe }, { restartPolicy: 'OnFailure' });
  const scenario = applying(object, [], { images: { web: { exitsAfter: '10s' } }, duration: '16s' });
  const outcomes = overSeeds(scenario, (result) => {
    const { phase, containerStatuses } = result.objects('Pod')[0].status;
    return `${phase} ${containerStatuses[0].restartCount} ${result.events('Killing').length}`;
  });
  expect(new Set(outcomes)).toEqual(new Set(['Succeeded 0 0', 'Running 1 1']));
});

test('a sleep hook runs to its end although the container exits meanwhile', () => {
  const object = pod('web', { lifecycle: { preStop: { sleep: { seconds: 12 } } } });
  const images = { web: { exitsAfter: '12s' } };
  const result = run(applying(object, ['10s kubectl delete pod web --wait=false'], { images }));
  expect(result.versions('Pod').at(-1)).toMatchObject({ type: 'DELETED', t: expect.closeTo(23, -0.4) });
  expect(result.events('FailedPreStopHook')).toEqual([]);
});

test('a pod whose sidecar has been stopped takes two more relists to be Succeeded', () => {
  const initContainers = [{ name: 'helper', image: 'helper:1', restartPolicy: 'Always' }];
  const object = pod('task', {}, { restartPolicy: 'Never', initContainers });
  const versions = run(applying(object, [], { images: { web: { exitsAfter: '5s' } } })).versions('Pod');
  const when = (holds) => versions.find(({ object: { status } }) => holds(status)).t;
  const stopped = when((status) => status.initContainerStatuses?.[0].state.terminated);
  expect(when((status) => status.phase === 'Succeeded') - stopped).toBeCloseTo(2, 0);
});

test('the error of a container behind a sidecar shows at once if a relist came while the sidecar started', () => {
  const initContainers = [{ name: 'helper', image: 'helper:1', restartPolicy: 'Always' }];
  const object = pod('web', { envFrom: [{ configMapRef: { name: 'absent' } }] }, { initContainers });
  const reasonOf = (result) => result.objects('Pod', 8)[0].status.containerStatuses[0].state.waiting.reason;
  expect(new Set(overSeeds(applying(object), reasonOf))).toEqual(
    new Set(['PodInitializing', 'CreateContainerConfigError']),
  );
});

test('pods that share a claim which waits for its first consumer can conflict, and then are bound at a second try', () => {
  const disk = { accessModes: ['ReadWriteMany'], storageClassName: 'manual' };
  const core = (kind, spec) => ({ apiVersion: 'v1', kind, metadata: { name: 'data' }, spec: { ...disk, ...spec } });
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
  const objects = [
    {
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: { name: 'manual' },
      provisioner: 'kubernetes.io/no-provisioner',
      volumeBindingMode: 'WaitForFirstConsumer',
    },
    core('PersistentVolume', { capacity: { storage: '1Gi' }, hostPath: { path: '/tmp' } }),
    core('PersistentVolumeClaim', { resources: { requests: { storage: '1Gi' } } }),
    workload('Deployment', 'web', { replicas: 3 }, podSpec({}, { volumes })),
  ];
  const conflicts = overSeeds(applying(objects), (result) => {
    expect(result.objects('Deployment', 8)[0].status.readyReplicas).toBe(3);
    return result.events('FailedScheduling').some(({ message }) => message.includes('Operation cannot be fulfilled'));
  });
  expect(conflicts).toContain(true);
});

test("a DaemonSet's surge is not stuck on the pod of a deleted node", () => {
  const updateStrategy = { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } };
  const steps = ['5s node power-off node-2', '6s kubectl delete node node-2', '10s kubectl set image ds/web app=web:2'];
  const scenario = applying(workload('DaemonSet', 'web', { updateStrategy }), steps, {
    kubernetes: '1.22',
    duration: '12s',
  });
  const hasNewPod = (result) =>
    result.objects('Pod', 12).some(({ spec }) => spec.nodeName === 'node-1' && spec.containers[0].image === 'web:2');
  expect(overSeeds(scenario, hasNewPod)).not.toContain(false);
});

test('a CronJob that keeps no history can read its old status, and miss the Job that it has just deleted', () => {
  const template = { spec: podSpec({}, { restartPolicy: 'Never' }) };
  const spec = { schedule: '* * * * *', successfulJobsHistoryLimit: 0, jobTemplate: { spec: { template } } };
  const object = { apiVersion: 'batch/v1', kind: 'CronJob', metadata: { name: 'report' }, spec };
  const scenario = applying(object, [], { images: { web: { exitsAfter: '3s' } }, duration: '80s' });
  const misses = overSeeds(scenario, (result) => result.events('MissingJob').length > 0);
  expect(new Set(misses)).toEqual(new Set([true, false]));
});

test('a pod that goes at once is marked as terminating first', () => {
  const result = run(applying(pod('web'), ['5s kubectl delete pod web --force --grace-period=0']));
  const last = result.versions('Pod').slice(-2);
  expect(last.map(({ type, object }) => [type, object.metadata.deletionGracePeriodSeconds])).toEqual([
    ['MODIFIED', 0],
    ['DELETED', 0],
  ]);
});

test('the sync that resumes a Deployment conflicts with its own write, and never says NewReplicaSetCreated', () => {
  const steps = [
    '5s kubectl rollout pause deploy/web',
    '6s kubectl set image deploy/web app=web:2',
    '10s kubectl rollout resume deploy/web',
  ];
  const result = run(applying(workload('Deployment', 'web'), steps));
  const reasons = result
    .versions('Deployment')
    .flatMap(({ t, object }) => (t > 10 ? object.status.conditions.map(({ reason }) => reason) : []));
  expect(reasons).toContain('DeploymentResumed');
  expect(reasons).not.toContain('NewReplicaSetCreated');
  expect(result.objects('Pod').map(({ spec }) => spec.containers[0].image)).toEqual(['web:2']);
});

test('a revision that a StatefulSet makes again during its deletion in the foreground lasts until a pod has gone', () => {
  const steps = ['10s kubectl delete statefulset web --cascade=foreground --wait=false'];
  const rest = { images: { web: { stopsAfter: '10s' } } };
  const survivors = overSeeds(
    applying(workload('StatefulSet', 'web', { serviceName: 'web' }), steps, rest),
    (result) => {
      expect([...result.objects('StatefulSet'), ...result.objects('ControllerRevision')]).toEqual([]);
      return result.objects('ControllerRevision', 15).length;
    },
  );
  expect(survivors).toContain(1);
});

test('a container stays waiting if its init container ends well only after the pod was deleted', () => {
  const initContainers = [{ name: 'init', image: 'busybox', command: ['sleep', '8'] }];
  const result = run(applying(pod('web', {}, { initContainers }), ['5s kubectl delete pod web --wait=false']));
  expect(result.versions('Pod').at(-1).object.status).toMatchObject({
    phase: 'Failed',
    initContainerStatuses: [{ state: { terminated: { exitCode: 0 } } }],
    containerStatuses: [{ state: { waiting: { reason: 'PodInitializing' } } }],
  });
});

test('on 1.22 the sync that stops a pod makes one last readiness probe', () => {
  const object = pod('web', { readinessProbe: { httpGet: { port: 80 }, periodSeconds: 20 } });
  const rest = { kubernetes: '1.22', images: { web: { healthyAfter: '5s', stopsAfter: '10s' } } };
  const result = run(applying(object, ['10s kubectl delete pod web --wait=false'], rest));
  expect([9, 12].map((second) => result.objects('Pod', second)[0].status.containerStatuses[0].ready)).toEqual([
    false,
    true,
  ]);
});

test("a deleted Node's pods go 40 to 80 s later, since a check can just miss the end of their quarantine", () => {
  const steps = ['5s node power-off node-1', '10s kubectl delete node node-1'];
  const scenario = applying(pod('web'), steps, { nodes: 1, duration: '100s' });
  const delays = overSeeds(scenario, (result) => result.versions('Pod').find(({ type }) => type === 'DELETED').t - 10);
  expect(Math.min(...delays)).toBeGreaterThan(40);
  expect(Math.min(...delays)).toBeLessThan(60);
  expect(Math.max(...delays)).toBeGreaterThan(61);
  expect(Math.max(...delays)).toBeLessThan(81);
});

test.each([
  ['1.31', true],
  ['1.32', false],
])("on %s another pod's claim retries a pod that waits for its own: %s", (kubernetes, isRetried) => {
  const spec = { accessModes: ['ReadWriteOnce'], storageClassName: '', resources: { requests: { storage: '1Gi' } } };
  const claim = (name) => ({ apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name }, spec });
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'own' } }];
  const objects = [claim('own'), claim('other'), pod('web', {}, { volumes })];
  const result = run(applying(objects, ['20s kubectl label pvc other a=b'], { kubernetes }));
  expect(result.events('FailedScheduling').some(({ t }) => t > 20)).toBe(isRetried);
});

test('a pod that is deleted before a relist has shown its exit is stopped as if it still ran', () => {
  const play = (steps) =>
    run(applying(pod('web'), steps, { nodes: 1, images: { web: { exitsAfter: '5s' } }, duration: '10s' }));
  const exitedAt = play([]).journal.find(({ change }) => change === 'exited').time;
  const result = play([`${exitedAt - 50}ms kubectl delete pod web`]);
  const deletedAt = result.versions('Pod').find(({ object }) => object.metadata.deletionTimestamp).t * 1000;
  expect(deletedAt).toBeGreaterThan(exitedAt);
  expect(result.events('Killing')).toHaveLength(1);
});
