import { expect, test } from 'vitest';
import { run as runText } from '../../index.ts';
import { run } from '../run.ts';

const ZONE = 'topology.kubernetes.io/zone';
const layout = (result) =>
  result
    .objects('Node')
    .map(({ metadata: { name, labels }, status }) => `${name} ${labels[ZONE]} ${status.capacity.cpu}`)
    .toSorted();
const struck = ({ journal }) =>
  journal.filter(({ type, time }) => type === 'machine' && time > 0).map(({ node }) => node);

test('a pool spreads its nodes over its zones, beside single nodes', () => {
  const result = run({
    nodes: [
      { name: 'a', count: 4, zones: 3, cpu: 4 },
      { name: 'b', count: 1, zones: ['east', 'west'], labels: { pool: 'mine' } },
      { name: 'none', count: 0 },
      { name: 'single' },
    ],
  });
  expect(layout(result)).toEqual([
    'a-1 zone-a 4',
    'a-2 zone-b 4',
    'a-3 zone-c 4',
    'a-4 zone-a 4',
    'b-1 east 8',
    'single undefined 8',
  ]);
  expect(
    result
      .objects('Node')
      .map(({ metadata }) => `${metadata.labels.pool}`)
      .toSorted(),
  ).toEqual(['a', 'a', 'a', 'a', 'mine', 'undefined']);
});

test('a pool can be written in YAML, with taints in either form', () => {
  const { changes } = runText(`format: 1
nodes:
  - { name: a, count: 2, zones: 2, labels: { count: 007 }, taints: [x=y:NoSchedule, { key: z, effect: NoExecute }] }`);
  const node = changes.findLast(({ object }) => object.kind === 'Node' && object.metadata.name === 'a-2').object;
  expect(node.metadata.labels).toMatchObject({ count: '007', [ZONE]: 'zone-b' });
  expect(node.spec.taints).toEqual([
    { key: 'x', value: 'y', effect: 'NoSchedule' },
    { key: 'z', effect: 'NoExecute' },
  ]);
});

test.each([
  [[{ name: 'a', count: 2 }, { name: 'a-2' }], 'nodes names a node twice'],
  [
    [
      { name: 'a', count: 6000 },
      { name: 'b', count: 6000 },
    ],
    'past the limit of 10000 nodes',
  ],
  [[{ name: 'a', count: 1e12 }], 'nodes[0].count must be a whole number from 0 to 10000'],
  [[{ name: 'a', zones: 1e99 }], 'nodes[0].zones must be a whole number from 1 to 26'],
  [[{ name: 'a', count: 2, zones: 0 }], 'nodes[0].zones must be a whole number from 1 to 26'],
  [[{ name: 'a', taints: ['x=y'] }], 'must be a taint, such as dedicated=db:NoSchedule, not "x=y"'],
  [[{ name: 'a', taints: 'x:Never' }], 'must be a taint'],
  [[{ name: 'a'.repeat(60), count: 2 }], 'too long for a pool'],
])('%j is refused', (nodes, message) => {
  expect(() => run({ nodes })).toThrow(message);
});

test('`node add` takes the keys of a pool', () => {
  const result = run({
    nodes: 0,
    steps: [
      '1s node add b count=2 zones=x,y cpu=2 labels=disk=ssd,on=true taints=a=b:NoSchedule,c:PreferNoSchedule',
      '2s node add b count=3',
      '3s node add c labels=a=b/c',
    ],
  });
  expect(layout(result)).toEqual(['b-1 x 2', 'b-2 y 2']);
  const [{ metadata, spec }] = result.objects('Node');
  expect(metadata.labels).toMatchObject({ disk: 'ssd', on: 'true' });
  expect(spec.taints.map(({ key }) => key)).toEqual(['a', 'c']);
  expect(result.printed[1]).toBe('error: there is a machine named "b-1" already');
  expect(result.printed[2]).toContain('invalid label "a=b/c"');
});

test.each(['power-off', 'shutdown', 'stop-kubelet', 'disconnect', 'pressure disk'])(
  '`node %s -l` acts on the nodes that have the labels now',
  (fault) => {
    const steps = ['0s kubectl label node a-4 spared=yes', `1s node ${fault} -l '${ZONE} in (zone-a,zone-c),!spared'`];
    expect(struck(run({ nodes: [{ name: 'a', count: 6, zones: 3 }], steps }))).toEqual(['a-1', 'a-3', 'a-6']);
  },
);

test('a selector that is empty, matches nothing or stands beside a name strikes no node', () => {
  const result = run({
    steps: ["1s node power-off -l ''", '1s node power-off -l a=b', '1s node power-off node-1 -l !a'],
  });
  expect(result.steps.map(({ exitCode }) => exitCode)).toEqual([1, 1, 1]);
  expect(result.printed[1]).toBe('error: no node matches "a=b"');
  expect(struck(result)).toEqual([]);
});
