import fc from 'fast-check';
import { afterEach, expect, test } from 'vitest';
import { parseSchedule } from '../../model/cron.ts';
import { LIMITS } from '../../util/limits.ts';
import { run, workload } from '../run.ts';

// The real limits take minutes to reach.
const REAL = { ...LIMITS };
afterEach(() => void Object.assign(LIMITS, REAL));

const endless = (kind, spec = {}) => ({
  files: { 'app.yaml': workload(kind, 'web', { replicas: 2_000_000_000, ...spec }) },
  steps: ['0s kubectl apply -f app.yaml'],
  duration: '24h',
});

test.each([
  ['livePods', endless('Deployment'), '100 pods at once'],
  ['livePods', endless('StatefulSet', { podManagementPolicy: 'Parallel' }), '100 pods at once'],
  ['unscheduledPods', { ...endless('Deployment'), nodes: 0 }, '100 pods without a node'],
])('a workload of two billion replicas stops at the limit %s', (limit, scenario, words) => {
  LIMITS[limit] = 100;
  const result = run(scenario);
  expect(result.stopped).toBe(`The run stopped at the limit of ${words}.`);
  expect(result.objects('Pod')).toHaveLength(101);
});

test('a fight that is left for a day stops at the limit of pods created', () => {
  Object.assign(LIMITS, { createdPods: 100, createdPerNode: 10 });
  const steps = ['0s kubectl run nginx --image=nginx --generator=run/v1', '5s kubectl run nginx --image=nginx'];
  expect(run({ kubernetes: '1.2', steps, duration: '24h' }).stopped).toContain('130 pods created');
});

test('output is cut off in steps together, and in a command that is only looked at', () => {
  LIMITS.printed = 100;
  const watched = { at: '2s', run: 'seq 99; echo end', expect: '/end/', within: '1s' };
  const { steps } = run({ steps: ['0s seq 30', '1s seq 30; sleep 1', watched] });
  expect(steps.map(({ stderr }) => stderr.includes('limit of 100 characters'))).toEqual([false, true, true]);
});

test('a damaged schedule gives an error or a later time', () => {
  const field = fc.constantFrom(
    '*',
    '?',
    '0',
    '5',
    '31',
    '60',
    '*/0',
    '*/7',
    '1-',
    '9-2',
    '1,2',
    'FEB',
    'sun',
    '',
    '-1',
    '1/2/3',
  );
  const schedule = fc.oneof(
    fc.array(field, { minLength: 4, maxLength: 6 }).map((fields) => fields.join(' ')),
    fc.string().map((text) => `@every ${text}`),
    fc.string(),
  );
  const now = Date.parse('2025-01-01T00:00:00Z');
  fc.assert(
    fc.property(schedule, fc.constantFrom(undefined, 'Europe/Paris', 'Nowhere'), (text, zone) => {
      const parsed = parseSchedule(text, zone);
      expect(typeof parsed === 'string' ? parsed !== '' : parsed.next(now) > now).toBe(true);
    }),
    {
      seed: 1,
      numRuns: 2000,
      examples: [
        ['0 0 31 2 *', undefined],
        ['*/5 * * * *', 'Europe/Paris'],
      ],
    },
  );
});
