import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { run } from '../index.ts';

const RELEASED = new URL('fixtures/released/', import.meta.url);

// Their steps name generated pods, so these fail if a template hash or a pod's name changes.
describe.each(readdirSync(RELEASED))('what version %s made', (version) => {
  const read = (name) => readFileSync(new URL(`${version}/${name}`, RELEASED), 'utf8');
  const links = read('links.txt').trim().split('\n');
  const saved = Object.values(JSON.parse(read('local-storage.json'))).map((record) => JSON.parse(record).scenario);

  test.each([
    ...links.map((link, index) => [`link ${index + 1}`, link]),
    ...saved.map((scenario, index) => [`saved scenario ${index + 1}`, JSON.stringify(scenario)]),
  ])('%s opens, and every step exits 0', (_, input) => {
    const { steps } = run(input);
    expect(steps.length).toBeGreaterThan(0);
    expect(steps.filter(({ exitCode }) => exitCode !== 0)).toEqual([]);
  });
});

test('an entry of the release table that has since been split still switches all that it did', () => {
  const set = `{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: a}, spec: {selector: {matchLabels: {a: b}},
    template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}`;
  const balancer = `kubectl create service loadbalancer a --tcp=80 -o jsonpath={.spec.allocateLoadBalancerNodePorts}`;
  const outcome = (isOn) => {
    const { changes, steps } = run({
      format: 1,
      duration: '5s',
      behaviours: { nodeConditionTaints: isOn, serviceTrafficDefaults: isOn },
      steps: [balancer, `echo '${set}' | kubectl apply -f -`].map((command) => ({ at: '0s', run: command })),
    });
    return [changes.find(({ object }) => object.kind === 'Pod').object.spec.nodeName, steps[0].stdout];
  };
  expect(outcome(true)).toEqual([undefined, 'true']);
  expect(outcome(false)).toEqual([expect.stringMatching(/^node-/), '']);
});
