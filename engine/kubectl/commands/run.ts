import { unlessEmpty } from '../../model/meta.ts';
import type { Labels } from '../../model/types/index.ts';
import { ATTACH_FLAGS, attaches, runAttached } from '../attach.ts';
import type { Call, Command } from '../command.ts';
import { UsageError } from '../errors.ts';
import { type Flag, integer, list, repeated, text, toggle } from '../flags.ts';
import { createGenerated, type Generated, GENERATE_FLAGS, IMAGE } from '../generating.ts';
import { parseLabels, parsePairs, parseResources, unlessBlank } from '../pairs.ts';
import { overridden, OVERRIDE_FLAGS } from '../patches.ts';
import { STDIN, TTY } from '../pods.ts';
import { RECORD, UNMODELLED } from '../writing.ts';

const RESTART = text('restart', 'The restart policy: Always, OnFailure or Never.', 'Always');
const COMMAND = toggle('command', "Take the words after the name as the container's command, not its args.");
const ENV = repeated('env', 'A variable to set, as KEY=VALUE.');
const LABELS = list('labels l', 'Labels in place of run=NAME.');
const ANNOTATIONS = repeated('annotations', 'An annotation, as KEY=VALUE.');
const PORT = integer('port', 'The port that the container exposes.');
const EXPOSE = toggle('expose', 'Also create a Service for --port.');
const PULL_POLICY = text('image-pull-policy', 'Always, IfNotPresent or Never.');
const PRIVILEGED = toggle('privileged', 'Run the container as privileged.');
const POD_FLAGS = [IMAGE, RESTART, COMMAND, ENV, LABELS, ANNOTATIONS, PORT, PULL_POLICY, PRIVILEGED];

const generatorFlag = <Value>(flag: Flag<Value>): Flag<Value> => ({
  ...flag,
  deprecated: { by: 'runMakesOnlyPods', advice: 'has no effect and will be removed in the future.' },
  removedBy: 'runGeneratorFlagsRemoved',
});
const resourceFlag = (name: string): Flag<string[]> => ({
  ...list(name, `The container's ${name}, such as cpu=200m,memory=512Mi.`),
  deprecated: { by: 'runResourceFlagsIgnored', advice: 'has no effect and will be removed in 1.24.' },
  removedBy: 'runResourceFlagsRemoved',
});

const GENERATOR = generatorFlag(text('generator', 'What to create, such as run/v1 for a ReplicationController.'));
const REPLICAS = generatorFlag(integer('replicas r', 'The number of replicas.', 1));
const SCHEDULE = generatorFlag(text('schedule', 'Create a CronJob with this schedule.'));
const LIMITS = resourceFlag('limits');
const REQUESTS = resourceFlag('requests');
const OLD_FLAGS = [GENERATOR, REPLICAS, SCHEDULE, LIMITS, REQUESTS];

const GENERATORS = new Map([
  ['run-pod/v1', 'Pod'],
  ['run/v1', 'ReplicationController'],
  ['deployment/v1beta1', 'Deployment'],
  ['deployment/apps.v1beta1', 'Deployment'],
  ['deployment/apps.v1', 'Deployment'],
  ['job/v1beta1', 'Job'],
  ['job/v1', 'Job'],
  ['cronjob/v1beta1', 'CronJob'],
]);

export const run: Command = {
  summary: 'Run an image in a pod.',
  usage: 'NAME --image=IMAGE [--command] -- [COMMAND] [args...]',
  flags: [...GENERATE_FLAGS, ...OVERRIDE_FLAGS, ...ATTACH_FLAGS, ...POD_FLAGS, ...OLD_FLAGS, RECORD, EXPOSE],
  required: [IMAGE],
  unmodelled: `${UNMODELLED} cascade f filename force grace-period leave-stdin-open pod-running-timeout R recursive timeout wait`,
  *run(call) {
    const [name] = call.args;
    if (name === undefined) throw new UsageError('NAME is required for run');
    if (call.get(EXPOSE) && !call.given(PORT)) throw new UsageError('--port must be set when exposing a service');
    const attached = attaches(call);
    const labels = unlessBlank(parseLabels(call.get(LABELS)));
    const generated = overridden(call, generate(call, name, labels ?? { run: name }));
    if (call.get(EXPOSE)) {
      const ports = [{ port: call.get(PORT), protocol: 'TCP', targetPort: call.get(PORT) }];
      const spec = { ports, selector: labels ?? { run: name } };
      yield* createGenerated(call, { kind: 'Service', metadata: { name, labels }, spec, status: { loadBalancer: {} } });
    }
    yield* attached ? runAttached(call, generated) : createGenerated(call, generated);
  },
};

function generate(call: Call, name: string, labels: Labels): Generated {
  const restartPolicy = call.get(RESTART);
  if (!['Always', 'OnFailure', 'Never'].includes(restartPolicy))
    throw new UsageError(`invalid restart policy: ${restartPolicy}`);
  const kind = kindToRun(call);
  const replicas = call.get(REPLICAS);
  if (restartPolicy !== 'Always' && replicas !== 1)
    throw new UsageError(`--restart=${restartPolicy} requires that --replicas=1, found ${replicas}`);
  const annotations = unlessBlank(parsePairs(call.get(ANNOTATIONS), (given) => `invalid annotation format: ${given}`));
  const spec = { containers: [containerOf(call, name)], dnsPolicy: 'ClusterFirst', restartPolicy };
  const template = { metadata: { labels }, spec };
  const specs = new Map<string, unknown>([
    ['ReplicationController', { replicas, selector: labels, template }],
    ['Deployment', { replicas, selector: { matchLabels: labels }, template }],
    ['Job', { template }],
    ['CronJob', { schedule: call.get(SCHEDULE), jobTemplate: { spec: { template } } }],
  ]);
  return { kind, metadata: { name, labels, annotations }, spec: specs.get(kind) ?? spec, status: {} };
}

function kindToRun(call: Call): string {
  if (call.release.has('runMakesOnlyPods')) return 'Pod';
  const generator = call.get(GENERATOR);
  const named = GENERATORS.get(generator);
  if (generator && !named) throw new UsageError(`generator "${generator}" not found`);
  if (named) return named;
  if (call.given(SCHEDULE)) return 'CronJob';
  if (call.get(RESTART) === 'Always') return 'Deployment';
  return call.get(RESTART) === 'Never' && call.release.has('runNeverMakesPod') ? 'Pod' : 'Job';
}

function containerOf(call: Call, name: string): Record<string, unknown> {
  const words = unlessEmpty([...call.args.slice(1), ...(call.line.afterDash ?? [])]);
  const env = Object.entries(parsePairs(call.get(ENV), (given) => `invalid env: ${given}`));
  const amounts = (flag: Flag<string[]>): Labels | undefined => unlessBlank(parseResources(call.get(flag)));
  return {
    name,
    image: call.get(IMAGE),
    imagePullPolicy: call.get(PULL_POLICY) || undefined,
    [call.get(COMMAND) ? 'command' : 'args']: words,
    env: unlessEmpty(env.map(([key, value]) => ({ name: key, value }))),
    ports: call.given(PORT) ? [{ containerPort: call.get(PORT) }] : undefined,
    resources: call.release.has('runResourceFlagsIgnored')
      ? {}
      : { limits: amounts(LIMITS), requests: amounts(REQUESTS) },
    securityContext: call.get(PRIVILEGED) ? { privileged: true } : undefined,
    ...(call.get(STDIN) && { stdin: true, stdinOnce: true }),
    tty: call.get(TTY) || undefined,
  };
}
