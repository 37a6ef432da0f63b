import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { record } from '../../analysis/series.ts';
import { Timeline } from '../../analysis/timeline.ts';
import { chartOf } from '../../dashboard/charts/chart.ts';
import { countsCsv, podsCsv } from '../../dashboard/charts/csv.ts';
import { render, Session } from '../../dashboard/index.ts';
import { checkScenario } from '../../scenario/check.ts';
import { durationOf } from '../../scenario/format.ts';
import { readInput } from '../../scenario/input.ts';
import { pod, podSpec, run, workload, yaml } from '../run.ts';

function play(scenario) {
  const session = new Session(scenario);
  session.seek(durationOf(scenario));
  while (!session.work(10_000));
  const chart = (kind, query) => render(session, 'chart', { kind, from: 0, to: session.frontier, ...query });
  return { timeline: session.timeline, chart };
}

function playReport(number, changes) {
  const text = readFileSync(new URL(`../../../public/scenarios/reports/${number}.yaml`, import.meta.url), 'utf8');
  return play({ ...readInput(text, 'report.yaml').scenario, ...changes });
}

/** Applies the objects at 0s, and then runs steps such as `10s kubectl get pods`. */
function playSteps(objects, steps, rest) {
  const all = ['0s kubectl apply -f a.yaml', ...steps];
  const full = all.map((step) => ({ at: step.split(' ')[0], run: step.replace(/^\S+ /, '') }));
  return play(checkScenario({ format: 1, duration: '2m', files: { 'a.yaml': yaml(objects) }, steps: full, ...rest }));
}

const kinds = (parts) => parts.map(({ kind }) => kind);
const markAt = (lane, kind) => lane.marks.find((mark) => mark.kind === kind)?.at;
const seconds = (time) => Math.round(time / 1000);

describe('pod lifecycles', () => {
  test('a rollout takes old pods through every stage, and tells the templates apart', () => {
    const template = podSpec({ readinessProbe: { tcpSocket: { port: 80 }, periodSeconds: 1 } });
    const web = workload('Deployment', 'web', { replicas: 2, minReadySeconds: 5 }, template);
    const images = { web: { healthyAfter: '3s' } };
    const { chart, timeline } = playSteps(web, ['30s kubectl set image deploy/web app=web:2'], { images });
    const { lanes } = chart('lifecycles');
    expect(lanes.map(({ revision }) => revision)).toEqual([0, 0, 1, 1]);
    expect(kinds(lanes[0].bars)).toEqual(['pending', 'creating', 'running', 'ready', 'available', 'terminating']);
    for (const { marks } of chart('availability').lanes)
      expect(kinds(marks)).toEqual(['turnedReady', 'due', 'counted']);
    expect(timeline.workloads[0].rollouts.map(({ time }) => seconds(time))).toEqual([0, 30]);
    expect(chart('lifecycles', { from: 100_000 }).lanes.map(({ revision }) => revision)).toEqual([1, 1]);
  });

  test('a process is shown dead on a node that is off, and running on after a forced delete', () => {
    const off = playReport(96090, { duration: '10m' }).chart('lifecycles').lanes;
    expect(off.map(({ bars }) => bars.find(({ kind }) => kind === 'dead'))).toEqual([
      undefined,
      { kind: 'dead', from: 15_000, to: 600_000 },
    ]);
    const steps = ['20s node disconnect --hosting db-0', '30s kubectl delete pod db-0 --force --grace-period=0'];
    const { lanes } = playSteps(workload('StatefulSet', 'db', { replicas: 2 }), steps).chart('lifecycles');
    expect(lanes.map(({ name, namesake }) => `${name} ${namesake}`)).toEqual(['db-0 1', 'db-0 2', 'db-1 1']);
    expect(lanes[0].bars.at(-1)).toMatchObject({ kind: 'stray', to: 120_000 });
  });

  test('a crash is a restart and a hang is shown, but neither is taken for a dead node', () => {
    const { chart } = playSteps(pod('a'), ['20s pod crash a', '60s pod hang a', '70s pod recover a']);
    const [lane] = chart('lifecycles').lanes;
    expect(kinds(lane.marks)).toEqual(['restart']);
    expect(kinds(lane.bars)).not.toContain('dead');
    expect(lane.bars.at(-1)).toEqual({ kind: 'hung', from: 60_000, to: 70_000 });
  });

  test('many pods fold to counts per stage that agree with the lanes, and can still be paged through', () => {
    const { chart, timeline } = playReport(24039);
    const { lanes, stageCounts, total } = chart('lifecycles', { room: 2 });
    expect(lanes).toEqual([]);
    const all = chart('lifecycles', { first: 0, room: total }).lanes;
    expect(all).toHaveLength(timeline.pods.size);
    const bars = all.flatMap((lane) => lane.bars).filter(({ kind }) => kind === 'terminating');
    for (const { time, terminating } of stageCounts)
      expect(terminating).toBe(bars.filter(({ from, to }) => from <= time && time < to).length);
    expect(Math.max(...stageCounts.map(({ terminating }) => terminating))).toBeGreaterThan(10);
    expect(chart('lifecycles', { first: 5, room: 3 }).lanes).toEqual(all.slice(5, 8));
    expect(timeline.workloads.map(({ target }) => target.kind)).toEqual(['ReplicationController', 'Deployment']);
    expect(all.filter((lane) => !lane.workload)).toEqual([]);
  });
});

