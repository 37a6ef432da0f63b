// The gallery's own wording of each report is swept by e2e/gallery.test.mjs.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ALL_RELEASES, Sweep } from '../../analysis/sweep/sweep.ts';
import { runTrial } from '../../analysis/sweep/trial.ts';
import { checkScenario } from '../../scenario/check.ts';
import { readInput } from '../../scenario/input.ts';
import { pod, podSpec, run, workload, yaml } from '../run.ts';

const sweep = (scenario, wanted, seeds) => finishedSweep(scenario, wanted, seeds).releases;

function finishedSweep(scenario, wanted, seeds) {
  const checked = checkScenario({ format: 1, ...scenario });
  const swept = new Sweep(checked, wanted);
  const plan = swept.plan(seeds);
  for (let next = plan.next(); !next.done;) next = plan.next(next.value.map((trial) => runTrial(checked, trial)));
  return swept;
}

const report = (number) => readInput(readFileSync(`public/scenarios/reports/${number}.yaml`, 'utf8'), '').scenario;
/** Counts the stale status too, which was fixed before the symptom was. */
const withEveryExpectation = ({ steps, ...scenario }) => ({
  ...scenario,
  steps: steps.map((step) => ({ ...step, symptom: false })),
});
const flips = (releases) =>
  releases
    .filter(({ flipped }) => flipped)
    .map(({ kubernetes, changedBy }) => [kubernetes, ...changedBy.map(({ name }) => name)].join(' '));
const shares = (releases) => releases.map(({ met, runs, unsupported }) => (unsupported ? 'n/a' : `${met}/${runs}`));
const applying = (objects, steps, rest = {}) => ({
  files: { 'app.yaml': yaml(objects) },
  steps: [{ at: '0s', run: 'kubectl apply -f app.yaml' }, ...steps],
  ...rest,
});

describe('a sparse list and one seed are enough to name the entry', () => {
  test.each([
    [111778, '1.25', '1.28', 'statefulSetBatches'],
    [96090, '1.4', '1.6', 'podsOutliveSilentNode'],
    [101319, '1.32', '1.34', 'exactAvailabilityCheck'],
    [24039, '1.2', '1.4', 'controllerRef'],
    [36117, '1.4', '1.8', 'collisionSafeTemplateHash'],
  ])('%i between %s and %s', (number, older, newer, entry) => {
    const releases = sweep(report(number), [newer, older], 1);
    expect(flips(releases)).toEqual([`${newer} ${entry}`]);
    expect(shares(releases).toSorted()).toEqual(['0/1', '1/1']);
    expect(releases[1].changedBy[0].url).toMatch(/kubernetes\/pull\/\d+$/);
  });
});

describe('in other words', () => {
  const probed = podSpec({ readinessProbe: { httpGet: { path: '/', port: 80 }, periodSeconds: 10 } });
  const echo = workload('Deployment', 'echo', { replicas: 4, minReadySeconds: 60 }, probed);
  const available = "kubectl get deploy echo -o jsonpath='{.status.availableReplicas}'";

  test("the report's four pods alone stop showing the double wait when probes stop being scattered", () => {
    const scenario = applying(echo, [{ at: '90s', run: available, expect: '< 4' }]);
    expect(flips(sweep(scenario, ['1.20', '1.22', '1.34'], 5))).toEqual(['1.22 probesStartAtOnce']);
  });

  test('an expectation of the cure flips the other way', () => {
    const scenario = applying(echo, [{ at: '0s', run: available, expect: '4', within: '100s' }], {
      images: { web: { healthyAfter: ['2s', '25s'] } },
    });
    const releases = sweep(scenario, ['1.32', '1.33', '1.34'], 2);
    expect(shares(releases)).toEqual(['0/2', '0/2', '2/2']);
    expect(flips(releases)).toEqual(['1.34 exactAvailabilityCheck']);
  });

  test("a ReplicationController's pod outlives its node", () => {
    const { spec } = workload('ReplicaSet', 'web');
    const controller = {
      apiVersion: 'v1',
      kind: 'ReplicationController',
      metadata: { name: 'web' },
      spec: { ...spec, replicas: 3, selector: { app: 'web' } },
    };
    const steps = [
      { at: '20s', run: 'node power-off node-2' },
      { at: '9m', run: 'kubectl get pods -o name | wc -l', expect: '> 3' },
    ];
    const releases = sweep(applying(controller, steps, { duration: '10m' }), ['1.3', '1.4', '1.5', '1.34'], 2);
    expect(flips(releases)).toEqual(['1.5 podsOutliveSilentNode']);
  });

  test('two fixes that each end the symptom are both named', () => {
    expect(flips(sweep(withEveryExpectation(report(111778)), ['1.24', '1.28'], 1))).toEqual([
      '1.28 statefulSetStatusOnError statefulSetBatches',
    ]);
  });

  test('an expectation that flips behind an unmet one is told apart', () => {
    const [, after] = sweep(withEveryExpectation(report(111778)), ['1.27', '1.28'], 1);
    expect(after).toMatchObject({ met: 0, flipped: false, changedBy: [] });
    expect(after.hiddenFlips).toMatchObject([{ nowMet: false, changedBy: [{ name: 'statefulSetBatches' }] }]);
  });

  test('only the symptom counts, and the flip of another expectation is told apart', () => {
    const [, after] = sweep(report(111778), ['1.24', '1.25'], 1);
    expect(after).toMatchObject({ met: 1, flipped: false });
    expect(after.hiddenFlips).toMatchObject([{ nowMet: false, changedBy: [{ name: 'statefulSetStatusOnError' }] }]);
  });

  test('an entry that the scenario switches itself holds on every release', () => {
    const releases = sweep({ ...report(101319), behaviours: { exactAvailabilityCheck: false } }, ['1.33', '1.34'], 1);
    expect(shares(releases)).toEqual(['1/1', '1/1']);
  });
});

