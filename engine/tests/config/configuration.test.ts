import { describe, expect, test } from 'vitest';
import { markdownReport } from '../../analysis/markdown.ts';
import { Sweep } from '../../analysis/sweep/sweep.ts';
import { runTrial } from '../../analysis/sweep/trial.ts';
import { summary } from '../../analysis/transcript.ts';
import { configure } from '../../config/configuration.ts';
import { CONTROLLER_ALIASES } from '../../config/controllers.ts';
import { FLAGS } from '../../config/flags.ts';
import { modelledGates } from '../../config/gates.ts';
import { knownFlags, spans } from '../../config/known-names.ts';
import { readRealNames } from '../../config/real-names.ts';
import { DIFFERENCES, OPT_IN } from '../../config/releases.ts';
import { controllersOf } from '../../controllers/index.ts';
import { configurationOf, withOption } from '../../dashboard/configuring.ts';
import { createCluster, InputError } from '../../index.ts';
import { checkScenario } from '../../scenario/check.ts';
import { readInput } from '../../scenario/input.ts';
import { parseScenario } from '../../scenario/text.ts';
import { formatScenario } from '../../scenario/to-text.ts';
import { Simulation } from '../../simulation/simulation.ts';
import { pod, run, workload, yaml } from '../run.ts';
import { applying, autoscaled, claim, last, service, sh, statefulSet } from './objects.ts';

const read = (text) => parseScenario(`format: 1\n${text}`, 'it.yaml');
const manager = (flags) => `flags:\n  kube-controller-manager:\n    ${flags}`;
const kubelet = (flags) => `flags: { kubelet: { ${flags} } }`;
const notices = ({ journal }) => journal.filter(({ type }) => type === 'notice').map(({ reason }) => reason);

// prettier-ignore
test.each([
  ['featureGates: { MaxUnavailableStatefulset: true }', /line 2: featureGates.MaxUnavailableStatefulset is not a feature gate. Did you mean "MaxUnavailableStatefulSet"/],
  ['featureGates: { GracefulNodeShutdwn: true }', /Did you mean "GracefulNodeShutdown"/],
  ['featureGates: { constructor: true }', /is not a feature gate/],
  ['featureGates: { SidecarContainers: yes }', /must be true or false/],
  ['featureGates: { SidecarContainers: false }', /from Kubernetes 1.33 on, the feature is locked to true/],
  ['featureGates: { APIServerTracing: false }', /locked to true/],
  ['featureGates: { IndexedJob: true }', /does not exist in Kubernetes 1.34: no release after 1.25 has it/],
  ['kubernetes: "1.23"\nfeatureGates: { MaxUnavailableStatefulSet: true }', /no release before 1.24 has it/],
  ['flags: { kube-controler-manager: {} }', /Did you mean "kube-controller-manager"/],
  ['flags: { etcd: {} }', /Flags go under kube-apiserver, /],
  [manager('node-monitor-grace-perod: 20s'), /line 4: .* Did you mean "node-monitor-grace-period"/],
  [manager('--node-monitor-period: 2s'), /Did you mean "node-monitor-period"/],
  [manager('leader-elct: true'), /Did you mean "leader-elect"/],
  [manager('default-unreachable-toleration-seconds: 15'), /It belongs under kube-apiserver\./],
  [manager('feature-gates: SidecarContainers=true'), /belongs under the key featureGates/],
  [manager('node-monitor-grace-period: 20'), /must be a duration with its unit.*, not "20"/],
  [manager('node-monitor-period: 0s'), /from 100ms to/],
  [manager('concurrent-job-syncs: 0'), /must be a whole number from 1/],
  [manager('leader-elect: maybe'), /must be true or false, not "maybe"/],
  [manager('node-monitor-period: [1s, ~]'), /must be a value, or a list or a mapping/],
  [manager('pod-eviction-timeout: 1m'), /does not exist in Kubernetes 1.34/],
  [manager('controllers: "*,-deploymnt"'), /unknown controller, "deploymnt". Did you mean "deployment"/],
  ['flags: { kube-apiserver: { disable-admission-plugins: LimitRange } }', /Did you mean "LimitRanger"/],
  ['flags: { kube-apiserver: { disable-admission-plugins: Priority, enable-admission-plugins: Priority } }', /both enabled and disabled/],
  ['flags: { kube-apiserver: { service-node-port-range: 9-1 } }', /must be a range of ports/],
  ['flags: { kube-scheduler: { podInitialBackoffSeconds: 20 } }', /podMaxBackoffSeconds below/],
  [kubelet('maxPod: 5'), /Did you mean "maxPods"/],
  [kubelet('maxPods: 5, max-pods: 6'), /max-pods sets the same as maxPods/],
  [kubelet('node-labels: "a b=c"'), /must be a list such as pool=web/],
  [kubelet('serializeImagePulls: true, maxParallelImagePulls: 3'), /must be false while/],
  [kubelet('shutdownGracePeriod: 5s, shutdownGracePeriodCriticalPods: 10s'), /must not be longer than shutdownGracePeriod/],
  [kubelet('shutdownGracePeriodByPodPriority: [{ priority: 0 }]'), /must be a list such as/],
  [kubelet('crashLoopBackOff: { maxContainerRestartPeriod: 30s }'), /needs the feature gate KubeletCrashLoopBackOffMax/],
  [kubelet('crashLoopBackOff: { maxContainerRestartPerod: 30s }'), /Did you mean "crashLoopBackOff.maxContainerRestartPeriod"/],
])('%j is refused', (text, message) => {
  expect(() => read(text)).toThrow(InputError);
  expect(() => read(text)).toThrow(message);
});

