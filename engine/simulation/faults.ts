import { METRIC } from '../apiserver/metrics.ts';
import { ApiError } from '../model/errors.ts';
import { toKey } from '../model/meta.ts';
import { milli } from '../model/quantity.ts';
import type { Pod } from '../model/types/index.ts';
import type { Machine } from '../node/index.ts';
import { check } from '../scenario/check.ts';
import { imageSchema } from '../scenario/image-schema.ts';
import type { Program } from '../shell/program.ts';
import { InputError } from '../util/input-error.ts';
import type { Cluster } from './cluster.ts';
import { type CommandLine, program, splitPair, usage } from './command-line.ts';
import { controlPlaneCommand } from './control-plane-command.ts';
import { toImageEntry } from './images.ts';
import { minikubeProgram } from './minikube.lazy.ts';
import { addNodes, selectMachines } from './node-command.lazy.ts';
import { trafficProgram } from './traffic-command.ts';

/** Each stands in place of a node's name. */
export const NODE_FLAGS = ['--hosting', '-l', '--selector'];

/** `terminal` prints for the step, even after Ctrl+C. */
type CreateProgram = (cluster: Cluster, terminal: (text: string) => void) => Program;

/** The steps that act on the world rather than on the API, by name. */
export const FAULT_COMMANDS: ReadonlyMap<string, CreateProgram> = new Map<string, CreateProgram>([
  ['node', (cluster) => program((line) => node(cluster, line), NODE_FLAGS)],
  ['pod', (cluster) => program((line) => pod(cluster, line), ['-c'])],
  ['image', (cluster) => program((line) => image(cluster, line))],
  ['load', (cluster) => program((line) => load(cluster, line))],
  ['control-plane', (cluster) => program((line) => controlPlaneCommand(cluster, line.words))],
  ['traffic', trafficProgram],
  ['minikube', minikubeProgram],
]);

/** Each is made only if it is called, as most steps call none. */
export const faultPrograms = (...context: Parameters<CreateProgram>): [string, Program][] =>
  [...FAULT_COMMANDS].map(([name, create]) => [name, (args, io) => create(...context)(args, io)]);

export const NODE_ACTIONS = new Map<string, (machine: Machine) => void>([
  ['power-off', (machine) => machine.setPower(false)],
  ['power-on', (machine) => machine.setPower(true)],
  ['shutdown', (machine) => machine.shutDown()],
  ['stop-kubelet', (machine) => machine.setKubelet(false)],
  ['start-kubelet', (machine) => machine.setKubelet(true)],
  ['disconnect', (machine) => machine.setNetwork(false)],
  ['reconnect', (machine) => machine.setNetwork(true)],
]);

function node(cluster: Cluster, line: CommandLine): void {
  const [action = '', ...rest] = line.words;
  if (action === 'add') return line.flags.size > 0 ? usage('node add NAME KEY=VALUE…') : addNodes(cluster, rest);
  const name = NODE_FLAGS.some((flag) => line.flags.has(flag)) ? undefined : rest.shift();
  const [resource] = rest;
  let act = NODE_ACTIONS.get(action);
  if (action === 'pressure' || action === 'relieve') {
    if (rest.length !== 1 || (resource !== 'disk' && resource !== 'memory')) usage(`node ${action} NAME disk|memory`);
    act = (machine) => machine.setPressure(resource, action === 'pressure');
  } else if (!act || rest.length > 0 || NODE_FLAGS.filter((flag) => line.flags.has(flag)).length > 1) {
    const actions = [...NODE_ACTIONS.keys(), 'pressure', 'relieve', 'add'];
    usage(`node ${actions.join('|')} NAME (or --hosting POD, or -l SELECTOR)`);
  }
  for (const machine of chosenMachines(cluster, line, name)) act(machine);
}

function chosenMachines(cluster: Cluster, { words, flags, namespace }: CommandLine, given?: string): Machine[] {
  const selector = flags.get('-l') ?? flags.get('--selector');
  if (selector !== undefined) return selectMachines(cluster, selector);
  const hosted = flags.get('--hosting');
  const name = hosted === undefined ? given : boundPod(cluster, namespace, hosted).node;
  const found = cluster.fleet.machines.get(name ?? usage(`node ${words[0]} NAME`));
  if (!found) throw new InputError(`there is no machine named "${name}"`);
  return [found];
}

export const POD_FAULTS = ['hang', 'recover', 'crash', 'oom'] as const;

function pod(cluster: Cluster, { words: [action, name, ...rest], flags, namespace }: CommandLine): void {
  const fault = POD_FAULTS.find((known) => known === action);
  if (!fault || name === undefined || rest.length > 0)
    usage(`pod ${POD_FAULTS.join('|')} NAME [-c CONTAINER] [-n NAMESPACE]`);
  const bound = boundPod(cluster, namespace, name);
  if (!cluster.fleet.machines.get(bound.node)?.injectFault(bound.pod.metadata.uid, fault, flags.get('-c'))) {
    throw new InputError(`pod "${name}" has no ${flags.has('-c') ? 'such ' : ''}running process`);
  }
}

function boundPod({ connection }: Cluster, namespace: string, name: string): { pod: Pod; node: string } {
  const podName = name.replace(/^pods?\//, '');
  const found = connection.server.store.of('Pod').get(toKey(namespace, podName));
  if (!found) throw new ApiError('NotFound', `pods "${podName}" not found`);
  if (!found.spec.nodeName) throw new InputError(`pod "${name}" is not on a node yet`);
  return { pod: found, node: found.spec.nodeName };
}

function image({ images }: Cluster, { words: [name, ...settings] }: CommandLine): void {
  if (name === undefined || settings.length === 0) usage('image NAME KEY=VALUE…');
  const current = images.get(name) ?? images.get(name.replace(/:[^:/]*$/, ''));
  images.set(name, { ...current, ...toImageEntry(check(imageSchema, pairs(settings))) });
}

/** `KEY=VALUE` words as a scenario would hold them. Commas make a list. */
function pairs(words: string[]): Record<string, unknown> {
  return Object.fromEntries(
    words.map((word) => {
      const [key, text] = splitPair(word);
      const read = (part: string): unknown =>
        key === 'exitCode' && part ? Number(part) : part === 'true' || (part !== 'false' && part);
      return [key, text.includes(',') ? text.split(',').map(read) : read(text)];
    }),
  );
}

const LOADABLE = ['Deployment', 'StatefulSet', 'ReplicationController', 'ReplicaSet', 'DaemonSet'];

function load(
  { connection: { server } }: Cluster,
  { words: [workload = '', cpu, ...rest], namespace }: CommandLine,
): void {
  if (cpu === undefined || !(milli(cpu) >= 0) || rest.length > 0)
    usage('load [KIND/]NAME CPU, such as: load deployment/web 1500m, or load metric/NAME VALUE');
  const [name = '', typed] = workload.split('/').toReversed();
  const key = toKey(namespace, name);
  if (typed === METRIC) return server.metrics.setLoad(METRIC, key, milli(cpu));
  const kinds = LOADABLE.filter((kind) => typed === undefined || kind === server.discovery.find(typed)?.groupKind);
  const kind = kinds.find((candidate) => server.store.of(candidate).get(key));
  if (!kind) throw new InputError(`there is no workload "${workload}" in namespace ${namespace}`);
  server.metrics.setLoad(kind, key, milli(cpu));
}
