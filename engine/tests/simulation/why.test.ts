import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { targetOf } from '../../model/meta.ts';
import { readInput } from '../../scenario/input.ts';
import { Simulation } from '../../simulation/simulation.ts';
import { explain } from '../../simulation/why/explain.ts';
import { pod, podSpec, run, workload } from '../run.ts';

const KINDS = ['Deployment', 'StatefulSet', 'ReplicationController', 'ReplicaSet', 'Pod'];

/** `name` is the workload's in the gallery. Every object but a `bystander` must give `cause`. Times are seconds. */
const REPORTS = [
  { report: 111778, name: 'test-sts', at: 100, cause: /Creating \S+-1 fails.*The sync ends there/, freedIn: 200 },
  {
    report: 96090,
    name: 'web',
    at: 210,
    cause: /until its kubelet confirms.*powered off/,
    bystander: /-0$/,
    freedIn: 200,
  },
  { report: 101319, name: 'echoserver', at: 80, cause: /timer for \S+ was dropped/, freedIn: 2 },
  {
    report: 24039,
    name: 'nginx',
    at: 8,
    cause: /ReplicationController \S+ counts the pods of ReplicaSet/,
    freedIn: 100,
  },
  { report: 36117, name: 'fika-io', at: 55, cause: /hash collides.*the name \S+ is taken/, freedIn: 100 },
];

/** A report at its symptom, with none of the steps that come later. */
function atSymptom({ report, name, at }, alias) {
  const text = readFileSync(new URL(`../../../public/scenarios/reports/${report}.yaml`, import.meta.url), 'utf8');
  const { scenario } = readInput(text.replaceAll(name, alias), 'report.yaml');
  const simulation = new Simulation({ ...scenario, steps: [] });
  for (const { step } of new Simulation(scenario).steps.filter((one) => one.at < at * 1000)) simulation.addStep(step);
  simulation.runUntil(at * 1000);
  return simulation;
}

function answersIn(simulation) {
  const moment = simulation.present();
  return KINDS.flatMap((kind) => moment.objects.of(kind).all()).map((object) => ({
    name: `${object.kind} ${object.metadata.name}`,
    reasons: explain(moment, simulation.connection.release, targetOf(object)),
  }));
}

describe.each(REPORTS.flatMap((one) => [one.name, 'shop'].map((alias) => ({ ...one, alias }))))(
  'report $report, named $alias',
  (report) => {
    const answers = () => answersIn(atSymptom(report, report.alias));

    test('each object gives the true cause, briefly and once', () => {
      for (const { name, reasons } of answers()) {
        const texts = reasons.map(({ because }) => because);
        const wanted = report.bystander?.test(name) ? /nothing is waiting/ : report.cause;
        expect({ name, told: texts.filter((text) => wanted.test(text)).length }).toEqual({ name, told: 1 });
        expect(texts.length).toBeLessThanOrEqual(2);
      }
    });

    test('each cure leaves nothing waiting', () => {
      const cures = new Set(
        answers().flatMap(({ reasons }) => reasons.flatMap((reason) => reason.cures.map((cure) => cure.run))),
      );
      expect(cures.size).toBeGreaterThan(0);
      for (const cure of cures) {
        const simulation = atSymptom(report, report.alias);
        const step = simulation.addStep({ at: `${report.at * 1000 + 1}ms`, run: cure });
        simulation.runUntil((report.at + report.freedIn) * 1000);
        const waiting = answersIn(simulation).filter(({ reasons }) => reasons.length > 0);
        expect({ cure, exitCode: step.exitCode, waiting }).toEqual({ cure, exitCode: 0, waiting: [] });
      }
    });
  },
);

const probed = podSpec({ readinessProbe: { httpGet: { port: 80 } } });

test('a healthy workload and its pods have nothing waiting', () => {
  const { printed } = run({
    files: { 'set.yaml': workload('StatefulSet', 'db', { replicas: 2, serviceName: 'db' }) },
    steps: ['0s kubectl apply -f set.yaml', '20s why sts/db', '20s why pod/db-1'],
  });
  expect(printed.slice(1)).toEqual(['StatefulSet db: nothing is waiting.', 'Pod db-1: nothing is waiting.']);
});

test('of many replicas that wait for the same thing, one is told', () => {
  const { printed } = run({
    images: { web: { healthyAfter: 'never' } },
    files: { 'web.yaml': workload('Deployment', 'web', { replicas: 200 }, probed) },
    steps: ['0s kubectl apply -f web.yaml', '1m why deployment/web'],
  });
  expect(printed[1].match(/^ *\w+(?= web)/gm)).toEqual(['Deployment', '  ReplicaSet', '    Pod']);
});

test('a workload that has all its replicas still tells of a pod that it cannot get rid of', () => {
  const { printed } = run({
    files: { 'web.yaml': workload('Deployment', 'web', { replicas: 3 }) },
    steps: ['0s kubectl apply -f web.yaml', '10s node power-off node-1', '10m why deployment/web'],
  });
  expect(printed[2]).toMatch(/^Pod web-\S+: It stays Terminating.*\n.*node power-on node-1/);
});

test('a Service tells why it has no pod to send traffic to', () => {
  const { printed } = run({
    images: { web: { healthyAfter: 'never' } },
    files: { 'pod.yaml': pod('web', probed.containers[0]) },
    steps: [
      '0s kubectl create service clusterip web --tcp=80',
      '5s why service/web',
      '10s kubectl apply -f pod.yaml',
      '30s why service/web',
    ],
  });
  expect(printed[1]).toContain('No ready pod matches its selector, app=web');
  expect(printed[3]).toMatch(/Pod web: The readiness probe/);
});

test('a node whose drain can never end leads to the budget, and its cure lets the drain finish', () => {
  const drain = (later) =>
    run({
      files: { 'web.yaml': workload('Deployment', 'web', { replicas: 3 }) },
      steps: [
        '0s kubectl apply -f web.yaml',
        '0s kubectl create pdb web --selector=app=web --min-available=3',
        '10s kubectl drain node-1',
        `1m ${later}`,
      ],
    });
  const stuck = drain('why node/node-1');
  expect(stuck.steps[2].exitCode).toBeUndefined();
  const [, cure] = /PodDisruptionBudget web: It allows no eviction.*\n.*?: (.*)/.exec(stuck.printed[3]);
  expect(drain(cure).steps[2].exitCode).toBe(0);
});
