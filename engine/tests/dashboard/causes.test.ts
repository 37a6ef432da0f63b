// What Why says, held against what the run does: the step that it blames, the times that it gives, and missing pods.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { lineOf } from '../../dashboard/entry-line.ts';
import { render, Session } from '../../dashboard/index.ts';
import { checkScenario } from '../../scenario/check.ts';
import { durationOf, milliseconds } from '../../scenario/format.ts';
import { onlyReads } from '../../simulation/peek.ts';
import { check, scenarios, time, WORKLOADS } from '../random-scenarios.ts';
import { pod, podSpec, workload, yaml } from '../run.ts';

function played(scenario, until = durationOf(scenario)) {
  const session = new Session(scenario);
  session.seek(until);
  session.work(Infinity);
  return session;
}

/** Applies the objects at 0s, and then runs steps such as `10s kubectl get pods`. */
function applying(objects, steps, rest) {
  const full = ['0s kubectl apply -f a.yaml', ...steps].map((step) => ({
    at: step.split(' ')[0],
    run: step.replace(/^\S+ /, ''),
  }));
  return played(checkScenario({ format: 1, duration: '2m', files: { 'a.yaml': yaml(objects) }, steps: full, ...rest }));
}

/** What was done to objects and processes, each with the index of the step that its chain ends at. */
function deedsOf({ journal }) {
  const steps = new Map();
  const nearestDeeds = new Map();
  // What happens to another run of a container is another deed, even at the same moment.
  const starts = new Map();
  return journal.entries.flatMap((entry) => {
    steps.set(entry.id, entry.type === 'step' ? entry.index : steps.get(entry.cause));
    const line = lineOf(entry, journal.startTime);
    if (entry.change === 'started') starts.set(entry.pod.key, (starts.get(entry.pod.key) ?? 0) + 1);
    const text = `${starts.get(line.target?.key)} ${line.actor} ${line.deed} ${line.target?.kind} ${line.target?.key}: ${line.reason}`;
    const parent = nearestDeeds.get(entry.cause);
    nearestDeeds.set(entry.id, line.weight === 'action' ? `${line.deed} ${line.target?.key}` : parent);
    return line.weight === 'action' ? { ...line, text, parent, step: steps.get(entry.id) } : [];
  });
}

const lastDeed = (session, pattern) => deedsOf(session).findLast(({ text }) => pattern.test(text));
const blamedFor = (session, pattern) => render(session, 'causes', lastDeed(session, pattern).id).links[0].line.reason;