describe('availability delay', () => {
  test('pods are counted about a minute late on 1.19, and on time on 1.34', () => {
    const { lanes, flagged, counts } = playReport(101319).chart('availability');
    expect(flagged).toBeGreaterThanOrEqual(2);
    for (const lane of lanes) {
      expect(markAt(lane, 'due') - markAt(lane, 'turnedReady')).toBeGreaterThan(57_000);
      expect(lane.excess).toSatisfy((late) => (lane.isFlagged ? late > 30_000 && late < 62_000 : late < 3000));
    }
    expect(counts.at(-1)).toMatchObject({ desired: lanes.length, ready: lanes.length, available: lanes.length });
    expect(playReport(101319, { kubernetes: '1.34' }).chart('availability')).toMatchObject({
      total: lanes.length,
      flagged: 0,
    });
  });

  test('a pod that its workload lets go, and the pods of a Job, are not late', () => {
    const job = { apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'job' }, spec: {} };
    job.spec.template = { spec: podSpec({ command: ['sleep', '30'] }, { restartPolicy: 'Never' }) };
    const { chart } = playSteps([workload('ReplicaSet', 'web'), job], ['20s kubectl label pods -l app=web app-']);
    const { lanes, flagged, counts } = chart('availability');
    expect(lanes.map((lane) => markAt(lane, 'counted') > 20_000)).toEqual([false, true]);
    expect(flagged).toBe(0);
    expect(Math.max(...counts.map(({ desired }) => desired))).toBe(1);
    const stages = kinds(chart('lifecycles', { workload: { kind: 'Job', key: 'default/job' } }).lanes[0].bars);
    expect(stages.at(-1)).toBe('succeeded');
    expect(stages).not.toContain('failing');
  });

  test('raising minReadySeconds makes a young pod wait again', () => {
    const raise = `20s kubectl patch rs web -p '{"spec":{"minReadySeconds":60}}'`;
    const { chart } = playSteps(workload('ReplicaSet', 'web'), [raise]);
    expect(kinds(chart('lifecycles').lanes[0].bars).slice(-3)).toEqual(['available', 'ready', 'available']);
    expect(chart('availability').flagged).toBe(0);
  });

  test('counts are summed over workloads unless one is chosen, and a crowd folds to the latest pods', () => {
    const objects = [
      workload('Deployment', 'a', { replicas: 20 }),
      workload('Deployment', 'b', { minReadySeconds: 20 }),
    ];
    const { chart } = playSteps(objects, ['15s control-plane stop', '60s control-plane start']);
    const { counts, lanes, total } = chart('availability', { room: 2 });
    expect([counts.at(-1).available, total, lanes.length]).toEqual([21, 21, 2]);
    const late = lanes.find(({ isFlagged }) => isFlagged);
    expect(late.workload.key).toBe('default/b');
    expect(chart('availability', { workload: late.workload }).counts.at(-1).available).toBe(1);
  });

  test('a long series stays bounded, and keeps a brief dip', () => {
    const series = [];
    for (let time = 0; time < 50_000; time++) record(series, { time, available: time === 777 ? 0 : 5 + (time % 2) });
    expect(series.length).toBeLessThanOrEqual(10_000);
    expect(series).toContainEqual({ time: 777, available: 0 });
  });
});

