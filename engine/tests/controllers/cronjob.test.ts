import { expect, test } from 'vitest';
import { podSpec, run } from '../run.ts';

const cronJob = (spec, apiVersion = 'batch/v1') => ({
  apiVersion,
  kind: 'CronJob',
  metadata: { name: 'report' },
  spec: {
    jobTemplate: { spec: { template: { spec: podSpec({ command: ['true'] }, { restartPolicy: 'Never' }) } } },
    ...spec,
  },
});

const play = (manifest, { steps = [], ...rest } = {}) =>
  run({ nodes: 1, steps: ['0s kubectl apply -f cron.yaml', ...steps], files: { 'cron.yaml': manifest }, ...rest });

const starts = (result) =>
  result
    .versions('Job')
    .filter(({ type }) => type === 'ADDED')
    .map(({ object }) => object.metadata.creationTimestamp.slice(5, 16));

test.each([
  ['*/20 9 1 jan ?', ['01-01T09:00', '01-01T09:20', '01-01T09:40']],
  ['0 0 2 * MON', ['01-02T00:00', '01-06T00:00']],
  ['0 0 */4 * sat', ['01-04T00:00', '01-05T00:00']],
  ['30 22/1 3-4 * *', ['01-03T22:30', '01-03T23:30', '01-04T22:30', '01-04T23:30']],
  ['@weekly', ['01-05T00:00']],
  ['@every 60h', ['01-03T12:00', '01-06T00:00']],
  ['0 0 30 2 *', []],
])('%s in the first week of 2025', (schedule, expected) => {
  expect(starts(play(cronJob({ schedule }), { duration: '160h' }))).toEqual(expected);
});

test.each([
  ['* * * *', 'expected exactly 5 fields, found 4: [* * * *]'],
  ['0 0 * * 7', 'end of range (7) above maximum (6): 7'],
  ['0 0 L * *', 'failed to parse int from L'],
  ['*/0 * * * *', 'step of range should be a positive number: */0'],
  ['@often', 'unrecognized descriptor: @often'],
])('%s is refused', (schedule, error) => {
  expect(play(cronJob({ schedule })).printed[0]).toContain(error);
});

test('a start is skipped when the clocks go forward, and doubled when they go back', () => {
  const berlin = (startTime) =>
    starts(play(cronJob({ schedule: '30 2 * * *', timeZone: 'Europe/Berlin' }), { startTime, duration: '60h' }));
  expect(berlin('2025-03-29T00:00:00Z')).toEqual(['03-29T01:30', '03-31T00:30']);
  expect(berlin('2025-10-25T00:00:00Z')).toEqual(['10-25T00:30', '10-26T00:30', '10-26T01:30', '10-27T01:30']);
});

test('after an outage only the latest start is made up for', () => {
  const steps = ['30s control-plane stop', '5h30s control-plane start'];
  const result = play(cronJob({ schedule: '* * * * *' }), { steps, duration: '5h50s' });
  expect(result.objects('CronJob')[0].status.lastScheduleTime).toBe('2025-01-01T05:00:00Z');
  expect(starts(result)).toHaveLength(1);
  expect(result.events('TooManyMissedTimes')).not.toEqual([]);
});

test('on 1.20 a starting deadline cures a CronJob that has missed 100 starts', () => {
  const steps = ['30s control-plane stop', '2h control-plane start'];
  const manifest = cronJob({ schedule: '* * * * *' }, 'batch/v1beta1');
  const stuck = play(manifest, { kubernetes: '1.20', steps, duration: '2h5m' });
  expect(starts(stuck)).toEqual([]);
  const [{ cures }] = stuck.waits('CronJob', 'default/report');
  const cured = play(manifest, {
    kubernetes: '1.20',
    steps: [...steps, `2h2m30s ${cures[0].run}`],
    duration: '2h3m30s',
  });
  expect(starts(cured)).toEqual(['01-01T02:02', '01-01T02:03']);
});