describe('the step that is blamed', () => {
  test('does not only read, and the change needs it unless another step would do as well', () => {
    let checked = 0;
    check(
      [scenarios('6m')],
      (scenario) => {
        const without = scenario.steps.map((_, index) =>
          deedsOf(
            played({ ...scenario, steps: scenario.steps.with(index, { at: scenario.steps[index].at, run: 'true' }) }),
          ),
        );
        const survivor = (deed, step) =>
          without[step]?.find(({ text, time: at }) => text === deed.text && Math.abs(at - deed.time) < 100);
        const isNeedless = (deed) => {
          // A command's own writes are its own, even if a controller would have made them too.
          const same = deed.actor === 'kubectl' ? undefined : survivor(deed, deed.step);
          // Where both runs give it the same parent, any fault lies with that one.
          return same && same.parent !== deed.parent && !survivor(deed, same.step);
        };
        const deeds = deedsOf(played(scenario)).filter((deed) => deed.time > 0);
        checked += deeds.length;
        expect(deeds.filter((deed) => onlyReads(scenario.steps[deed.step].run) || isNeedless(deed))).toEqual([]);
      },
      20,
    );
    expect(checked).toBeGreaterThan(1000);
  });

  test('is not one that only adds a note to some objects', () => {
    const noting = fc.record({
      at: time,
      run: fc.constantFrom('pods', 'nodes', 'statefulsets').map((kind) => `kubectl annotate ${kind} --all note=seen`),
    });
    check(
      [scenarios('6m'), fc.array(noting, { minLength: 3, maxLength: 3 })],
      (scenario, notes) => {
        const steps = [...scenario.steps, ...notes];
        // It does make controllers look, so what is due in that second is rightly its doing.
        const late = deedsOf(played({ ...scenario, steps })).filter(
          (deed) => deed.step >= scenario.steps.length && deed.time > milliseconds(steps[deed.step].at) + 2000,
        );
        expect(late.map(({ text }) => text)).toEqual([]);
      },
      25,
    );
  });

  const web = workload('Deployment', 'web', { replicas: 2 });
  const probed = pod('web', { readinessProbe: { tcpSocket: { port: 80 }, periodSeconds: 1 } });
  const images = {
    crash: { exitsAfter: '1s', exitCode: 1 },
    gone: { missing: true },
    web: { healthyAfter: '9s', stopsAfter: 'never' },
  };
  test.each([
    [
      'a second node going silent',
      web,
      ['10s node power-off node-1', '11s node power-off node-2'],
      /Ready to false on Node node-2/,
      'node-2',
    ],
    [
      'a silent node that was edited',
      web,
      ['10s kubectl label node node-1 a=b', '10200ms node disconnect node-1'],
      /Ready to false on Node node-1/,
      'disconnect',
    ],
    [
      'the pods of a second deleted Node',
      workload('DaemonSet', 'web'),
      ['10s kubectl delete node node-1', '11s kubectl delete node node-2'],
      /removed Pod.*Node node-2/,
      'node-2',
    ],
    ['a probe passing after SIGTERM', probed, ['5s kubectl delete pod web'], /Ready to true on Pod/, 'apply'],
    [
      'a restart after a label',
      pod('web', { image: 'crash' }),
      ['25s kubectl label pod web a=b'],
      /started a container/,
      'apply',
    ],
    [
      'a command that waited for another',
      probed,
      ['1s kubectl wait --for=condition=Ready pod/web && kubectl cordon node-1'],
      /kubectl changed Node/,
      'cordon',
    ],
    [
      'a change of size in the middle of another',
      web,
      ['20s kubectl scale deploy/web --replicas=150', '22s kubectl scale deploy/web --replicas=1'],
      /replicaset-controller (began to delete|removed)/,
      'replicas=1$',
    ],
  ])('for %s is the right one', (_, objects, steps, deed, step) => {
    expect(blamedFor(applying(objects, steps, { images }), deed)).toMatch(new RegExp(step));
  });

  test('for a missed deadline is the one that began that rollout, though an earlier timer was still set', () => {
    const session = applying(web, ['60s kubectl set image deploy/web app=gone'], { images, duration: '12m' });
    const missed = session.journal.entries.find(({ object }) =>
      JSON.stringify(object?.status ?? '').includes('ProgressDeadlineExceeded'),
    );
    expect(render(session, 'causes', missed.id).links[0].line.reason).toContain('set image');
  });

  test('is said to be unknown when one timer served two steps', () => {
    const job = {
      apiVersion: 'batch/v1',
      kind: 'Job',
      metadata: { name: 'work' },
      spec: { template: { spec: podSpec({}, { restartPolicy: 'Never' }) } },
    };
    const rivalAfter = (...steps) => {
      const session = applying(job, [...steps, '10500ms kubectl delete pods --all --force --grace-period=0']);
      return render(session, 'causes', lastDeed(session, /created Pod/).id).rival?.reason;
    };
    expect(rivalAfter('10s kubectl annotate pods --all a=b')).toContain('delete');
    expect(rivalAfter()).toBeUndefined();
  });
});

