import { describe, expect, test } from 'vitest';
import {
  applying,
  claim,
  claimSpec,
  condition,
  last,
  mounting,
  names,
  object,
  statefulSet,
  when,
} from '../config/objects.ts';
import { defaultClass, inZone, storageClass, volume, ZONE, zones } from '../config/storage.ts';
import { pod, podSpec, run, workload } from '../run.ts';

const web = pod('web', ...mounting());
const on = (node) => ({ nodeSelector: { 'kubernetes.io/hostname': node } });
const named = (name, spec) => object('v1', 'PersistentVolumeClaim', name, { spec: claimSpec(spec) });
const sized = (storage) => ({ resources: { requests: { storage } } });
const messages = (result, reason) => [...new Set(result.events(reason).map(({ message }) => message))];
const isReady = (one) => condition(one, 'Ready') === 'True';
const readyOn = (result) =>
  result
    .objects('Pod')
    .filter(isReady)
    .map(({ spec }) => spec.nodeName);
const readyAt = (result, node) => when(result, 'Pod', (one) => isReady(one) && one.spec.nodeName === node);
const bindings = (result) =>
  Object.fromEntries(
    result.objects('PersistentVolumeClaim').map(({ metadata, spec }) => [metadata.name, spec.volumeName]),
  );
const zoneOf = ({ spec }) => spec.nodeAffinity?.required.nodeSelectorTerms[0].matchExpressions[0].values[0];
const database = (replicas, spec) =>
  statefulSet(
    { replicas, volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claimSpec(spec) }] },
    podSpec(mounting()[0]),
  );
const LATE = { volumeBindingMode: 'WaitForFirstConsumer' };

/** Asks `why` at `second`, and plays the scenario again with the cure that matches. */
function cured(scenario, second, subject, pattern) {
  const playing = (step) =>
    run({ ...scenario, steps: [...scenario.steps, `${second}s ${step}`], duration: `${second + 60}s` });
  const before = playing(`why ${subject}`);
  const why = before.printed.at(-1);
  expect(why).toMatch(pattern);
  return { why, before, after: playing(pattern.exec(why)[0]) };
}

