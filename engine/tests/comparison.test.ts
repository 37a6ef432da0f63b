import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { SideBySide } from '../dashboard/side-by-side.ts';
import { readRecording } from '../analysis/recording.ts';
import { InputError } from '../util/input-error.ts';
import { checkScenario } from '../scenario/check.ts';
import { readInput } from '../scenario/input.ts';
import { runToEnd } from '../simulation/result.ts';
import { pod, workload, yaml } from './run.ts';

function compare(...sources) {
  const runs = new SideBySide(sources);
  while (!runs.work(50)) expect(runs.progress).toBeLessThanOrEqual(1);
  return runs.view();
}

const report = (number, changes) => ({
  ...readInput(readFileSync(`public/scenarios/reports/${number}.yaml`, 'utf8'), '').scenario,
  ...changes,
});
const applying = (objects, steps, rest) =>
  checkScenario({
    format: 1,
    files: { 'app.yaml': yaml(objects) },
    steps: [['0s', 'kubectl apply -f app.yaml'], ...steps].map(([at, run]) => ({ at, run })),
    ...rest,
  });
const seconds = (time) => Math.round(time / 1000);

describe('two runs', () => {
  const rollout = (rollingUpdate, rest) =>
    applying(
      workload('Deployment', 'web', { replicas: 4, minReadySeconds: 5, strategy: { rollingUpdate } }),
      [['30s', 'kubectl set image deployment/web app=web:2']],
      { images: { web: { stopsAfter: '4s' } }, ...rest },
    );

  test('do not differ by names and jitter', () => {
    const strategy = { maxSurge: 2, maxUnavailable: 0 };
    for (const seed of [2, 3, 4])
      expect(compare(rollout(strategy), rollout(strategy, { seed })).difference).toBeUndefined();
  });

  test('of two strategies part when the rollout starts, and each has its figures', () => {
    const { difference, runs } = compare(
      rollout({ maxSurge: 4, maxUnavailable: 0 }),
      rollout({ maxSurge: 0, maxUnavailable: 1 }),
    );
    expect(seconds(difference.time)).toBe(30);
    const [surge, oneByOne] = runs.map(({ figures }) => figures);
    expect(surge).toMatchObject({ fewestAvailable: 4, mostPods: 8, rollout: { isOpen: false } });
    expect(oneByOne).toMatchObject({ fewestAvailable: 3, mostPods: 5, rollout: { isOpen: false } });
    expect(seconds(surge.rollout.time)).toBeOneOf([5, 6, 7, 8]);
    expect(oneByOne.rollout.time).toBeGreaterThan(20_000);
    expect(seconds(surge.longestTermination.time)).toBeOneOf([4, 5, 6]);
  });

  test('part where a fix takes effect, and meet again', () => {
    const { difference } = compare(report(101319), report(101319, { behaviours: { exactAvailabilityCheck: true } }));
    expect(difference).toMatchObject({ what: 'pods counted as available', values: [1, expect.any(Number)] });
    expect(seconds(difference.time)).toBeOneOf([65, 66, 67]);
    expect(seconds(difference.until)).toBe(122);
  });

  test('tell a rollout that never starts and a termination that never ends', () => {
    const { runs } = compare(report(36117), report(36117, { kubernetes: '1.7' }));
    expect(runs.map(({ figures }) => figures.rollout.isOpen)).toEqual([true, false]);
    expect(compare(report(96090)).runs[0].figures.longestTermination).toMatchObject({ isOpen: true });
  });

  test('differ in pods that have no workload too', () => {
    const { difference } = compare(applying(pod('web'), []), applying(pod('web'), [['20s', 'pod crash web']]));
    expect(difference).toMatchObject({
      workload: undefined,
      what: 'container restarts',
      values: [0, 1],
      until: undefined,
    });
  });
});

describe('a recording', () => {
  const packed = readFileSync('e2e/conformance/min-ready-seconds/1.33-a.json.gz');
  const json = () => JSON.parse(gunzipSync(packed));
  const read = (value) => readRecording(Buffer.from(JSON.stringify(value)), 'take.json');

  test('shows the double wait, as its simulation does and that of a later release does not', () => {
    const recording = readRecording(packed, 'take.json.gz');
    expect(recording).toMatchObject({ isReal: true, scenario: { kubernetes: '1.33' } });
    const { runs, difference } = compare(recording, checkScenario({ ...json().scenario, kubernetes: '1.34' }));
    expect(runs.map(({ charts }) => charts[1].flagged)).toEqual([3, 0]);
    expect(difference).toBeDefined();
    expect(compare(recording, recording.scenario).runs[1].charts[1].flagged).toBeGreaterThan(0);
  });

  test("is drawn the same when the owners' watches lag", () => {
    const lag = { Deployment: 0.2, ReplicaSet: 0.1 };
    const changes = json().changes.map((change) => ({ ...change, t: change.t + (lag[change.object.kind] ?? 0) }));
    const { difference, workloads } = compare(
      read(json()),
      read({ ...json(), changes: changes.toSorted((a, b) => a.t - b.t) }),
    );
    expect(workloads).toEqual([{ kind: 'Deployment', key: 'default/echoserver' }]);
    expect(difference).toBeUndefined();
  });

  test('that kubesim saved is not called real, and is its own simulation', () => {
    const recording = read(runToEnd(report(111778)));
    expect(recording.isReal).toBe(false);
    expect(compare(recording, recording.scenario).difference).toBeUndefined();
  });

  test('of a release that is not modelled is drawn alone', () => {
    const recording = read({ ...json(), kubernetes: 'v1.99.0' });
    expect(recording.scenario.message).toMatch(/must be a release from/);
    expect(compare(recording).runs[0].figures.mostPods).toBe(4);
  });

  const withChange = (change) =>
    Buffer.from(JSON.stringify({ kubernetes: 'v1.34.1', changes: [{ t: 0, type: 'ADDED', ...change }] }));
  const metadata = { name: 'web', uid: '1' };
  test.each([
    ['cut off', () => packed.subarray(0, 2000), /cut off/],
    ['not JSON', () => Buffer.from('kind: Pod'), /not JSON/],
    ['something else', () => Buffer.from('[1]'), /has no "changes"/],
    ['out of time', () => withChange({ t: 1e99, object: { kind: 'Pod' } }), /changes\[0\]\.t must be seconds/],
    [
      'without a status',
      () => withChange({ object: { kind: 'Pod', metadata, spec: {} } }),
      /change 1: status is missing/,
    ],
    [
      'with an object for a name',
      () => withChange({ object: { kind: 'Job', metadata: { uid: '1', name: {} } } }),
      /metadata.name must be text/,
    ],
    ['a bomb', () => gzipSync(Buffer.alloc(140 * 1024 * 1024, ' ')), /past the limit of 128 MiB/],
  ])('that is %s is refused', (_, bytes, message) => {
    const attempt = () => readRecording(bytes(), 'take.json');
    expect(attempt).toThrow(
      expect.objectContaining({ constructor: InputError, message: expect.stringMatching(message) }),
    );
  });
});
