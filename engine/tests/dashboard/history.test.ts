import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { draftPlan, scenarioPlan, undoneDraft, undoneVersions } from '../../dashboard/drafting.ts';
import { LOOK_AHEAD_BUDGET } from '../../dashboard/editing/script.ts';
import { checkScenario, readInput, render, Session } from '../../dashboard/index.ts';

const WEB = { kind: 'Deployment', key: 'default/web' };
const GALLERY = new URL('../../../public/scenarios/', import.meta.url);

function play(session, time = session.cursor + 1000) {
  session.seek(time);
  while (!session.work(100_000));
  return session;
}

function entry(time, file = 'welcome.yaml') {
  return play(new Session(readInput(readFileSync(new URL(file, GALLERY), 'utf8'), file).scenario), time);
}

function perform(session, run, files) {
  session.act({ run }, files);
  return play(session);
}

const commands = ({ steps }) => steps.flatMap(({ run }) => run ?? []);

describe('the history', () => {
  test('acting in the past keeps the length of the run, and so does its undo', () => {
    const session = perform(entry(200_000), 'echo late');
    const before = session.scenario;
    perform(play(session, 10_000), 'echo early');
    expect(session.scenario.duration).toBe(before.duration);
    session.undo();
    expect(play(session).scenario).toEqual(before);
  });

  test('Ctrl+C is a change of its own, but not when it comes with a step', () => {
    const session = perform(entry(5000), 'sleep 99');
    const before = session.scenario;
    const index = session.simulation.steps.length - 1;
    session.interrupt(index);
    expect(play(session).simulation.steps[index].exitCode).toBe(130);
    session.undo();
    expect(play(session).scenario).toEqual(before);

    const stopping = [session.simulation.steps.findIndex(({ step }) => step.run === 'sleep 99')];
    session.act({ run: 'echo one' }, {}, { stopping, following: [{ at: '0s', run: 'echo two' }] });
    expect(play(session).simulation.steps[stopping[0]].exitCode).toBe(130);
    expect(session.simulation.steps.at(-1).stdout).toBe('two\n');
    expect(session.previous).toEqual(before);
  });

  test('a change that was undone and then left behind can be merged back', () => {
    const session = perform(entry(5000), 'echo one');
    session.undo();
    perform(session, 'echo two');
    const [{ version, summary }] = undoneVersions(session);
    expect(summary).toBe('Added echo one');
    const { changes } = scenarioPlan(session, undoneDraft(session, version));
    expect(commands(changes)).toEqual(expect.arrayContaining(['echo one', 'echo two']));
  });

  test('it is stored as differences, and a damaged one costs only the undos', () => {
    const session = entry(5000);
    const original = session.scenario;
    for (let i = 0; i < 150; i++) session.act({ run: `echo ${i}` });
    const { scenario, history } = JSON.parse(JSON.stringify(session.saved));
    expect(JSON.stringify(history).length).toBeLessThan(150 * 200);
    const resumed = Session.resume({ scenario, original, history });
    expect(commands(resumed.previous)).toHaveLength(commands(scenario).length - 1);
    history.versions[1].splices.steps = [1, 5, '{'];
    for (const damaged of [history, { ...history, at: 999 }, 'text']) {
      const again = Session.resume({ scenario, original, history: damaged });
      expect([again.scenario, again.previous]).toEqual([scenario, original]);
    }
  });
});

describe('a draft of the scenario', () => {
  const steps = [
    { at: '0s', run: 'kubectl create deployment web --image=web:1' },
    { at: '20s', run: 'kubectl set image deployment/web app=web:2', note: 'A new image.' },
    { at: '56s', note: 'Your turn.' },
  ];
  function drafted(change, meanwhile, winner?) {
    const session = play(new Session(checkScenario({ format: 1, title: 'First', steps, duration: '1m' })), 5000);
    const base = render(session, 'scenarioAsText');
    meanwhile(session);
    return scenarioPlan(session, { text: change(base), base, winner });
  }
  const withStep = (changes) => (session) =>
    session.edit({
      ...session.scenario,
      steps: session.scenario.steps.with(1, { ...session.scenario.steps[1], ...changes }),
    });

  test('keeps a newer step, a newer seed and the length that has been played', () => {
    const { changes, conflicts } = drafted(
      (text) =>
        text.replace('title: First', 'title: Mine').replace('duration:', '  - { at: 58s, run: echo mine }\nduration:'),
      (session) => perform(play(session, 90_000), 'echo newer').edit({ ...session.scenario, seed: 7 }),
    );
    expect(conflicts).toEqual([]);
    expect(changes).toMatchObject({ title: 'Mine', seed: 7, duration: '1m32s' });
    expect(commands(changes).slice(-2)).toEqual(['echo mine', 'echo newer']);
  });

  test('merges two changes to one step', () => {
    const { changes } = drafted((text) => text.replace('app=web:2', 'app=web:3'), withStep({ at: '57s' }));
    expect(changes.steps.filter(({ run }) => run?.includes('set image'))).toMatchObject([
      { at: '57s', run: expect.stringContaining('web:3') },
    ]);
  });

  test('asks where both have changed one thing, or one has deleted what the other changed', () => {
    const plan = (winner?) =>
      drafted((text) => text.replace('app=web:2', 'app=web:3'), withStep({ run: 'echo' }), winner);
    expect(plan()).toMatchObject({ conflicts: [{ place: 'steps[20s].run', theirs: 'echo' }] });
    expect(plan().changes).toBeUndefined();
    expect([plan('mine'), plan('theirs')].map(({ changes }) => changes.steps[1].run.slice(-4))).toEqual([
      'eb:3',
      'echo',
    ]);
    const deleting = (text) => text.replace(/ {2}- at: 20s\n.*set image.*\n.*\n/, '');
    expect(drafted(deleting, withStep({ until: '30s' })).conflicts).toMatchObject([{ mine: 'deleted' }]);
  });
});