describe('attaching', () => {
  const deployment = (spec) => workload('Deployment', 'web', {}, podSpec(...mounting('data', spec)));
  const rolling = (...objects) =>
    applying([...objects, deployment()], ['9s kubectl set image deploy web app=web:2'], { nodes: 2, duration: '60s' });

  test('a rolling update waits for ever for the volume of the old pod, until the strategy is Recreate', () => {
    const { why, before, after } = cured(rolling(claim()), 30, 'deployment/web', /kubectl patch .*Recreate.*/);
    expect(why).toMatch(/can be attached to one node at a time/);
    expect(messages(before, 'FailedAttachVolume')).toEqual([
      expect.stringMatching(/^Multi-Attach error for volume "pvc-.*" Volume is already used by pod\(s\) web-/),
    ]);
    const images = (result) =>
      result
        .objects('Pod')
        .filter(isReady)
        .map(({ spec }) => spec.containers[0].image);
    expect([images(before), images(after)]).toEqual([['web:1'], ['web:2']]);
  });

  test.each([
    ['is ReadWriteMany', [claim({ accessModes: ['ReadWriteMany'] })]],
    [
      'needs no attaching',
      [
        object('storage.k8s.io/v1', 'CSIDriver', 'disk.example.com', { spec: { attachRequired: false } }),
        storageClass('disk'),
        claim({ storageClassName: 'disk' }),
      ],
    ],
  ])('the update goes through if the volume %s', (_, objects) => {
    const result = run(rolling(...objects));
    expect(messages(result, 'FailedAttachVolume')).toEqual([]);
    expect(result.objects('Pod').map((one) => [one.spec.containers[0].image, isReady(one)])).toEqual([['web:2', true]]);
  });

  test('pods on one node share a ReadWriteOnce volume, and the node lists it until both have gone', () => {
    const result = run(
      applying(
        [claim(), web, pod('other', ...mounting())],
        ['9s kubectl delete pod web', '30s kubectl delete pod other'],
        { duration: '60s' },
      ),
    );
    const listed = (second) =>
      ['volumesInUse', 'volumesAttached'].map((list) => result.objects('Node', second)[0].status[list]?.length);
    expect(result.objects('Pod', 8).filter(isReady)).toHaveLength(2);
    expect([listed(29), listed(60)]).toEqual([
      [1, 1],
      [undefined, undefined],
    ]);
    expect(names(result, 'VolumeAttachment')).toEqual([]);
  });

  const dying = (...steps) => ({
    ...applying([database(1)], [], { nodes: 2, duration: '12m' }),
    steps: [
      '0s kubectl cordon node-2; kubectl apply -f app.yaml',
      '9s kubectl uncordon node-2; node power-off node-1',
      ...steps,
    ],
  });
  const FORCE = '100s kubectl delete pod db-0 --force';

  test("a dead node's volume is detached 6 minutes after its pod has gone, and not while the pod is Terminating", () => {
    expect(readyAt(run(dying()), 'node-2')).toBeUndefined();
    const result = run(dying(FORCE));
    expect(readyAt(result, 'node-2')).toSatisfy((second) => second > 460 && second < 466);
    expect(messages(result, 'FailedAttachVolume')).toEqual([
      expect.stringContaining('exclusively attached to one node'),
    ]);
  });

  test('a restart of the controller begins the 6 minutes again', () => {
    const result = run(dying(FORCE, '300s control-plane restart persistentvolume-attach-detach-controller'));
    expect(readyAt(result, 'node-2')).toSatisfy((second) => second > 660 && second < 680);
  });

  test('the out-of-service taint ends the wait', () => {
    const { after } = cured(dying(FORCE), 120, 'pod/db-0', /kubectl taint .*out-of-service.*/);
    expect(readyAt(after, 'node-2')).toBeLessThan(126);
  });

  test.each([1, 2, 3, 4, 5, 6])('a pod with a new claim starts without a failed mount on seed %i', (seed) => {
    const result = run(applying([database(2)], [], { seed, duration: '9s' }));
    expect([messages(result, 'FailedMount'), readyOn(result).length]).toEqual([[], 2]);
  });

  test('a node that comes back lets go of the volume', () => {
    expect(readyAt(run(dying(FORCE, '120s node power-on node-1')), 'node-2')).toBeLessThan(145);
  });

  test('a volume takes its files to the next node', () => {
    const steps = [
      '9s kubectl exec db-0 -- sh -c "echo kept > /data/note"; kubectl drain --force $(kubectl get pod db-0 -o jsonpath={.spec.nodeName})',
      '40s kubectl exec db-0 -- cat /data/note',
    ];
    const result = run(applying([database(1)], steps, { nodes: 2 }));
    expect(new Set(result.versions('VolumeAttachment').map(({ object: { spec } }) => spec.nodeName)).size).toBe(2);
    expect(result.printed.at(-1)).toBe('kept');
  });

  test('ReadWriteOncePod keeps a second pod off every node until the first has gone', () => {
    const scenario = applying([claim({ accessModes: ['ReadWriteOncePod'] }), web], ['5s kubectl apply -f other.yaml'], {
      nodes: 2,
    });
    scenario.files['other.yaml'] = pod('other', ...mounting());
    const { before, after } = cured(scenario, 9, 'pod/other', /kubectl delete pod.web/);
    expect([readyOn(before).length, names(after), readyOn(after).length]).toEqual([1, ['other'], 1]);
  });
});

