// The reports whose cause lies in a workload controller, under other names, counts and timings than the gallery's.
import { describe, expect, test } from 'vitest';
import { podSpec, run, workload } from './run.ts';

const names = (objects) => objects.map(({ metadata }) => metadata.name).toSorted();
const failures = ({ journal }, error) => journal.filter((entry) => entry.type === 'failure' && entry.error === error);

describe('111778: a Parallel StatefulSet stops at a failed create', () => {
  const spread = {
    affinity: {
      podAntiAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: [
          { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: { app: 'kv' } } },
        ],
      },
    },
  };
  const set = (replicas, spec) =>
    workload('StatefulSet', 'kv', { replicas, serviceName: 'kv', podManagementPolicy: 'Parallel' }, podSpec({}, spec));
  const recreate = (scenario, replicas = 3, later = []) =>
    run({
      files: { 'old.yaml': set(3, spread), 'new.yaml': set(replicas) },
      steps: [
        '0s kubectl apply -f old.yaml',
        '8s node stop-kubelet --hosting kv-1',
        '9s kubectl delete statefulset kv',
        '80s kubectl apply -f new.yaml',
        ...later,
      ],
      ...scenario,
    });

  test('the pods after it are never created, and no status is written', () => {
    const result = recreate({ kubernetes: '1.19' });
    expect(names(result.objects('Pod'))).toEqual(['kv-0', 'kv-1']);
    expect(result.objects('StatefulSet')[0].status.observedGeneration).toBeUndefined();
    expect(failures(result, 'AlreadyExists').at(-1)).toMatchObject({ verb: 'create', target: { key: 'default/kv-1' } });
    expect(result.waits('StatefulSet', 'default/kv')).toMatchObject([{ on: [{ kind: 'Pod', key: 'default/kv-1' }] }]);
  });

  test.each([{ kubernetes: '1.25' }, { kubernetes: '1.19', behaviours: { statefulSetStatusOnError: true } }])(
    'the status is written on %o',
    (scenario) => {
      const result = recreate(scenario);
      expect(names(result.objects('Pod'))).toEqual(['kv-0', 'kv-1']);
      expect(result.objects('StatefulSet')[0].status).toMatchObject({ replicas: 1, readyReplicas: 1 });
    },
  );

  test.each([3, 5])('on 1.29 the failed batch is finished, but no later one of %i replicas', (replicas) => {
    expect(names(recreate({ kubernetes: '1.29' }, replicas).objects('Pod'))).toEqual(['kv-0', 'kv-1', 'kv-2']);
  });

  test('the cure works at once, however long the back-off has grown', () => {
    const [{ cures }] = recreate({ kubernetes: '1.19' }).waits('StatefulSet', 'default/kv');
    const cured = recreate({ kubernetes: '1.19' }, 3, [`20m ${cures[0].run}`]);
    expect(cured.objects('StatefulSet')[0].status.readyReplicas).toBe(3);
  });
});

describe('101319: minReadySeconds is waited twice', () => {
  const probed = podSpec({ readinessProbe: { httpGet: { path: '/', port: 8080 }, periodSeconds: 10 } });
  const deploy = (scenario, later = []) =>
    run({
      files: { 'app.yaml': workload('Deployment', 'echo', { replicas: 4, minReadySeconds: 60 }, probed) },
      steps: ['0s kubectl apply -f app.yaml', ...later],
      duration: '160s',
      ...scenario,
    });
  /** Seconds from the nth pod's being counted as Ready to the nth's being counted as available. */
  function delays(result) {
    const when = (field, n) => result.versions('ReplicaSet').find(({ object }) => object.status[field] >= n).t;
    return [1, 2, 3, 4].map((n) => when('availableReplicas', n) - when('readyReplicas', n));
  }
  const staggered = { images: { 'web:1': { healthyAfter: ['2s', '15s', '15s', '25s'] } } };

  test('on 1.19 the earliest replica is on time, and the rest take about twice as long', () => {
    const runs = Array.from({ length: 20 }, (_, seed) => delays(deploy({ kubernetes: '1.19', seed })));
    for (const delay of runs.flat()) expect(delay < 62 ? delay > 58 : delay > 110 && delay < 122).toBe(true);
    const onTime = runs.map((all) => all.filter((delay) => delay < 62).length);
    expect(onTime).not.toContain(0);
    // Timestamps are whole seconds, so a pod that is Ready up to 2 s after the first is counted with it.
    expect(onTime).toEqual(expect.arrayContaining([1, 2]));
    expect(onTime.filter((amount) => amount <= 2).length).toBeGreaterThanOrEqual(16);
  });

  test('the later timers are dropped, and the one that is set is too late', () => {
    const result = deploy({ kubernetes: '1.19', ...staggered, duration: '100s' });
    const [{ metadata }] = result.objects('ReplicaSet');
    const dropped = result.journal.filter((entry) => entry.dropped && /became Ready/.test(entry.reason));
    expect(dropped).toHaveLength(3);
    const [wait] = result.waits('ReplicaSet', `default/${metadata.name}`);
    expect(wait.because).toMatch(/was dropped.*after that pod is due/);

    const cured = deploy({ kubernetes: '1.19', ...staggered, duration: '100s' }, [`98s ${wait.cures[0].run}`]);
    expect([result, cured].map((each) => each.objects('Deployment')[0].status.availableReplicas)).toEqual([1, 4]);
  });

  test.each([{ kubernetes: '1.34' }, { kubernetes: '1.19', behaviours: { exactAvailabilityCheck: true } }])(
    'each is on time on %o',
    (scenario) => {
      for (const delay of delays(deploy({ ...scenario, ...staggered }))) expect(Math.abs(delay - 60)).toBeLessThan(1.5);
    },
  );
});