describe('the time that a wait gives', () => {
  test('is the latest for a move, and the earliest for a try after a back-off', () => {
    const seen = new Set();
    check(
      [scenarios('5m'), fc.integer({ min: 1, max: 4000 })],
      (scenario, offset) => {
        const session = played({ ...scenario, duration: '15m' });
        const starts = scenario.steps.map(({ at }) => milliseconds(at));
        const lines = session.journal.entries.map((entry) => lineOf(entry, session.journal.startTime));
        for (const now of [...starts.map((at) => at + offset), 100_000, 250_000]) {
          session.seek(now);
          session.work(Infinity);
          const timed = WORKLOADS.flatMap((one) => render(session, 'reasonsToWait', one)).filter(
            ({ until }) => until !== undefined && !starts.some((at) => at > now - 1000 && at <= until),
          );
          const isKept = ({ target, until, isBackOff }) => {
            const later = lines.filter((line) => line.time > now && line.target?.key === target.key);
            seen.add(isBackOff ? 'back-off' : 'timer');
            if (!isBackOff) return later[0]?.time <= until + 100;
            return !later.some((line) => line.time < until && /started a container|Pulling/.test(line.deed));
          };
          expect(timed.filter((reason) => !isKept(reason))).toEqual([]);
        }
      },
      30,
    );
    expect(seen.size).toBe(2);
  });

  test('for a pod that is shutting down is when it exits, not the deadline', () => {
    const session = applying(pod('web'), ['10s kubectl delete pod web', '12s why pod/web'], {
      images: { web: { stopsAfter: '5s' } },
    });
    const exited = lastDeed(session, /saw a container exit/).time;
    const reasonsAt = (at) =>
      render(played(session.scenario, at), 'reasonsToWait', { kind: 'Pod', key: 'default/web' });
    expect(reasonsAt(12_000)).toMatchObject([{ until: exited }]);
    expect(reasonsAt(exited + 1)[0].because).not.toContain('still runs');
    expect(session.simulation.steps[2].stdout).toMatch(/next move is due at 16s, in 4s, at the latest/);
  });
});

describe('a workload that can make no pods', () => {
  const jobSpec = (spec) => ({ template: { spec: podSpec({}, { restartPolicy: 'Never', ...spec }) } });
  const batch = (kind, spec) => ({ apiVersion: 'batch/v1', kind, metadata: { name: 'web' }, spec });
  const everyKind = (spec) => [
    ...['Deployment', 'ReplicaSet', 'StatefulSet', 'DaemonSet'].map((kind) =>
      workload(kind, 'web', {}, podSpec({}, spec)),
    ),
    batch('Job', jobSpec(spec)),
    batch('CronJob', { schedule: '* * * * *', jobTemplate: { spec: jobSpec(spec) } }),
  ];
  function obstacleOf(object, ...first) {
    const steps = [...first, 'sleep 2', 'kubectl apply -f a.yaml'].map((run) => ({ at: '0s', run }));
    return render(
      played(checkScenario({ format: 1, duration: '70s', files: { 'a.yaml': yaml(object) }, steps })),
      'obstacle',
    );
  }

  test.each([
    ...everyKind({ serviceAccountName: 'absent' }).map((object) => [
      object,
      'true',
      /serviceaccount "absent" not found/,
    ]),
    ...everyKind().map((object) => [object, 'kubectl create quota q --hard=pods=0', /exceeded quota/]),
    [workload('Deployment', 'web', { replicas: 3 }), 'kubectl create quota q --hard=pods=2', /exceeded quota/],
    [workload('Deployment', 'web'), 'kubectl create quota q --hard=count/replicasets.apps=0', /exceeded quota/],
    [workload('Deployment', 'web', { paused: true }), 'true', /paused/],
    [workload('DaemonSet', 'web', {}, podSpec({}, { nodeSelector: { disk: 'none' } })), 'true', /No node matches/],
    [workload('DaemonSet', 'web'), 'kubectl taint nodes --all a=b:NoSchedule', /taint/],
    [batch('Job', { ...jobSpec(), suspend: true }), 'true', /suspended/],
  ])('is explained on the main screen (%#)', (object, first, because) => {
    const target = { kind: object.kind, key: 'default/web' };
    expect(obstacleOf(object, first)).toEqual({ target, because: expect.stringMatching(because), others: 0 });
  });

  test('is not claimed at any moment of an ordinary start', () => {
    const objects = everyKind().map((object, i) => (i < 4 ? workload(object.kind, `web-${i}`) : object));
    const session = applying(objects, []);
    for (const at of new Set(session.journal.entries.map((entry) => entry.time))) {
      session.seek(at);
      session.work(Infinity);
      expect({ at, ...render(session, 'obstacle') }).toEqual({ at });
    }
  });
});