test('the history keeps the three newest Jobs and their pods', () => {
  const result = play(cronJob({ schedule: '* * * * *' }), { duration: '10m30s' });
  expect(result.objects('Job').map(({ status }) => status.startTime.slice(14, 16))).toEqual(['08', '09', '10']);
  expect(result.objects('Pod')).toHaveLength(3);
});

const patch = (spec) => `kubectl patch cronjob report -p '${JSON.stringify({ spec })}'`;

test.each([
  ['time zone', { timeZone: 'Asia/Tokyo' }],
  ['schedule', { schedule: '0 3 * * *' }],
])('a new %s waits for its next start, until another change makes up for the one in the past', (_, spec) => {
  const after = (...steps) =>
    starts(play(cronJob({ schedule: '0 12 * * *' }), { steps: [`5h ${patch(spec)}`, ...steps], duration: '7h' }));
  expect(after()).toEqual([]);
  expect(after('6h kubectl annotate cronjob report seen=yes')).toEqual(['01-01T06:00']);
});

test.each([
  [undefined, '2025-01-01T00:01:00Z'],
  ['Asia/Kolkata', '2025-01-01T05:31:00+05:30'],
  ['America/New_York', '2024-12-31T19:01:00-05:00'],
])('in the zone %s a Job is annotated with %s', (timeZone, time) => {
  const [job] = play(cronJob({ schedule: '* * * * *', timeZone }), { duration: '70s' }).objects('Job');
  expect(job.metadata.annotations).toEqual({ 'batch.kubernetes.io/cronjob-scheduled-timestamp': time });
});

test.each([
  [
    /more than 10 s late/,
    { schedule: '1 * * * *', startingDeadlineSeconds: 10, suspend: true },
    patch({ suspend: false }),
  ],
  [/evenly spaced/, { schedule: '1,2,5 * * * *', suspend: true }, patch({ suspend: false })],
  [/exists already/, { schedule: '7 * * * *' }, 'kubectl create job report-28928167 --image=web:1'],
])('a start that does not happen is explained and cured: %s', (because, spec, command) => {
  const steps = [`6m30s ${command}`];
  const [wait] = play(cronJob(spec), { steps, duration: '7m30s' }).waits('CronJob', 'default/report');
  expect(wait.because).toMatch(because);
  const cured = play(cronJob(spec), { steps: [...steps, `7m30s ${wait.cures[0].run}`] });
  expect(cured.objects('Job').map(({ metadata }) => metadata.ownerReferences?.[0].kind)).toEqual(['CronJob']);
});

test('a new CronJob is surprised by a Job that an earlier one of its name has left', () => {
  const steps = [
    `60500ms kubectl get job -o name | xargs kubectl patch --type=merge -p '{"metadata":{"finalizers":["example.com/hold"]}}'`,
    '70s kubectl delete cronjob report',
    '75s kubectl apply -f cron.yaml',
  ];
  const template = { spec: podSpec({ command: ['sleep', '600'] }, { restartPolicy: 'Never' }) };
  const result = play(cronJob({ schedule: '* * * * *', jobTemplate: { spec: { template } } }), {
    steps,
    duration: '80s',
  });
  expect(result.events('UnexpectedJob')).not.toEqual([]);
  expect(result.objects('CronJob')[0].status.active).toBeUndefined();
});

test("a LimitRange that comes later makes the next Job's pod invalid, though its template is the same", () => {
  const spec = podSpec({ command: ['true'], resources: { requests: { cpu: '500m' } } }, { restartPolicy: 'Never' });
  const limits = [{ type: 'Container', default: { cpu: '100m' } }];
  const result = run({
    files: {
      'cron.yaml': cronJob({ schedule: '* * * * *', jobTemplate: { spec: { template: { spec } } } }),
      'limits.yaml': { apiVersion: 'v1', kind: 'LimitRange', metadata: { name: 'small' }, spec: { limits } },
    },
    steps: ['0s kubectl apply -f cron.yaml', '150s kubectl apply -f limits.yaml'],
    duration: '190s',
  });
  expect(result.objects('Pod')).toHaveLength(2);
  expect(result.events('FailedCreate')[0].message).toContain('must be less than or equal to cpu limit');
});
