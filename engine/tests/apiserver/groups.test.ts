import { describe, expect, test } from 'vitest';
import { BUILT_IN } from '../../apiserver/kinds/index.ts';
import { render, Session } from '../../dashboard/index.ts';
import { createCluster, run as play } from '../../index.ts';
import { groupKindOf } from '../../model/group-kind.ts';
import { pod, podSpec, run, workload, yaml } from '../run.ts';

const custom = (group, kind, name, rest = {}) => ({ apiVersion: `${group}/v1`, kind, metadata: { name }, ...rest });
const knative = custom('serving.knative.dev', 'Service', 'web', { spec: { template: { spec: podSpec() } } });
const service = { apiVersion: 'v1', kind: 'Service', metadata: { name: 'web' }, spec: { ports: [{ port: 80 }] } };
const apply = (objects, ...steps) =>
  run({ files: { 'a.yaml': objects }, steps: ['0s kubectl apply -f a.yaml', ...steps] });
const failures = (result) =>
  result.steps.filter(({ exitCode }) => exitCode !== 0).map(({ run, stderr }) => run + stderr);

test('every built-in kind is keyed by its name alone, in each of its versions', () => {
  for (const { names, served } of BUILT_IN)
    for (const [apiVersion] of served) expect(groupKindOf({ apiVersion, kind: names.kind })).toBe(names.kind);
});

describe('kinds of one name', () => {
  test('live side by side, and kubectl prefers the built-in one', () => {
    const { printed } = apply(
      [knative, service],
      '1s kubectl get service web -o name',
      '1s kubectl get services.serving.knative.dev,services.v1.serving.knative.dev,service.serving -o name',
      '1s kubectl get svc/web service.serving.knative.dev/web',
      '2s kubectl delete service web',
      '3s kubectl get -f a.yaml -o name',
    );
    expect(printed[0]).toBe('service.serving.knative.dev/web created\nservice/web created');
    expect(printed[1]).toBe('service/web');
    expect(new Set(printed[2].split('\n'))).toEqual(new Set(['service.serving.knative.dev/web']));
    expect(printed[3]).toMatch(/^NAME +TYPE.*\nservice\/web .*\n\nNAME +AGE\nservice.serving.knative.dev\/web /);
    expect(printed[5]).toBe('service.serving.knative.dev/web\nError from server (NotFound): services "web" not found');
  });

  test('two custom groups do not collide', () => {
    const gateways = ['networking.istio.io', 'gateway.networking.k8s.io'].map((group) =>
      custom(group, 'Gateway', 'in', { spec: { group } }),
    );
    const { printed } = apply(gateways, '1s kubectl get -f a.yaml -o jsonpath={.items[*].spec.group}');
    expect(printed[1]).toBe('networking.istio.io gateway.networking.k8s.io');
  });

  test('a custom kind of any built-in name is only stored', () => {
    const lookalikes = BUILT_IN.map(({ names }) =>
      custom('example.com', names.kind, 'x', { spec: { replicas: 'many' } }),
    );
    const verbs = ['get -o wide', 'describe', 'label a=b', 'apply'];
    const result = apply(
      lookalikes,
      ...verbs.map((verb) => `1s kubectl ${verb} -f a.yaml`),
      '10s kubectl delete -f a.yaml',
    );
    expect(failures(result)).toEqual([]);
    const written = result.journal.filter(
      ({ time, object }) => time > 0 && object && object.apiVersion !== 'example.com/v1',
    );
    expect(written).toEqual([]);
    expect(result.namesakeChanges.filter(({ type }) => type === 'DELETED')).toHaveLength(lookalikes.length);
    expect(result.notices).toContain('Pod.example.com objects are stored and listed, but have no effect.');
  });

  test("a built-in name in the wrong one of Kubernetes' own groups is refused", () => {
    expect(apply(custom('apps.k8s.io', 'Deployment', 'web')).printed[0]).toContain('no matches for kind "Deployment"');
  });

  test('a pasted Knative Service is not read as a core one', () => {
    const { steps, changes, namesakeChanges } = play(yaml(knative));
    expect(steps[0].stdout).toBe('service.serving.knative.dev/web created\n');
    expect(namesakeChanges.at(-1).object.spec).toEqual(knative.spec);
    expect(changes.filter(({ object }) => object.apiVersion === knative.apiVersion)).toEqual([]);
  });

  test('the library lists each', () => {
    const cluster = createCluster({ files: { 'a.yaml': yaml([knative, custom('example.com', 'Widget', 'w')]) } });
    cluster.run('kubectl apply -f a.yaml');
    const names = (kind) => cluster.list(kind).map(({ metadata }) => metadata.name);
    expect(['Service', 'Service.serving.knative.dev', 'Widget'].map(names)).toEqual([['kubernetes'], ['web'], ['w']]);
  });

  test('the dashboard shows each by itself, in the past too', () => {
    const lookalikes = ['Pod', 'Node', 'Deployment', 'Event', 'Service'].map((kind) =>
      custom('example.com', kind, 'web'),
    );
    const steps = [
      { at: '1s', run: 'kubectl apply -f a.yaml' },
      { at: '10s', run: 'kubectl delete -f a.yaml' },
    ];
    const session = new Session({
      format: 1,
      duration: '20s',
      steps,
      files: { 'a.yaml': yaml([...lookalikes, service]) },
    });
    for (const time of [20_000, 5000]) {
      session.seek(time);
      session.work(Infinity);
    }
    for (const { kind } of lookalikes) {
      const target = { kind: `${kind}.example.com`, key: 'default/web' };
      expect(render(session, 'inspection', target)).toMatchObject({
        exists: true,
        commandName: `${kind.toLowerCase()}.example.com/web`,
      });
      expect(render(session, 'editableText', target)).toContain('apiVersion: example.com/v1');
      const { rows } = render(session, 'changes', { query: '', withTimers: false, skip: 0, take: 9, target });
      expect(rows).toHaveLength(1);
    }
    expect(render(session, 'editableText', { kind: 'Service', key: 'default/web' })).toContain('port: 80');
    expect(render(session, 'inspection', { kind: 'Pod', key: 'default/web' }).exists).toBe(false);
    expect(render(session, 'workloadChoices')).toEqual([]);
  });

  test('why tells them apart', () => {
    const { printed } = apply(knative, '1s why service.serving.knative.dev/web', '1s why service/web');
    expect(printed[1]).toBe('Service.serving.knative.dev web: nothing is waiting.');
    expect(printed[2]).toContain('services "web" not found');
  });

  test('a quota counts each by itself', () => {
    const hard = { services: '5', 'count/services.serving.knative.dev': '1' };
    const quota = { apiVersion: 'v1', kind: 'ResourceQuota', metadata: { name: 'q' }, spec: { hard } };
    const { printed } = run({
      files: { 'q.yaml': quota, 'a.yaml': knative, 'b.yaml': { ...knative, metadata: { name: 'b' } } },
      steps: [
        '0s kubectl apply -f q.yaml',
        '1s kubectl apply -f a.yaml',
        '2s kubectl apply -f b.yaml',
        '3s kubectl delete -f a.yaml',
        '4s kubectl get quota q -o jsonpath={.status.used}',
      ],
    });
    expect(printed[2]).toContain('exceeded quota: q, requested: count/services.serving.knative.dev=1');
    expect(JSON.parse(printed[4])).toEqual({ services: '1', 'count/services.serving.knative.dev': '0' });
  });

  test('a namespace is emptied of both', () => {
    const result = run({
      files: { 'a.yaml': [knative, service] },
      steps: ['0s kubectl create ns team', '1s kubectl apply -n team -f a.yaml', '2s kubectl delete ns team'],
    });
    expect(failures(result)).toEqual([]);
    for (const changes of [result.versions('Service', 'web'), result.namesakeChanges])
      expect(changes.filter(({ type, object }) => type === 'DELETED' && object.kind === 'Service')).toHaveLength(1);
  });
});