test.each([1, 4, 20])('chance is no flip, on %i seeds', (seeds) => {
  // A toss that each release throws anew: the last letter of the pod that its minor number picks.
  const digit = 'kubectl version | tail -1 | cut -d. -f2 | cut -c2';
  const toss = `kubectl get pods -o name | head -n $(${digit}) | tail -1`;
  const step = { at: '2s', run: toss, expect: '/[b-q]$/' };
  const scenario = applying(workload('ReplicaSet', 'web', { replicas: 5 }), [step]);
  const releases = sweep(scenario, ['1.21', '1.22', '1.23', '1.24', '1.25'], seeds);
  expect(new Set(releases.map(({ met }) => met)).size).toBeGreaterThan(1);
  expect(releases.every(({ runs }) => runs === seeds)).toBe(true);
  expect(flips(releases)).toEqual([]);
});

describe('a release that cannot apply the scenario', () => {
  const old = { ...workload('Deployment', 'old'), apiVersion: 'extensions/v1beta1' };
  const check = { at: '5s', run: 'kubectl get pod web -o name', expect: 'pod/web' };
  const beside = (step, kubernetes) => {
    const scenario = applying(pod('web'), [{ at: '1s', ...step }, check], { kubernetes });
    return shares(sweep({ ...scenario, files: { ...scenario.files, 'old.yaml': yaml(old) } }, ['1.15', '1.16'], 1));
  };

  test.each(['1.4', '1.34'])('is no flip, whether the scenario names %s', (kubernetes) => {
    const releases = sweep({ ...report(36117), kubernetes }, ALL_RELEASES.slice(13, 16), 1);
    expect(shares(releases)).toEqual(['0/1', 'n/a', 'n/a']);
    expect(releases[1]).toMatchObject({
      runs: 0,
      met: 0,
      flipped: false,
      unsupported: expect.stringContaining('extensions/v1beta1'),
    });
  });

  test.each([{ run: 'kubectl apply -f old.yaml' }, { run: 'kubectl apply -f old.yaml', expect: '/created/' }])(
    'refuses %o',
    (step) => {
      expect(beside(step, '1.15')).toEqual(['1/1', 'n/a']);
    },
  );

  test.each([
    [{ run: 'kubectl delete pod absent' }, '1.15'],
    [{ run: 'kubectl apply -f old.yaml || true' }, '1.15'],
    [{ run: 'kubectl apply -f old.yaml' }, '1.16'],
    [{ run: 'kubectl delete widgets --all' }, '1.15'],
    [{ run: 'kubectl events' }, '1.34'],
  ])('is not one where %o of a scenario for %s may fail', (step, kubernetes) => {
    expect(beside(step, kubernetes)).toEqual(['1/1', '1/1']);
  });

  test.each([
    { run: 'kubectl apply -f old.yaml 2>&1', expect: '/no matches for kind/' },
    { run: 'kubectl apply -f old.yaml >/dev/null; echo $?', expect: '1' },
  ])('is not one where %o expects the refusal', (step) => {
    expect(beside(step, '1.15')).toEqual(['0/1', '1/1']);
  });
});

describe('seeds and names', () => {
  const web = workload('Deployment', 'web');
  const list = { at: '5s', run: 'kubectl get pods -o name' };
  const [name] = run({ ...applying(web, [list]), seed: 77 }).printed.slice(1);
  const warnings = (objects, step) => {
    const steps = [
      { at: '5s', ...step },
      { at: '6s', run: 'true', expect: '' },
    ];
    return finishedSweep(applying(objects, steps, { seed: 77 }), ['1.34'], 1).warnings;
  };

  test.each([
    [1, []],
    [4, [1, 2, 3]],
  ])("the scenario's own seed is one of %i", (seeds, unmetSeeds) => {
    const [release] = sweep(applying(web, [{ ...list, expect: name }], { seed: 77 }), ['1.34'], seeds);
    expect(release).toMatchObject({ runs: seeds, met: 1, metSeeds: [77], unmetSeeds });
  });

  test.each([
    { run: list.run, expect: name },
    { run: `kubectl delete ${name}` },
    { run: `kubectl get rs ${name.slice('pod/'.length, -6)}` },
    { run: `kubectl get pods -l pod-template-hash=${name.split('-')[1]}` },
    { run: `kubectl logs ${name.slice(0, -5)}bcdfg` },
    { run: 'kubectl logs web-5d8f7c9b64-x2x2x' },
  ])('%o gets a warning', (step) => {
    expect(warnings(web, step)).toEqual([expect.stringMatching(/^Step 2, at 5s, holds the generated name/)]);
  });

  test('names that are the same in every run get none', () => {
    const objects = [web, workload('StatefulSet', 'db', { serviceName: 'db' }), pod('db-https')];
    expect(warnings(objects, { run: 'kubectl get pod db-0 db-https; kubectl get deploy web' })).toEqual([]);
  });
});
