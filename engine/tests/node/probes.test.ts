import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TokenBucket } from '../../client/rate-limit.ts';
import { Clock } from '../../kernel/clock.ts';
import { Scope } from '../../kernel/scope.ts';
import { ProbeWorker } from '../../node/kubelet/prober/worker.ts';
import { applying } from '../config/objects.ts';
import { pod, run } from '../run.ts';

const END = 1_500_000;

/** The oracle: a probe worker that makes every tick. */
class TickingWorker {
  run = 0;

  constructor(scope, prober, _container, kind, spec, first) {
    Object.assign(this, { scope, prober, kind, spec, first });
    this.tickAt(first);
  }

  tickAt(time) {
    this.timer?.cancel();
    this.timer = this.scope.at(time, () => {
      this.tickAt(time + this.spec.periodSeconds * 1000);
      this.probe();
    });
  }

  aim(target) {
    if (target === this.target) return;
    this.target = target;
    this.onHold = false;
    this.verdict = { liveness: 'success', readiness: 'failure' }[this.kind];
  }

  poke() {}

  trigger(restartsPeriod) {
    if (!this.target || this.scope.now < this.first) return;
    if (restartsPeriod) this.tickAt(this.scope.now + this.spec.periodSeconds * 1000);
    this.probe();
  }

  probe() {
    const { target, spec, kind } = this;
    if (!target || this.onHold) return;
    if (this.scope.now / 1000 - Math.floor(target.startedAt / 1000) < spec.initialDelaySeconds) return;
    this.prober.ask(this, target, (answer) => {
      const { result } = answer;
      if (result === 'failure') this.prober.complain(this, target, answer, 1);
      this.run = result === this.last ? this.run + 1 : 1;
      this.last = result;
      if (this.run < spec[`${result}Threshold`]) return;
      this.onHold = kind === 'startup' || (kind === 'liveness' && result === 'failure');
      if (this.onHold) this.run = 0;
      const isNew = this.verdict !== result;
      this.verdict = result;
      this.prober.changed(this, isNew);
    });
  }
}

/** Every verdict and every event that passes the spam filter, with its time. */
function observe(Worker, { kind, spec, first, restartsPeriod, actions }) {
  const scope = new Scope(new Clock(0));
  const spam = new TokenBucket(300_000, 25);
  const seen = [];
  let failures = 0;
  const prober = {
    ask(_, { healthyAt, hangsAt, hung }, answered) {
      const healthy = !hung && scope.now >= healthyAt && scope.now < hangsAt;
      const until = Math.min(...[healthyAt, hangsAt].filter((time) => time > scope.now));
      answered({ result: healthy ? 'success' : 'failure', message: '', until });
    },
    complain(_, __, ___, times) {
      failures += times;
      if (spam.tryTake(scope.now)) seen.push(`${scope.now} Unhealthy x${failures}`);
    },
    silentUntil: () => scope.now + spam.delay(scope.now),
    changed: ({ verdict }, isVerdict) => isVerdict && seen.push(`${scope.now} ${verdict}`),
  };
  // Set first, so that an action goes before a tick of the same millisecond in both workers.
  for (const { at, action, healthyAfter, healthyFor } of actions) {
    scope.at(at, () => {
      const healthyAt = at + healthyAfter;
      if (action === 'start') worker.aim({ startedAt: at, healthyAt, hangsAt: healthyAt + healthyFor });
      if (action === 'exit') worker.aim(undefined);
      if (action === 'trigger' && kind === 'readiness') worker.trigger(restartsPeriod);
      if (action === 'toggle' && worker.target) worker.target.hung = !worker.target.hung;
      worker.poke();
    });
  }
  const worker = new Worker(scope, prober, 'app', kind, spec, first);
  scope.clock.runUntil(END);
  return { seen, work: scope.clock.fired };
}

