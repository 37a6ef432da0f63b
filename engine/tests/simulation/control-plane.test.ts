import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Rewinder } from '../../journal/rewind.ts';
import { checkScenario } from '../../scenario/check.ts';
import { peek } from '../../simulation/peek.ts';
import { Simulation } from '../../simulation/simulation.ts';
import { pod, podSpec, run, workload } from '../run.ts';

const REFUSED = 'The connection to the server 127.0.0.1:6443 was refused - did you specify the right host or port?';
const web = (replicas = 2) => ({ 'web.yaml': workload('Deployment', 'web', { replicas }) });
const APPLY = 'kubectl apply -f web.yaml';
const isReady = ({ status }) => status.conditions?.some(({ type, status: is }) => type === 'Ready' && is === 'True');
const boundAt = (result, second) => result.objects('Pod', second).filter(({ spec }) => spec.nodeName).length;
const told = ({ journal }) =>
  journal
    .filter(({ type, time }) => type === 'control-plane' && time > 0)
    .map(({ time, reason }) => [time / 1000, reason]);

describe('stopping one component', () => {
  test('without the scheduler, pods are created and stay unbound, and `why` says so', () => {
    const steps = [
      '1s control-plane stop scheduler',
      `2s ${APPLY}`,
      '10s why deployment/web',
      '20s control-plane start kube-scheduler',
    ];
    const result = run({ files: web(), steps });
    expect([result.objects('Pod', 19).length, boundAt(result, 19), boundAt(result, 21)]).toEqual([2, 0, 2]);
    expect(result.printed[2]).toMatch(/The scheduler is stopped\.[^]*control-plane start scheduler/);
    expect(told(result)).toEqual([
      [1, 'The scheduler stops.'],
      [20, 'The scheduler starts.'],
    ]);
  });

  test('without the controller manager, the scheduler still binds a bare pod', () => {
    const steps = ['1s control-plane stop controller-manager', `2s ${APPLY} -f solo.yaml`, '20s control-plane start'];
    const result = run({ files: { ...web(), 'solo.yaml': pod('solo') }, steps });
    expect([result.objects('ReplicaSet', 19).length, boundAt(result, 19), boundAt(result)]).toEqual([0, 1, 3]);
  });

  test.each(['deployment-controller', 'deployment'])('without %s, ReplicaSets go on', (name) => {
    const steps = [
      `0s ${APPLY}`,
      `10s control-plane stop ${name}`,
      '11s kubectl scale deployment/web --replicas=4; kubectl delete pods --all',
      `60s control-plane start ${name}`,
    ];
    const result = run({ files: web(), steps });
    expect([59, 90].map((second) => result.objects('Pod', second).filter(isReady).length)).toEqual([2, 4]);
  });

  test('a restart makes only that controller forget what it waits for', () => {
    const files = {
      'web.yaml': workload('Deployment', 'web', {}, podSpec({ resources: { requests: { cpu: '99' } } })),
    };
    const result = run({ files, steps: [`0s ${APPLY}`, '10s control-plane restart replicaset-controller'] });
    const deciders = result.journal.filter(({ type, time }) => type === 'decision' && time >= 10_000);
    expect(deciders.map(({ actor }) => actor)).toEqual(['replicaset-controller']);
    expect(result.waits('Pod', `default/${result.objects('Pod')[0].metadata.name}`)).toHaveLength(1);
  });

  test('bad input changes nothing, and is answered with what would do', () => {
    const commands = [
      'stop schedular',
      'stop ttl-after-finished-controller',
      'delay apiserver 5s',
      'delay kubelet/node-9 5s',
      'delay scheduler soon',
      'delay scheduler 5s widgets',
      'pause',
    ];
    const result = run({ kubernetes: '1.16', steps: commands.map((words) => `1s control-plane ${words}`) });
    expect(result.printed).toEqual(
      [
        /"schedular" is not a component.*: apiserver, controller-manager, scheduler, replicaset-controller, /,
        /^error: "ttl-after-finished-controller" is not a component/,
        /"apiserver" is not a component.*: kubelet\/NODE, controller-manager/,
        /no machine named "node-9"/,
        /such as 30s, not "soon"/,
        /resource type "widgets"/,
        /usage: control-plane stop\|start\|restart \[COMPONENT\]/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    expect(told(result)).toEqual([]);
  });

  test('a start that has to wait says for what', () => {
    const steps = ['1s control-plane stop; control-plane start job-controller'];
    expect(run({ steps }).printed[0]).toContain('control-plane start controller-manager');
  });
});

describe('while the API server is down', () => {
  test('kubectl is refused, unless it needs no server', () => {
    const commands = ['get pods', 'apply -f web.yaml', 'logs x', 'describe nodes', 'drain node-1'];
    const local = ['version --client', 'create configmap a --dry-run=client'];
    const steps = ['1s control-plane stop apiserver', ...[...commands, ...local].map((words) => `2s kubectl ${words}`)];
    const result = run({ files: web(), steps });
    expect(result.printed.slice(1, 6)).toEqual(commands.map(() => REFUSED));
    expect(result.steps.map(({ exitCode }) => exitCode)).toEqual([0, 1, 1, 1, 1, 1, 0, 0]);
  });

  test('containers are restarted unseen, nothing is written, and afterwards no node is taken for dead', () => {
    const steps = [
      '0s kubectl apply -f solo.yaml',
      '10s control-plane stop apiserver',
      '30s pod crash solo',
      '10m control-plane start apiserver',
      '10m0s100ms kubectl describe node node-1 | grep RenewTime',
    ];
    const result = run({ files: { 'solo.yaml': pod('solo') }, steps, duration: '20m' });
    const starts = result.journal.filter(({ type, change }) => type === 'process' && change === 'started');
    expect(starts.map(({ time }) => Math.round(time / 30_000))).toEqual([0, 1]);
    expect(result.changes.filter(({ t }) => t > 10 && t < 600)).toEqual([]);
    expect(result.printed[4]).toMatch(/ \d\d:00:(0\d|10) /);
    expect(result.objects('Pod')[0].status.containerStatuses[0]).toMatchObject({ restartCount: 1, ready: true });
    expect(result.versions('Node').filter(({ t, object }) => t > 0 && !isReady(object))).toEqual([]);
    expect(told(result).map(([second]) => second)).toEqual([10, 20, 600, 615]);
  });

  test('a node that dies meanwhile gets a whole grace period from the new leader', () => {
    const steps = ['10s control-plane stop apiserver', '20s node power-off node-1', '5m control-plane start apiserver'];
    const result = run({ steps, duration: '7m' });
    const { t } = result.versions('Node', 'node-1').find((version) => version.t > 0 && !isReady(version.object));
    expect(t).toBeGreaterThanOrEqual(315 + 50);
    expect(t).toBeLessThan(315 + 62);
  });

  test('after a short outage the leaders stay, and relist: they never see the versions in between', () => {
    const scale = (replicas) => `kubectl scale deployment/web --replicas=${replicas}`;
    const steps = [
      `0s ${APPLY}`,
      '10s control-plane stop apiserver',
      `15s control-plane start apiserver; ${scale(9)}; ${scale(3)}`,
    ];
    const result = run({ files: web(), steps });
    expect(told(result).map(([second]) => second)).toEqual([10, 15]);
    expect([...new Set(result.versions('ReplicaSet').map(({ object }) => object.spec.replicas))]).toEqual([2, 3]);
    expect(result.objects('Pod').filter(isReady)).toHaveLength(3);
  });

  test('a moment of the past refuses too, and a later one answers', () => {
    const steps = [
      { at: '10s', run: 'control-plane stop apiserver' },
      { at: '60s', run: 'control-plane start apiserver' },
    ];
    const simulation = new Simulation(checkScenario({ format: 1, duration: '2m', steps }));
    simulation.runUntil(120_000);
    const rewinder = new Rewinder(simulation.journal);
    const at = (time, command) => peek(command, rewinder.at(time), simulation.connection, new Map());
    expect(at(30_000, 'kubectl get nodes').stderr).toBe(`${REFUSED}\n`);
    expect(at(30_000, 'why node/node-1').stdout).toMatch(/The API server is stopped[^]*lost their leader leases/);
    expect(at(70_000, 'why node/node-1').stdout).toContain('wait for their old leader leases to expire');
    expect(at(70_000, 'kubectl get nodes').stdout).toContain('node-1');
  });
});

describe('delayed watches', () => {
  test('a ReplicaSet whose cache lags past its expectations creates its pods twice', () => {
    const files = { 'web.yaml': workload('ReplicaSet', 'web', { replicas: 3 }) };
    const play = (delay) =>
      run({
        files,
        steps: [
          `0s control-plane delay replicaset-controller ${delay} pods; ${APPLY}`,
          '5m30s kubectl annotate rs/web a=b',
          '6m control-plane undelay replicaset-controller',
        ],
        duration: '8m',
      });
    const stale = play('10m');
    expect(stale.objects('Pod', 359).filter(isReady)).toHaveLength(6);
    expect(stale.objects('ReplicaSet', 359)[0].status.replicas).toBe(0);
    expect(stale.objects('Pod')).toHaveLength(3);
    expect(play('1m').objects('Pod', 359)).toHaveLength(3);
  });

  test('a scheduler that has not heard of a cordon binds to that node', () => {
    const play = (fault) =>
      run({ nodes: 1, files: web(1), steps: [`0s ${fault}`, '1s kubectl cordon node-1', `2s ${APPLY}`] });
    expect(boundAt(play('control-plane delay scheduler 1m nodes'))).toBe(1);
    expect(boundAt(play('control-plane delay scheduler 1m services'))).toBe(0);
  });

  test('one kubelet starts its pod late, also after it restarts, and the others do not', () => {
    const files = { 'web.yaml': workload('DaemonSet', 'web') };
    const steps = [
      '0s control-plane delay kubelet/node-2 20s; node stop-kubelet node-2; node start-kubelet node-2',
      `5s ${APPLY}`,
      '15s why daemonset/web',
    ];
    const result = run({ nodes: 2, files, steps });
    const readyOn = (second) => result.objects('Pod', second).flatMap((one) => (isReady(one) ? one.spec.nodeName : []));
    expect([readyOn(24), readyOn(30).length]).toEqual([['node-1'], 2]);
    expect(result.printed[2]).toContain('The kubelet on node-2 hears of changes 20s late.');
  });

  test('late Leases make healthy nodes look dead once, and a dead node look healthy for longer', () => {
    const play = (...steps) =>
      run({ steps: [...steps, '5m node power-off node-1'], duration: '9m' })
        .versions('Node', 'node-1')
        .filter(({ t, object }) => t > 0 && !isReady(object))
        .map(({ t }) => t);
    const [onTime] = play();
    const late = play('1s control-plane delay node-lifecycle-controller 90s leases');
    expect(late[0]).toBeLessThan(60);
    expect(late.find((t) => t > 120)).toBeCloseTo(onTime + 90, 0);
    const undone = play('1s control-plane delay nodelifecycle 90s leases', '20s control-plane undelay nodelifecycle');
    expect(undone[0]).toBeCloseTo(onTime, 0);
  });

  test('the garbage collector asks the server before it deletes, so a stale cache costs no pod', () => {
    const steps = [
      `0s ${APPLY}`,
      '5s control-plane delay garbage-collector 20s replicasets; kubectl create deployment second --image=web:1',
    ];
    const result = run({ files: web(), steps });
    expect(result.journal.filter(({ actor }) => actor === 'garbage-collector-controller')).toEqual([]);
    expect(result.objects('Pod').filter(isReady)).toHaveLength(3);
  });
});

test('whatever has gone wrong with the control plane, the cluster converges once it is undone', () => {
  const components = ['controller-manager', 'scheduler', 'replicaset', 'deployment', 'daemonset', 'garbagecollector'];
  const watchers = [...components, 'endpointslice', 'kubelet/node-1'];
  const command = fc.oneof(
    fc
      .tuple(fc.constantFrom('stop', 'start', 'restart'), fc.constantFrom('apiserver', 'apiserver', '', ...components))
      .map((words) => `control-plane ${words.join(' ')}`),
    fc
      .integer({ min: 1, max: 12 })
      .map((n) => `control-plane stop apiserver; sleep ${n}; control-plane start apiserver`),
    fc
      .tuple(fc.constantFrom(...watchers), fc.constantFrom('50ms', '3s', '40s'), fc.constantFrom('', 'pods', 'nodes'))
      .map((words) => `control-plane delay ${words.join(' ')}`),
    fc.constantFrom(...watchers).map((name) => `control-plane undelay ${name}`),
    fc.nat(5).map((n) => `kubectl set image deployment/web app=web:${n}; kubectl scale deployment/web --replicas=${n}`),
    fc.constantFrom('kubectl delete pods --all --wait=false', 'kubectl delete rs --all', 'node power-off node-2'),
  );
  const service = { apiVersion: 'v1', kind: 'Service', metadata: { name: 'web' } };
  const objects = [
    workload('Deployment', 'web', { replicas: 3 }),
    workload('DaemonSet', 'agent'),
    { ...service, spec: { selector: { app: 'web' }, ports: [{ port: 80 }] } },
  ];
  const undoings = [
    'control-plane start apiserver; control-plane start; node power-on node-2',
    ...watchers.map((name) => `control-plane undelay ${name}`),
  ];
  const converges = (timed) => {
    const steps = [`0s ${APPLY}`, ...timed.map(([at, text]) => `${at}s ${text}`), `3m ${undoings.join('; ')}`];
    const result = run({ files: { 'web.yaml': objects }, steps, duration: '30m' });
    const { replicas } = result.objects('Deployment')[0].spec;
    expect(result.objects('Pod').map(isReady)).toEqual(Array(replicas + 3).fill(true));
    const slices = result.objects('EndpointSlice').filter(({ metadata }) => metadata.name.startsWith('web'));
    expect(slices.flatMap(({ endpoints }) => endpoints ?? [])).toHaveLength(replicas);
  };
  const timed = fc.array(fc.tuple(fc.integer({ min: 1, max: 90 }), command), { minLength: 6, maxLength: 16 });
  fc.assert(fc.property(timed, converges), { seed: 1, numRuns: 30 });
});