test('what is real but changes nothing here gets a notice, and the run is as without it', () => {
  const scenario = { ...applying([pod('web')]), kubernetes: '1.25' };
  const result = run({
    ...scenario,
    featureGates: { NodeSwap: false, IndexedJob: true },
    flags: {
      'kube-controller-manager': { 'leader-elect': false, 'pod-eviction-timeout': '1m', controllers: '*,-ttl' },
      'kube-apiserver': { 'enable-admission-plugins': 'NodeRestriction,LimitRanger' },
      kubelet: { qosReserved: { memory: '50%' } },
    },
  });
  expect(notices(result)).toEqual([
    'The feature gate NodeSwap is not modelled, and has no effect here.',
    "kube-controller-manager's leader-elect is not modelled, and has no effect here.",
    "kube-controller-manager's pod-eviction-timeout has no effect: this cluster has taintBasedEviction.",
    "In kube-controller-manager's controllers, these are not modelled and have no effect: -ttl.",
    "In kube-apiserver's enable-admission-plugins, these are not modelled and have no effect: NodeRestriction.",
    "kubelet's qosReserved is not modelled, and has no effect here.",
  ]);
  expect(result.digest).toBe(run(scenario).digest);
});

test('a dropped field names the gate that would keep it', () => {
  const set = statefulSet({ updateStrategy: { rollingUpdate: { maxUnavailable: 2 } } });
  expect(notices(run(applying([set])))).toEqual([
    'rollingUpdate.maxUnavailable was dropped: the feature gate MaxUnavailableStatefulSet is off.',
  ]);
});

test('AllAlpha and AllBeta stand for the gates of their stage, a gate beats them, and a behaviour beats a gate', () => {
  const has = (settings) => {
    const result = run({ ...applying([workload('ReplicaSet', 'web')]), ...settings });
    return [
      last(result, 'ReplicaSet').status.terminatingReplicas === 0,
      last(result, 'Pod').status.observedGeneration === 1,
    ];
  };
  expect(has({})).toEqual([false, true]);
  expect(has({ featureGates: { AllAlpha: true } })).toEqual([true, true]);
  expect(has({ featureGates: { AllBeta: false } })).toEqual([false, false]);
  expect(has({ featureGates: { AllBeta: false, PodObservedGenerationTracking: true } })).toEqual([false, true]);
  expect(has({ featureGates: { PodObservedGenerationTracking: true }, behaviours: { podGeneration: false } })).toEqual([
    false,
    false,
  ]);
});