describe('a custom owner of a built-in name', () => {
  const own = (group, kind, child) =>
    `kubectl patch ${child} -p "{\\"metadata\\":{\\"ownerReferences\\":[{\\"apiVersion\\":\\"${group}/v1\\",\\"kind\\":\\"${kind}\\",\\"name\\":\\"web\\",\\"controller\\":true,\\"uid\\":\\"$(kubectl get ${kind}.${group} web -o jsonpath={.metadata.uid})\\"}]}}"`;

  test('keeps its dependents while it lives, and takes them along', () => {
    const result = apply(
      [custom('apps.kruise.io', 'StatefulSet', 'web'), workload('StatefulSet', 'web', { replicas: 0 }), pod('mine')],
      `1s ${own('apps.kruise.io', 'StatefulSet', 'pod/mine')}`,
      '5s kubectl delete statefulset web',
      '20s kubectl delete statefulset.apps.kruise.io web',
    );
    expect(failures(result)).toEqual([]);
    expect(result.versions('Pod').find(({ object }) => object.metadata.deletionTimestamp).t).toBeGreaterThan(20);
  });

  test('does not pass for a DaemonSet in a drain', () => {
    const { printed } = apply(
      [custom('apps.kruise.io', 'DaemonSet', 'web'), pod('mine', {}, { nodeName: 'node-1' })],
      `1s ${own('apps.kruise.io', 'DaemonSet', 'pod/mine')}`,
      '5s kubectl drain node-1',
    );
    expect(printed[2]).toContain('pod/mine evicted');
  });
});