describe('termination progress', () => {
  test('preStop, SIGTERM, and SIGKILL at the deadline', () => {
    const lifecycle = { preStop: { exec: { command: ['sleep', '5'] } } };
    const stubborn = pod('a', { command: ['sleep', '1000'], lifecycle }, { terminationGracePeriodSeconds: 20 });
    const [lane] = playSteps(stubborn, ['20s kubectl delete pod a']).chart('termination').lanes;
    expect(['sigterm', 'deadline', 'sigkill'].map((kind) => seconds(markAt(lane, kind)))).toEqual([25, 40, 40]);
    expect(kinds(lane.bars)).toEqual(expect.arrayContaining(['preStop', 'stopping']));
    expect(lane).toMatchObject({ isFlagged: false, isOpen: false });
  });

  test('an overdue pod says what it waits for', () => {
    const [stuck] = playReport(96090).chart('termination').lanes;
    expect(stuck).toMatchObject({ name: 'web-1', isOpen: true, wait: { cause: `${stuck.node} powered off` } });
    expect(stuck.excess).toBeGreaterThan(120_000);

    const held = { ...pod('a'), metadata: { name: 'a', finalizers: ['example.com/hold'] } };
    const [lane] = playSteps(held, ['20s kubectl delete pod a --wait=false']).chart('termination').lanes;
    expect([lane.wait.for, seconds(lane.excess)]).toEqual(['its finalizers: example.com/hold', 70]);
  });

  test('API changes alone are enough, as a recording has them', () => {
    const { changes } = run({
      files: { 'a.yaml': pod('a') },
      steps: ['0s kubectl apply -f a.yaml', '10s node power-off --hosting a', '70s kubectl delete pod a --wait=false'],
    });
    const created = changes.find(({ object }) => object.kind === 'Pod').object.metadata.creationTimestamp;
    const timeline = new Timeline(Date.parse(created));
    for (const { t, type, object } of changes) timeline.addChange(t * 1000, type, object);
    const query = { from: 0, to: 130_000, until: 130_000 };
    const [lane] = chartOf(timeline, { kind: 'termination', ...query }).lanes;
    expect([lane.wait.cause, seconds(lane.excess)]).toEqual([`${lane.node} not Ready`, 30]);
    expect(kinds(chartOf(timeline, { kind: 'lifecycles', ...query }).lanes[0].bars)).not.toContain('dead');
  });
});

test('in CSV, names stay text and times are seconds', () => {
  const names = ['1e5', 'mar-1', 'true', 'market-1'];
  const objects = [...names.map((name) => pod(name)), workload('ReplicaSet', 'web')];
  objects.at(-1).spec.template.metadata.labels['pod-template-hash'] = '007';
  const { timeline } = playSteps(objects, []);
  const subject = { kind: 'lifecycles', until: 120_000 };
  const rows = podsCsv(timeline, subject)
    .split('\r\n')
    .map((line) => line.split(','));
  expect(rows.map((row) => row[1])).toEqual(expect.arrayContaining(['pod', "'1e5", "'mar-1", "'true", 'market-1']));
  expect(rows.find((row) => row[6] === 'available')).toMatchObject({ 3: 'ReplicaSet/web', 4: "'007", 8: '120' });
  expect(countsCsv(timeline, subject)).toMatch(/^time_s,desired,ready,available\r\n.*\n[\d.]+,1,1,1\r\n$/s);
});