describe('24039: a ReplicationController fights a Deployment', () => {
  const overlap = (scenario, later = []) =>
    run({
      steps: ['0s kubectl run api --image=api --generator=run/v1', '10s kubectl run api --image=api', ...later],
      duration: '20s',
      ...scenario,
    });

  test.each([1, 2, 3])('Terminating pods pile up while the first pod stays, with seed %i', (seed) => {
    const result = overlap({ kubernetes: '1.2', seed });
    const terminating = (second) => result.objects('Pod', second).filter(({ metadata }) => metadata.deletionTimestamp);
    expect(terminating(12).length).toBeGreaterThanOrEqual(10);
    expect(terminating(20).length).toBeGreaterThan(terminating(12).length);
    expect(result.objects('Pod')[0]).toEqual(result.objects('Pod', 9)[0]);

    const deletes = result.journal.filter(({ reason }) => reason === 'api wants 1 and counts 2: 1 too many');
    expect(new Set(deletes.map(({ actor }) => actor))).toEqual(new Set(['replication-controller']));
    const [{ metadata }] = result.objects('ReplicaSet');
    expect(result.waits('ReplicaSet', `default/${metadata.name}`)).toMatchObject([
      { on: [{ kind: 'ReplicationController', key: 'default/api' }] },
    ]);
  });

  test('they drain after the cure, which deletes the Deployment', () => {
    const [{ cures }] = overlap({ kubernetes: '1.2' }).waits('ReplicationController', 'default/api');
    const cured = overlap({ kubernetes: '1.2', duration: '3m' }, [`20s ${cures[0].run}`]);
    expect(cured.objects('Deployment')).toEqual([]);
    expect(names(cured.objects('Pod'))).toEqual(names(cured.objects('Pod', 9)));
    expect(cured.waits('ReplicationController', 'default/api')).toEqual([]);
  });

  test.each([{ kubernetes: '1.4' }, { kubernetes: '1.2', behaviours: { controllerRef: true } }])(
    'there is no fight on %o',
    (scenario) => {
      expect(
        overlap(scenario)
          .versions('Pod')
          .filter(({ type }) => type === 'ADDED'),
      ).toHaveLength(2);
    },
  );
});

describe('36117: a template hash collides', () => {
  const deploy = (scenario, [first, last] = ['2016-10-31-001', '2016-11-03-001'], later = []) =>
    run({
      files: {
        'app.yaml': {
          ...workload('Deployment', 'shop', { replicas: 2 }, podSpec({ image: `shop:${first}` })),
          apiVersion: 'extensions/v1beta1',
        },
      },
      steps: [
        '0s kubectl apply -f app.yaml',
        '20s kubectl set image deployment/shop app=shop:between',
        `50s kubectl set image deployment/shop app=shop:${last}`,
        ...later,
      ],
      ...scenario,
    });
  const images = (result) => result.objects('Pod').map(({ spec }) => spec.containers[0].image);

  test.each([
    ['2016-10-31-001', '2016-11-03-001'],
    ['121', '202'],
    ['v120', 'v201'],
  ])('%s and %s: no ReplicaSet, no event, and the old pods stay', (...tags) => {
    const result = deploy({ kubernetes: '1.4' }, tags);
    const [taken] = result.objects('ReplicaSet');
    const key = `default/${taken.metadata.name}`;
    expect(images(result)).toEqual(['shop:between', 'shop:between']);
    expect(result.versions('Event').filter(({ t }) => t > 50)).toEqual([]);
    expect(failures(result, 'AlreadyExists').at(-1)).toMatchObject({ verb: 'create', target: { key } });
    expect(result.waits('Deployment', 'default/shop')).toMatchObject([{ on: [{ kind: 'ReplicaSet', key }] }]);
  });

  test('neither a history limit nor scaling helps, but either cure does', () => {
    const tried = [
      `60s kubectl patch deployment shop -p '{"spec":{"revisionHistoryLimit":0}}'`,
      '70s kubectl scale deployment shop --replicas=3',
    ];
    const stuck = deploy({ kubernetes: '1.4' }, undefined, tried);
    expect(images(stuck)).toEqual(['shop:between', 'shop:between']);
    const [{ cures }] = stuck.waits('Deployment', 'default/shop');
    expect(cures).toHaveLength(2);
    for (const cure of cures) {
      const cured = deploy({ kubernetes: '1.4' }, undefined, [...tried, `2m ${cure.run}`]);
      expect(images(cured)).toEqual(Array(3).fill('shop:2016-11-03-001'));
    }
  });

  test.each([{ kubernetes: '1.7' }, { kubernetes: '1.4', behaviours: { collisionSafeTemplateHash: true } }])(
    'it rolls out on %o',
    (scenario) => {
      expect(images(deploy(scenario))).toEqual(['shop:2016-11-03-001', 'shop:2016-11-03-001']);
    },
  );
});