test('a computed probe gives the verdicts and events of one that ticks, at the same times', () => {
  const upTo = (max, min = 0) => fc.integer({ min, max });
  const time = (seconds) => fc.noBias(upTo(seconds * 4)).map((quarters) => quarters * 250);
  const cases = fc.record({
    kind: fc.constantFrom('startup', 'liveness', 'readiness'),
    spec: fc.record({
      periodSeconds: upTo(12, 1),
      initialDelaySeconds: upTo(30),
      successThreshold: upTo(4, 1),
      failureThreshold: fc.oneof(upTo(4, 1), upTo(200, 1)),
    }),
    first: time(12),
    restartsPeriod: fc.boolean(),
    actions: fc.array(
      fc.record({
        at: time(1200),
        action: fc.constantFrom('start', 'start', 'exit', 'trigger', 'trigger', 'toggle', 'toggle'),
        healthyAfter: time(120),
        healthyFor: time(400),
      }),
      { minLength: 4, maxLength: 30, size: 'max' },
    ),
  });
  const totals = { seen: 0, computed: 0, ticked: 0 };
  const agree = (given) => {
    const [computed, ticked] = [observe(ProbeWorker, given), observe(TickingWorker, given)];
    expect(computed.seen).toEqual(ticked.seen);
    totals.seen += ticked.seen.length;
    totals.computed += computed.work;
    totals.ticked += ticked.work;
  };
  fc.assert(fc.property(cases, agree), { seed: 1, numRuns: 500 });
  expect(totals.seen).toBeGreaterThan(5000);
  expect(totals.computed).toBeLessThan(totals.ticked / 5);
});

const http = { httpGet: { port: 80 }, periodSeconds: 1 };
const exec = (script) => ({ exec: { command: ['sh', '-c', script] }, periodSeconds: 1 });
const play = (pods, rest = {}, steps = []) =>
  run({ nodes: 1, files: { 'pods.yaml': pods }, steps: ['0s kubectl apply -f pods.yaml', ...steps], ...rest });
const readyAt = (result, name) =>
  result.versions('Pod', name).find(({ object }) => object.status.containerStatuses?.[0].ready)?.t;

test('probes that keep passing cost nothing', () => {
  const probed = pod('web', { readinessProbe: http, livenessProbe: exec('true'), startupProbe: http });
  const [minute, day] = ['1m', '24h'].map((duration) => play(probed, { duration }));
  expect(readyAt(day, 'web')).toBeLessThan(4);
  expect(day.work - minute.work).toBeLessThan(50);
});

test('a probe that fails for a day wakes only for the events that get through, and counts the rest', () => {
  const images = { web: { healthyAfter: 'never' } };
  const result = play(pod('web', { readinessProbe: http }), { images, duration: '24h' });
  const { t, count } = result.events('Unhealthy').at(-1);
  expect(Math.abs(count - t)).toBeLessThan(5);
  expect(t).toBeGreaterThan(86_000);
  expect(result.work).toBeLessThan(4000);
  expect(result.waits('Pod', 'default/web')[0].because).toMatch(/readiness probe .* fails .*connection refused/);
});

test('a sleeping exec probe wakes when its file appears', () => {
  const waiting = pod('web', { readinessProbe: exec('test -f /tmp/ready') });
  const result = play(waiting, {}, ['10m kubectl exec web -- touch /tmp/ready']);
  expect(readyAt(result, 'web')).toBeGreaterThan(600);
  expect(readyAt(result, 'web')).toBeLessThan(602);
  expect(result.waits('Pod', 'default/web')).toEqual([]);
});

test('an exec probe that the shell cannot follow acts like an HTTP probe, and says so', () => {
  const images = { web: { healthyAfter: '10s' } };
  const result = play(pod('web', { readinessProbe: exec('pg_isready') }), { images });
  expect(Math.round(readyAt(result, 'web'))).toBeOneOf([11, 12]);
  expect(result.journal.filter(({ type }) => type === 'notice')).toMatchObject([{ reason: /pg_isready/ }]);
});

