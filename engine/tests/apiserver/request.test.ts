// The one request type, as a server over HTTP would use it.
import { describe, expect, test } from 'vitest';
import { Cluster } from '../../simulation/cluster.ts';
import { pod, run, workload } from '../run.ts';

const PODS = { group: '', resource: 'pods', namespace: 'default' };
const DEPLOYMENTS = { group: 'apps', resource: 'deployments', namespace: 'default' };
const manifest = (value) => ({ type: 'manifest', value });

function start() {
  const { server, scope } = new Cluster({ format: 1, nodes: 1 }).connection;
  scope.clock.runUntil(scope.now + 5000, Infinity);
  const send = (verb, address, rest) =>
    server.handle({ verb, key: '', options: {}, actor: 'test', reason: 'A test.', ...address, ...rest });
  const refusal = (...request) => {
    try {
      return send(...request);
    } catch (error) {
      return error.status;
    }
  };
  for (const name of ['b', 'a']) send('create', PODS, { body: manifest(pod(name)) });
  send('create', DEPLOYMENTS, { body: manifest(workload('Deployment', 'web')) });
  return { send, refusal, watch: (request, listener) => server.watch({ key: '', ...request }, scope, listener) };
}

const names = (objects) => objects.map(({ metadata }) => metadata.name);

describe('a request', () => {
  test('selects by labels and fields, and lists in the order of keys', () => {
    const { send } = start();
    expect(names(send('list', PODS))).toEqual(['a', 'b']);
    expect(names(send('list', PODS, { options: { labelSelector: 'app notin (a)' } }))).toEqual(['b']);
    expect(names(send('list', PODS, { options: { fieldSelector: 'metadata.name=a,spec.hostNetwork=false' } }))).toEqual(
      ['a'],
    );
  });

  test('may ask for a table, which has its columns even when it is empty', () => {
    const { send } = start();
    const { columns, rows } = send('get', PODS, { key: 'default/a', options: { asTable: true } });
    expect(rows[0].cells.slice(0, 3)).toEqual(['a', '0/1', 'Pending']);
    expect(send('list', PODS, { namespace: 'none', options: { asTable: true } })).toEqual({ columns, rows: [] });
  });

  test.each([
    ['json', [{ op: 'replace', path: '/spec/replicas', value: 4 }]],
    ['merge', { spec: { replicas: 4 } }],
    ['strategic', { spec: { replicas: 4 } }],
  ])('patches an object or its scale with a %s patch', (type, value) => {
    for (const subresource of [undefined, 'scale']) {
      const { send } = start();
      const answer = send('patch', DEPLOYMENTS, { key: 'default/web', subresource, body: { type, value } });
      expect(answer.kind).toBe(subresource ? 'Scale' : 'Deployment');
      expect(send('get', DEPLOYMENTS, { key: 'default/web', subresource: 'scale' })).toMatchObject({
        spec: { replicas: 4 },
        status: { selector: 'app=web' },
      });
    }
  });

  test('is told of unknown fields as it asks to be', () => {
    const { refusal } = start();
    const warnings = [];
    const create = (name, fieldValidation) =>
      refusal('create', PODS, {
        body: manifest(pod(name, { imag: 'x' })),
        options: { fieldValidation, warn: (text) => warnings.push(text) },
      });
    expect([create('c', 'Strict').code, create('d', 'Warn').kind, create('e', 'Ignore').kind]).toEqual([
      400,
      'Pod',
      'Pod',
    ]);
    expect(warnings).toEqual(['unknown field "spec.containers[0].imag"']);
  });

  test('watches an object enter and leave its selection', () => {
    const { send, watch } = start();
    const seen = [];
    watch({ ...PODS, options: { labelSelector: 'on', asTable: true } }, ({ type, table }) =>
      seen.push(`${type} ${table.rows[0].cells[0]}`),
    );
    for (const on of ['1', '2', null])
      send('patch', PODS, { key: 'default/a', body: { type: 'merge', value: { metadata: { labels: { on } } } } });
    expect(seen).toEqual(['ADDED a', 'MODIFIED a', 'DELETED a']);
  });

  const stale = { ...pod('a'), metadata: { name: 'a', resourceVersion: '1' } };
  test.each([
    [400, 'BadRequest', 'list', PODS, { options: { fieldSelector: 'spec.color=red' } }],
    [400, 'BadRequest', 'create', DEPLOYMENTS, { body: manifest(pod('c')) }],
    [
      400,
      'BadRequest',
      'create',
      PODS,
      { body: manifest({ ...pod('c'), metadata: { name: 'c', namespace: 'other' } }) },
    ],
    [403, 'Forbidden', 'delete', { group: '', resource: 'namespaces' }, { key: 'default' }],
    [404, 'NotFound', 'get', PODS, { key: 'default/c' }],
    [404, 'NotFound', 'get', PODS, { key: 'default/a', subresource: 'scale' }],
    [404, 'NotFound', 'list', { group: 'apps', resource: 'pods' }, {}],
    [404, 'NotFound', 'list', DEPLOYMENTS, { apiVersion: 'apps/v1beta1' }],
    [409, 'AlreadyExists', 'create', PODS, { body: manifest(pod('a')) }],
    [409, 'Conflict', 'update', PODS, { key: 'default/a', body: manifest(stale) }],
    [415, 'UnsupportedMediaType', 'patch', PODS, { key: 'default/a' }],
  ])('is refused with %i %s: %s %j %j', (code, reason, ...request) => {
    expect(start().refusal(...request)).toMatchObject({ kind: 'Status', status: 'Failure', code, reason });
  });

  test('that is invalid is told each field', () => {
    expect(start().refusal('create', PODS, { body: manifest(pod('c', { image: '' })) })).toMatchObject({
      code: 422,
      details: { kind: 'Pod', name: 'c', causes: [{ field: 'spec.containers[0].image', message: 'Required value' }] },
    });
  });
});

test('kubectl reads and writes a scale, and records that it did', () => {
  const { printed } = run({
    files: { 'a.yaml': workload('Deployment', 'web') },
    steps: [
      '0s kubectl apply -f a.yaml',
      '1s kubectl scale deploy web --replicas=2 --record',
      `2s kubectl patch deploy web --subresource=scale -p '{"spec":{"replicas":3}}'`,
      '9s kubectl get deploy web --subresource=scale',
      '9s kubectl rollout history deploy web',
    ],
  });
  expect(printed[2]).toBe('scale.autoscaling/web patched');
  expect(printed[3]).toBe('NAME   DESIRED   AVAILABLE\nweb    3         3');
  expect(printed[4]).toContain('kubectl scale deploy web --record=true --replicas=2');
});
