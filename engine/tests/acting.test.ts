import { describe, expect, test } from 'vitest';
import { checkScenario, render, Session } from '../dashboard/index.ts';

const SERVICE = `{apiVersion: v1, kind: Service, metadata: {name: front}, spec: {ports: [{port: 80}]}}`;

function play(session, time = session.cursor + 2000) {
  session.seek(time);
  while (!session.work(100_000));
  return session;
}

function started(commands, more = {}) {
  const steps = commands.map((run) => ({ at: '0s', run }));
  return play(new Session(checkScenario({ format: 1, steps, files: { 'front.yaml': SERVICE }, ...more })), 20_000);
}

describe('kubectl edit', () => {
  const session = started(['kubectl apply -f front.yaml']);
  const intent = (command) => render(session, 'commandIntent', { command, isPlaying: true });

  test.each([
    ['kubectl edit svc front -o yaml', false],
    ['kubectl edit -ojson service/front', true],
    ['k -n default edit svc/front --output=json', true],
    ['kubectl edit -f front.yaml', false],
    ['kubectl edit --filename=front.yaml -o json', true],
  ])('opens the object for %j', (command, isJson) => {
    expect(intent(command)).toEqual({
      type: 'edit',
      target: { kind: 'Service', key: 'default/front' },
      isJson,
      others: 0,
    });
  });

  test('opens the first of several objects', () => {
    expect(intent('kubectl edit nodes')).toMatchObject({ target: { kind: 'Node', key: 'node-1' }, others: 2 });
  });

  test.each([
    ['kubectl edit svc front -o wide', 'must be one of yaml|json'],
    ['kubectl edit -f nowhere.yaml', 'the path "nowhere.yaml" does not exist'],
    ['kubectl edit svc back', 'services "back" not found'],
    ['kubectl edit svc front --watch', 'unknown flag: --watch'],
    ['kubectl edit pods', 'no objects found'],
    ['kubectl edit', 'You must specify the type of resource'],
  ])('refuses %j', (command, text) => {
    expect(intent(command)).toEqual({ type: 'error', text: expect.stringContaining(text) });
  });
});