test('a field of a configuration file does what its flag does, and a scenario keeps it as written', () => {
  const digest = (flags) => run({ ...applying([workload('ReplicaSet', 'web', { replicas: 5 })]), flags }).digest;
  const fields = {
    kubelet: { maxPods: 4, systemReserved: { cpu: '1' } },
    'kube-scheduler': { clientConnection: { burst: 1 } },
  };
  expect(digest(fields)).toBe(
    digest({ kubelet: { 'max-pods': '4', 'system-reserved': 'cpu=1' }, 'kube-scheduler': { kube_api_burst: 1 } }),
  );
  const scenario = read(kubelet('systemReserved: { cpu: 1 }, registerWithTaints: [{ key: a, effect: NoSchedule }]'));
  expect(parseScenario(formatScenario(scenario))).toEqual(scenario);
});

test('gates are checked against the release that is asked for, not the one in the file', () => {
  const text = 'format: 1\nfeatureGates: { IndexedJob: true }';
  expect(readInput(text, 'it.yaml', '1.21').scenario.kubernetes).toBe('1.21');
  expect(() => readInput(text, 'it.yaml', '1.20')).toThrow(/line 2: .* does not exist in Kubernetes 1.20/);
});

test('the library takes the keys, and refuses at once', () => {
  expect(() => createCluster({ flags: { kubelet: { 'max-pod': 3 } } })).toThrow(/Did you mean "max-pods"/);
});

test('the dashboard sets a flag where the scenario has it, and leaves no empty mapping', () => {
  const scenario = read(
    'flags: { kube-scheduler: { clientConnection: { qps: 7, burst: 9 } }, kubelet: { maxPods: 5 } }',
  );
  const { options } = configurationOf(scenario);
  const [qps, burst, maxPods] = options.filter(({ value }) => value);
  expect([qps.name, burst.value, maxPods.default]).toEqual(['kube-api-qps', '9', '110']);
  expect(withOption(scenario, maxPods, '6').flags.kubelet).toEqual({ maxPods: '6' });
  const without = checkScenario({ ...scenario, ...withOption(scenario, qps, '') });
  expect(without.flags['kube-scheduler']).toEqual({ 'clientConnection.burst': '9' });
  expect(withOption(without, burst, '').flags).toEqual({ kubelet: { maxPods: '5' } });
});

test('a sweep counts a release without the gate as unsupported', () => {
  const scenario = checkScenario({
    format: 1,
    featureGates: { MaxUnavailableStatefulSet: true },
    files: { 'app.yaml': yaml(statefulSet()) },
    steps: [{ at: '0s', run: 'kubectl apply -f app.yaml', expect: 'statefulset.apps/db created' }],
  });
  const sweep = new Sweep(scenario, ['1.23', '1.24']);
  const plan = sweep.plan(1);
  for (let next = plan.next(); !next.done;) next = plan.next(next.value.map((trial) => runTrial(scenario, trial)));
  expect(sweep.releases).toMatchObject([
    { runs: 0, unsupported: expect.stringContaining('MaxUnavailableStatefulSet does not exist in Kubernetes 1.23') },
    { runs: 1, met: 1, flipped: false },
  ]);
});

test('a report and a printed run say how the cluster was configured', () => {
  const scenario = read(`featureGates: { HostnameOverride: true }\n${kubelet('max-pods: 5, root-dir: "<b>*x*"')}`);
  expect(markdownReport(scenario, [], 'https://example.com')).toContain(
    'seed 1, with `HostnameOverride=true`, `kubelet max-pods=5`, `kubelet root-dir=<b>*x*`.',
  );
  expect(summary(new Simulation(scenario), scenario)).toContain(
    '1.34, seed 1, with HostnameOverride=true, kubelet max-pods=5',
  );
});

