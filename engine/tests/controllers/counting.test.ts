// Services, budgets and quotas keep running totals. Each must come to what a fresh count of the pods gives.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareText } from '../../util/json.ts';
import { podSpec, run, workload } from '../run.ts';

const named = (apiVersion, kind, spec) => ({ apiVersion, kind, metadata: { name: 'web' }, spec });
const template = podSpec({ readinessProbe: { httpGet: { port: 80 } }, resources: { requests: { cpu: '10m' } } });
const objects = (replicas) => [
  named('v1', 'Service', { selector: { app: 'web' }, ports: [{ port: 80 }] }),
  named('policy/v1', 'PodDisruptionBudget', { selector: { matchLabels: { app: 'web' } }, minAvailable: 1 }),
  named('v1', 'ResourceQuota', { hard: { pods: '999', 'requests.cpu': '99' } }),
  workload('Deployment', 'web', { replicas }, template),
  workload('Deployment', 'other', { replicas: 2 }, template),
];

const command = fc.tuple(fc.nat(9), fc.integer({ min: 1, max: 3 })).chain(([n, node]) => {
  const pod = `$(kubectl get pods -o name | head -${n + 1} | tail -1)`;
  return fc.constantFrom(
    `kubectl label ${pod} app=web --overwrite`,
    `kubectl label ${pod} app=none --overwrite`,
    `kubectl delete ${pod}`,
    `pod hang ${pod}`,
    `kubectl set image deployment/web app=web:${n}`,
    `kubectl scale deployment/web --replicas=${n}`,
    `kubectl label node node-${node} topology.kubernetes.io/zone=zone-${n} --overwrite; kubectl label svc web n=${n} --overwrite`,
    `kubectl drain node-${node} --force --timeout=30s; kubectl uncordon node-${node}`,
    'kubectl delete endpointslices,endpoints --all',
    'control-plane stop; sleep 5; control-plane start',
  );
});

const isReady = ({ status }) => status.conditions.some(({ type, status: is }) => type === 'Ready' && is === 'True');
const names = (items = []) => items.map((item) => (item.targetRef ?? item.metadata).name).toSorted(compareText);

test('whatever happens to pods, endpoints, budgets and quotas end in agreement with them', () => {
  const steps = fc.array(fc.tuple(fc.integer({ min: 5, max: 90 }), command), { minLength: 4, maxLength: 12 });
  const holds = (replicas, timed) => {
    const result = run({
      files: { 'all.yaml': objects(replicas) },
      steps: ['0s kubectl apply -f all.yaml', ...timed.map(([at, text]) => `${at}s ${text}`)],
      duration: '15m',
    });
    const own = (kind) => result.objects(kind).filter(({ metadata }) => metadata.name.startsWith('web'));
    const all = result.objects('Pod');
    const selected = all.filter(({ metadata }) => metadata.labels.app === 'web');
    const placed = selected.filter(({ status }) => status.podIP);
    const ready = placed.filter(isReady);

    const [subset] = own('Endpoints')[0].subsets ?? [];
    expect(names(subset?.addresses)).toEqual(names(ready));
    expect(names(subset?.notReadyAddresses)).toEqual(names(placed.filter((pod) => !isReady(pod))));
    const endpoints = own('EndpointSlice').flatMap((slice) => slice.endpoints ?? []);
    expect(names(endpoints)).toEqual(names(placed));
    expect(names(endpoints.filter(({ conditions }) => conditions.ready))).toEqual(names(ready));
    const zones = new Map(
      result.objects('Node').map(({ metadata }) => [metadata.name, metadata.labels['topology.kubernetes.io/zone']]),
    );
    expect(endpoints.map(({ zone }) => zone)).toEqual(endpoints.map(({ nodeName }) => zones.get(nodeName)));
    const { status } = own('PodDisruptionBudget')[0];
    expect([status.expectedPods, status.currentHealthy]).toEqual([selected.length, ready.length]);
    const { used } = own('ResourceQuota')[0].status;
    expect(used.pods).toBe(String(all.length));
    expect(used['requests.cpu']).toBe(all.length % 100 ? `${all.length * 10}m` : String(all.length / 100));
  };
  fc.assert(fc.property(fc.constantFrom(3, 5, 8, 8, 8, 110), steps, holds), { seed: 1, numRuns: 20 });
});