test('before 1.21 the first tick comes at a random part of the period', () => {
  const names = ['a', 'b', 'c', 'd', 'e', 'f'];
  const pods = names.map((name) => pod(name, { readinessProbe: { ...http, periodSeconds: 10 } }));
  const spread = (probesStartAtOnce) => {
    const result = play(pods, { behaviours: { probesStartAtOnce, manualReadinessProbe: probesStartAtOnce } });
    const times = names.map((name) => readyAt(result, name));
    return Math.max(...times) - Math.min(...times);
  };
  expect(spread(false)).toBeGreaterThan(3);
  expect(spread(true)).toBeLessThan(3);
});

test('on 1.22, a deleted pod is probed until the next housekeeping, and no longer', () => {
  const web = pod('web', { readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1 } });
  const failures = [1, 2, 3, 4, 5].flatMap((seed) =>
    run({
      kubernetes: '1.22',
      seed,
      images: { web: { closesAfter: '0s', stopsAfter: '20s' } },
      files: { 'app.yaml': web },
      steps: ['0s kubectl apply -f app.yaml', '10s kubectl delete pod web'],
    })
      .versions('Event')
      .filter(({ t, object }) => t > 10 && object.reason === 'Unhealthy'),
  );
  expect(failures).not.toEqual([]);
  expect(Math.max(...failures.map(({ t }) => t))).toBeLessThan(13);
});

test.each([
  ['1.34', [0, 1, 11, 21]],
  ['1.31', [0, 1, 9, 19]],
])('on %s, a readiness probe that fails at first is made again at the next relist', (kubernetes, seconds) => {
  const object = pod('web', { readinessProbe: { httpGet: { port: 80 } } });
  const result = run(applying(object, [], { kubernetes, images: { web: { healthyAfter: 'never' } }, duration: '25s' }));
  const times = result.versions('Event').flatMap(({ t, object }) => (object.reason === 'Unhealthy' ? t : []));
  expect(times.map((t) => Math.round(t - times[0]))).toEqual(seconds);
});

test.each([
  ['1.20', false],
  ['1.25', true],
])('on %s, whether a pod that is gone from the API is still probed: %s', (kubernetes, isProbed) => {
  const object = pod('web', { readinessProbe: { httpGet: { port: 80 }, periodSeconds: 1, initialDelaySeconds: 2 } });
  const steps = ['5s pod hang web', '5s kubectl delete pod web --force --grace-period=0'];
  const result = run(
    applying(object, steps, { kubernetes, images: { web: { stopsAfter: 'never' } }, duration: '6.9s' }),
  );
  expect(result.events('Unhealthy').length > 0).toBe(isProbed);
});

test.each([
  ['livenessProbe', '1.20', true],
  ['livenessProbe', '1.34', true],
  ['readinessProbe', '1.20', false],
  ['readinessProbe', '1.34', true],
  ['startupProbe', '1.34', false],
])('with a %s on %s, whether a back-off shows within its period: %s', (probe, kubernetes, isPrompt) => {
  const object = pod('web', { [probe]: { httpGet: { port: 80 }, periodSeconds: 3 } });
  const result = run(
    applying(object, [], {
      kubernetes,
      images: { web: { exitsAfter: '8s', exitCode: 1 } },
      duration: '40s',
    }),
  );
  const shownAt = result
    .versions('Pod')
    .find(({ object }) => object.status.containerStatuses?.[0].state.waiting?.reason === 'CrashLoopBackOff').t;
  expect(shownAt - result.events('BackOff')[0].t < 4).toBe(isPrompt);
});

test('a pod that never restarts is stopped as a whole when its only container fails its probe, and says why', () => {
  const object = pod('web', { livenessProbe: { httpGet: { port: 80 }, periodSeconds: 1 } }, { restartPolicy: 'Never' });
  const result = run(applying(object, [], { images: { web: { healthyAfter: 'never' } }, duration: '10s' }));
  expect(result.events('Killing').map(({ message }) => message)).toEqual(['Stopping container app']);
  expect(result.journal.some(({ reason }) => reason?.startsWith('Its liveness probe has reached'))).toBe(true);
});