describe('the tables', () => {
  test('every opt-in behaviour has one gate, and no behaviour has two', () => {
    const gated = [...modelledGates().values()].flatMap(({ turnsOn }) => turnsOn);
    expect(gated).toEqual(expect.arrayContaining(Object.keys(OPT_IN)));
    expect(new Set(gated).size).toBe(gated.length);
  });

  test.each([...modelledGates()])('%s agrees with the release table and with real components', (name, gate) => {
    const { since, locked = Infinity, removed = Infinity } = gate;
    const defaults = gate.turnsOn.flatMap((behaviour) => DIFFERENCES[behaviour]?.since ?? []);
    expect(defaults.filter((minor) => minor < since || minor > locked)).toEqual([]);
    const row = readRealNames().gates.find((line) => line.startsWith(`${name} `)) ?? `${name} 35 35`;
    const [first, last, lockedFrom = Infinity] = row.split(' ').slice(1, 4).map(Number);
    const ASKED = [17, 18, 20, 21, 22, 23, 24, 25, 29, 30, 31, 32, 33, 34];
    const states = (from, to, lock) =>
      ASKED.map((minor) => (minor < from || minor > to ? 'unknown' : minor < lock ? 'free' : 'locked'));
    expect(states(since, removed - 1, locked)).toEqual(states(first, last, lockedFrom));
  });

  test('the flag `controllers` knows every controller, by real names', () => {
    expect(Object.keys(CONTROLLER_ALIASES)).toEqual(controllersOf(configure(34, {})).map(({ name }) => name));
    expect(readRealNames().controllers).toEqual(expect.arrayContaining(Object.entries(CONTROLLER_ALIASES).flat()));
  });

  test.each(Object.keys(FLAGS))('the modelled flags of %s are real', (component) => {
    const written = Object.entries(FLAGS[component]).flatMap(([name, { field = name }]) => [name, field]);
    expect(written.filter((name) => !knownFlags(component).has(name.split('.')[0]))).toEqual([]);
  });
});

const BUSY = applying(
  [
    ...autoscaled(2, {}),
    service('web'),
    claim({ storageClassName: '' }),
    pod('crash', sh('exit 1')),
    pod('homeless', {}, { nodeSelector: { no: 'where' } }),
  ],
  [
    '1s kubectl create quota most --hard=pods=9; load deployment/web 400m',
    '4s node power-off node-2; node pressure node-1 disk',
  ],
  { nodes: 2, duration: '40s', featureGates: { KubeletCrashLoopBackOffMax: true } },
);

/** Each flag at the first of these values that it takes. */
const extremes = (candidates) =>
  Object.fromEntries(
    Object.entries(FLAGS).map(([component, table]) => [
      component,
      Object.fromEntries(
        Object.entries(table).flatMap(([name, { syntax }]) => {
          const text = candidates.find((candidate) => typeof syntax.parse(candidate) === 'number');
          return text && spans(knownFlags(component).get(name.split('.')[0]), 34) && name !== 'max-pods'
            ? [[name, text]]
            : [];
        }),
      ),
    ]),
  );

test.each([
  ['zero', ['0', '100ms', '1s', '1']],
  ['the least', ['-1', '1ms', '100ms', '1s', '0.000001', '1']],
  ['the most', ['87600h', '720h', '5m', '2147483647', '1000000', '10000', '1000', '100']],
])('a run ends with every flag at %s', (_, candidates) => {
  const { work, changes } = run({ ...BUSY, flags: extremes(candidates) });
  expect(work).toBeLessThan(100_000);
  expect(changes.filter(({ t }) => !Number.isFinite(t))).toEqual([]);
});
