import { expect, test } from 'vitest';
import { pod, podSpec, run, workload } from '../run.ts';

const object = (apiVersion, kind, spec) => ({ apiVersion, kind, metadata: { name: 'web' }, spec });
const job = object('batch/v1', 'Job', { template: { spec: podSpec({}, { restartPolicy: 'Never' }) } });
const ended = pod('web', { command: ['true'] }, { restartPolicy: 'Never' });
const write = (given, patch, rest) =>
  run({
    ...rest,
    files: { 'a.yaml': given },
    steps: [
      '0s kubectl apply -f a.yaml',
      `20s kubectl patch -f a.yaml --subresource=status --type=merge -p '${JSON.stringify(patch)}'`,
    ],
  }).printed[1];

test.each([
  [
    workload('Deployment', 'web'),
    { readyReplicas: 2 },
    'status.readyReplicas: Invalid value: 2: cannot be greater than status.replicas',
  ],
  [
    workload('ReplicaSet', 'web'),
    { readyReplicas: 0 },
    'status.availableReplicas: Invalid value: 1: cannot be greater than readyReplicas',
  ],
  [workload('StatefulSet', 'web'), { observedGeneration: -1 }, 'status.observedGeneration: Invalid value: -1'],
  [
    workload('DaemonSet', 'web'),
    { numberReady: -1 },
    'status.numberReady: Invalid value: -1: must be greater than or equal to 0',
  ],
  [
    object('policy/v1', 'PodDisruptionBudget', {}),
    { disruptionsAllowed: -1 },
    'status.disruptionsAllowed: Invalid value: -1',
  ],
  [object('v1', 'ResourceQuota', {}), { used: { pods: '-1' } }, 'status.used[pods]: Invalid value: "-1"'],
  [object('v1', 'Namespace'), { phase: 'Terminating' }, "may only be 'Active' if `deletionTimestamp` is empty"],
  [
    object('v1', 'Service', { ports: [{ port: 80 }] }),
    { loadBalancer: { ingress: [{ ip: '1.2.3.4' }] } },
    'status.loadBalancer.ingress: Forbidden',
  ],
  [object('v1', 'ConfigMap'), {}, '(NotFound)'],
  [
    ended,
    { containerStatuses: [{ name: 'app', state: { running: {} } }] },
    'may not be transitioned to non-terminated state',
  ],
  [job, { ready: 2 }, 'status.ready: Invalid value: 2: cannot set more ready pods than active'],
  [job, { conditions: [{ type: 'Complete', status: 'True' }] }, 'active>0 is invalid for finished job'],
])('a status write is refused: %#', (given, status, problem) => {
  expect(write(given, { status })).toContain(problem);
});

test('the metadata in a status write is checked too', () => {
  expect(write(pod('web'), { metadata: { labels: { a: 'b c' } } })).toContain('metadata.labels: Invalid value: "b c"');
});

test("a Job's status was not held to these rules before 1.32", () => {
  expect(write(job, { status: { ready: 2 } }, { kubernetes: '1.31' })).toBe('job.batch/web patched');
});

test('a Job that backs off beside a ready pod has its own status refused, and why says so', () => {
  const { journal, printed } = run({
    images: { web: { exitsAfter: ['5s', 'never'], exitCode: 1 } },
    files: { 'a.yaml': { ...job, spec: { ...job.spec, parallelism: 2, completions: 2 } } },
    steps: ['0s kubectl apply -f a.yaml', '12s why job/web'],
  });
  expect(journal.find(({ error }) => error === 'Invalid')).toMatchObject({
    actor: 'job-controller',
    target: { kind: 'Job' },
  });
  expect(printed[1]).toContain('cannot set more ready pods than active');
});