describe('zones', () => {
  const allowedTopologies = [{ matchLabelExpressions: [{ key: ZONE, values: ['b'] }] }];

  test.each(['Immediate', 'WaitForFirstConsumer'])(
    'allowedTopologies holds for a class that is %s',
    (volumeBindingMode) => {
      const objects = [
        storageClass('zonal', { volumeBindingMode, allowedTopologies }),
        database(2, { storageClassName: 'zonal' }),
      ];
      const result = run(applying(objects, [], { nodes: zones('a', 'a', 'b'), duration: '30s' }));
      expect(readyOn(result)).toEqual(['node-3', 'node-3']);
      expect(result.objects('PersistentVolume').map(zoneOf)).toEqual(['b', 'b']);
    },
  );

  test("an Immediate class deals a StatefulSet's volumes out among the zones", () => {
    const result = run(
      applying([storageClass('disk'), database(3, { storageClassName: 'disk' })], [], {
        nodes: zones('a', 'b', 'c'),
        duration: '30s',
      }),
    );
    expect(new Set(result.objects('PersistentVolume').map(zoneOf))).toEqual(new Set(['a', 'b', 'c']));
  });

  test.each([undefined, 'late'])(
    'a pod of the class %s cannot leave its zone, until that has another node',
    (storageClassName) => {
      const scenario = applying([storageClass('late', LATE), database(1, { storageClassName })], [], {
        nodes: zones('a', 'b'),
      });
      scenario.steps = [
        '0s kubectl cordon node-2; kubectl apply -f app.yaml',
        '9s kubectl uncordon node-2; kubectl drain node-1',
      ];
      const { before, after } = cured(scenario, 30, 'pod/db-0', /node add .*zone=a/);
      expect(messages(before, 'FailedScheduling').at(-1)).toContain(
        "1 node(s) didn't match PersistentVolume's node affinity",
      );
      expect([readyOn(before), readyOn(after)]).toEqual([[], ['node-3']]);
    },
  );

  test('kubectl describes the zones of a class, and the driver of a volume', () => {
    const objects = [
      storageClass('zonal', { allowedTopologies, mountOptions: ['noatime'] }),
      claim({ storageClassName: 'zonal' }),
    ];
    const [, ofClass, ofVolume] = run(applying(objects, ['3s kubectl describe sc', '3s kubectl describe pv'])).printed;
    expect(ofClass).toMatch(
      /MountOptions:\n {2}noatime\n[^]*AllowedTopologies: *\n {2}Term 0: +topology.kubernetes.io\/zone in \[b\]/,
    );
    expect(ofVolume).toMatch(/Driver: +disk.example.com[^]*VolumeAttributes: +<none>/);
  });

  test('a class that allows no zone of the cluster needs a new node', () => {
    const objects = [storageClass('zonal', { ...LATE, allowedTopologies }), database(1, { storageClassName: 'zonal' })];
    const { before, after } = cured(applying(objects, [], { nodes: zones('a') }), 9, 'pod/db-0', /node add .*zone=b/);
    expect([readyOn(before), readyOn(after)]).toEqual([[], ['node-2']]);
  });

  test('pods that come at once get a local volume each, and the next finds none', () => {
    const local = { storageClassName: 'local' };
    const set = database(3, local);
    set.spec.podManagementPolicy = 'Parallel';
    const objects = [
      storageClass('local', { ...LATE, provisioner: 'kubernetes.io/no-provisioner' }),
      ...['a', 'b'].map((zone) => volume(zone, { ...local, ...inZone(zone) })),
      set,
    ];
    const result = run(applying(objects, [], { nodes: zones('a', 'b'), duration: '20s' }));
    expect(new Set(readyOn(result))).toEqual(new Set(['node-1', 'node-2']));
    expect(messages(result, 'FailedScheduling').at(-1)).toContain(
      "2 node(s) didn't find available persistent volumes to bind",
    );
  });

  test('a pod that names its node never gets a claim that waits for the scheduler', () => {
    const result = run(
      applying([
        storageClass('late', LATE),
        claim({ storageClassName: 'late' }),
        pod('web', ...mounting('data', { nodeName: 'node-1' })),
      ]),
    );
    expect(messages(result, 'FailedMount')).toEqual([
      expect.stringContaining('error processing PVC default/data: PVC is not bound'),
    ]);
  });
});