describe('a draft of an object', () => {
  function applied(change, meanwhile, winner?) {
    const session = entry(60_000);
    const base = render(session, 'editableText', WEB);
    for (const run of meanwhile) perform(session, run);
    const plan = draftPlan(session, { text: change(base), base, target: WEB, winner });
    for (const run of plan.commands) perform(session, run, plan.files);
    return { ...plan, session, text: render(session, 'editableText', WEB) };
  }
  const SCALE = 'kubectl scale deployment/web --replicas=6';

  test('keeps what commands did meanwhile, on the next line or in the same container', () => {
    const { text, isMerged } = applied(
      (base) =>
        base.replace('minReadySeconds: 5', 'minReadySeconds: 9').replace('periodSeconds: 2', 'periodSeconds: 3'),
      [SCALE, 'kubectl set image deployment/web app=web:7'],
    );
    expect(isMerged).toBe(true);
    for (const line of ['replicas: 6', 'minReadySeconds: 9', 'web:7', 'periodSeconds: 3']) expect(text).toContain(line);
  });

  test('does so among other documents too', () => {
    const { text, session } = applied(
      (base) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\n---\n${base}`,
      [SCALE],
    );
    expect(text).toContain('replicas: 6');
    expect(session.moment().objects.of('ConfigMap').get('default/web')).toBeDefined();
  });

  test('does nothing about a conflict until the person has chosen', () => {
    const five = (winner?) => applied((base) => base.replace('replicas: 4', 'replicas: 5'), [SCALE], winner);
    expect(five()).toMatchObject({ commands: [], conflicts: [{ place: 'spec.replicas', mine: '5', theirs: '6' }] });
    expect(five('mine').text).toContain('replicas: 5');
    expect(five('theirs').text).toContain('replicas: 6');
  });
});

describe('a script', () => {
  function scripted(session) {
    session.script = session.scenario.steps;
    return session;
  }

  test('gives way where it would overwrite the person, and one undo brings it back', () => {
    const session = scripted(entry(8000));
    const before = session.scenario;
    perform(session, 'kubectl set image deployment/web app=web:7');
    expect(commands(session.skipped)).toEqual(['kubectl set image deployment/web app=web:2']);
    expect(render(play(session, 60_000), 'editableText', WEB)).toContain('web:7');
    expect(session.previous).toEqual(before);
  });

  test.each([
    'kubectl scale deployment/web --replicas=6',
    'kubectl set env deployment/web A=b',
    'node power-off node-1',
  ])('plays on after %s', (run) =>
    expect(render(play(perform(scripted(entry(8000)), run), 30_000), 'editableText', WEB)).toContain('web:2'),
  );

  test('gives way with each step that would, but the steps of the person stay', () => {
    const runs = [
      'kubectl create deployment web --image=a',
      ...Array(2).fill('kubectl scale deployment/web --replicas=2'),
    ];
    const steps = runs.map((run, i) => ({ at: `${i * 10}s`, run }));
    const session = scripted(play(new Session(checkScenario({ format: 1, steps })), 5000));
    perform(session, 'kubectl scale deployment/web --replicas=7');
    expect(session.skipped.steps).toEqual(steps.slice(1));
    perform(play(session, 2000), 'kubectl scale deployment/web --replicas=3');
    expect(commands(session.scenario)).toHaveLength(3);
  });

  test('is short enough in every gallery entry to be looked through', () => {
    const files = readdirSync(GALLERY, { recursive: true }).filter((file) => file.endsWith('.yaml'));
    const work = (file) => {
      const session = entry(0, file);
      const last = session.simulation.steps.findLast(({ step }) => step.run && !/^(kubectl get|why)/.test(step.run));
      return play(session, last.at + 2000).simulation.connection.scope.clock.fired;
    };
    expect(files.filter((file) => work(file) > LOOK_AHEAD_BUDGET)).toEqual([]);
  });
});