describe('binding', () => {
  const manual = { storageClassName: 'manual' };

  test('claims bind in the order in which they come, each to the smallest volume with the fewest access modes', () => {
    const volumes = [
      volume('large', manual, '9Gi'),
      volume('small', manual, '2Gi'),
      volume('shared', { ...manual, accessModes: ['ReadWriteOnce', 'ReadWriteMany'] }),
    ];
    const result = run(
      applying([
        ...volumes,
        named('z', manual),
        named('y', manual),
        named('x', { ...manual, ...sized('5Gi') }),
        named('w', manual),
      ]),
    );
    expect(bindings(result)).toEqual({ z: 'small', y: 'large', x: undefined, w: 'shared' });
  });

  test('a volume that is reserved goes to its claim alone, whatever its class', () => {
    const result = run(
      applying([
        volume('disk', { ...manual, claimRef: { namespace: 'default', name: 'b' } }),
        named('a', manual),
        named('b', { storageClassName: 'other' }),
      ]),
    );
    expect(bindings(result)).toEqual({ a: undefined, b: 'disk' });
  });

  test.each([
    ['requested PV is too small', sized('2Gi')],
    ['storageClassName does not match', manual],
    ['incompatible accessMode', { accessModes: ['ReadWriteMany'] }],
    ['incompatible volumeMode', { volumeMode: 'Block' }],
  ])('a claim that names a volume is told: %s', (problem, spec) => {
    const result = run(applying([volume('disk'), claim({ volumeName: 'disk', ...spec })]));
    expect(messages(result, 'VolumeMismatch')).toEqual([`Cannot bind to requested volume "disk": ${problem}`]);
  });

  test('a retained volume serves no new claim until its claimRef is removed', () => {
    const scenario = applying(
      [volume('disk', manual), claim(manual)],
      ['3s kubectl delete pvc data; kubectl apply -f app.yaml'],
    );
    const { before, after } = cured(scenario, 9, 'pv/disk', /kubectl patch pv.*/);
    expect([last(before, 'PersistentVolume').status.phase, bindings(before), bindings(after)]).toEqual([
      'Released',
      { data: undefined },
      { data: 'disk' },
    ]);
  });

  test.each([
    ['default class', defaultClass('disk')],
    ['volume', volume('disk')],
  ])('a run says that a claim without a class has not waited for a later %s', (_, later) => {
    const notices = (files) => run(applying([], ['5s kubectl apply -f later.yaml'], { files })).notices;
    expect(notices({ 'app.yaml': claim(), 'later.yaml': later })).toEqual([
      expect.stringContaining('would have waited'),
    ]);
    expect(notices({ 'app.yaml': later, 'later.yaml': claim() })).toEqual([]);
  });

  test('a volume that nothing can delete fails', () => {
    const result = run(
      applying([volume('disk', { persistentVolumeReclaimPolicy: 'Delete' }), claim()], ['3s kubectl delete pvc data']),
    );
    expect(last(result, 'PersistentVolume').status).toMatchObject({
      phase: 'Failed',
      message: expect.stringContaining('only supports /tmp/'),
    });
  });

  test('a claim whose volume is taken away is lost, and so no pod of it is placed', () => {
    const steps = [
      `3s kubectl delete pv disk --wait=false; kubectl patch pv disk -p '{"metadata":{"finalizers":null}}'`,
      '5s kubectl apply -f web.yaml',
    ];
    const result = run(applying([], steps, { files: { 'app.yaml': [volume('disk'), claim()], 'web.yaml': web } }));
    expect(last(result, 'PersistentVolumeClaim').status.phase).toBe('Lost');
    expect(messages(result, 'FailedScheduling')).toEqual([
      expect.stringContaining('bound to non-existent persistentvolume "disk"'),
    ]);
  });

  test('an ephemeral volume has a claim for as long as its pod lives', () => {
    const volumes = [{ name: 'data', ephemeral: { volumeClaimTemplate: { spec: claimSpec() } } }];
    const result = run(
      applying([pod('web', mounting()[0], { volumes, ...on('node-1') })], ['9s kubectl delete pod web'], {
        duration: '40s',
      }),
    );
    expect(result.objects('Pod', 8).filter(isReady)).toHaveLength(1);
    expect(result.objects('PersistentVolumeClaim', 8).map(({ metadata }) => metadata.name)).toEqual(['web-data']);
    expect([names(result, 'PersistentVolumeClaim'), names(result, 'PersistentVolume')]).toEqual([[], []]);
  });
});

test("a StatefulSet's write of a new claim's owner conflicts with a binding that its cache lacks, and is made again", () => {
  const kind = { accessModes: ['ReadWriteOnce'], storageClassName: 'manual' };
  const spec = { ...kind, capacity: { storage: '1Gi' }, hostPath: { path: '/tmp' } };
  const volume = { apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name: 'disk' }, spec };
  const storage = { ...kind, resources: { requests: { storage: '1Gi' } } };
  const set = workload('StatefulSet', 'db', {
    replicas: 1,
    volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: storage }],
    persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' },
  });
  const early = object('v1', 'PersistentVolumeClaim', 'data-db-0', { spec: storage });
  const result = run({
    files: { 'claim.yaml': early, 'volume.yaml': volume, 'set.yaml': set },
    steps: [
      '0s kubectl apply -f claim.yaml',
      '1s control-plane delay statefulset-controller 30s persistentvolumeclaims; kubectl apply -f volume.yaml',
      '20s kubectl apply -f set.yaml',
    ],
    duration: '2m',
  });
  expect(result.events('FailedUpdate')[0].message).toContain('could not update claim data-db-0 for delete policy');
  expect(result.objects('PersistentVolumeClaim')[0].metadata.ownerReferences).toMatchObject([{ name: 'db' }]);
});
