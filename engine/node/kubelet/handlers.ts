import type { Task } from '../../kernel/task.ts';
import type { Container, Handler, Probe } from '../../model/types/index.ts';
import { cannotFollow } from '../../shell/index.ts';
import type { Execution, Launch, Process } from '../runtime/process.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { KubeletContext, LocalPod } from './context.ts';
import { lacksProgram, mountedFile, scriptLacks } from './programs.lazy.ts';

export const CREATE_FAILED = 'failed to create containerd task: failed to create shim task: OCI runtime create failed';
export const INIT_KILLED =
  'runc create failed: unable to start container process: container init was OOM-killed (memory limit too low?): unknown';

const MAX_OUTPUT = 10 * 1024;
/** Programs that an image has, unless its entry says otherwise. */
const COMMON = ['sh', 'sleep', 'echo', 'true', 'false', 'test', 'cat'].flatMap((name) => [name, `/bin/${name}`]);

/** Why the shell cannot run a command in a container, in a sentence. */
export function obstacleTo(
  { registry }: Runtime,
  container: Container,
  command: readonly string[],
  setup: Launch['shellSetup'],
  readsAnswers = false,
  lost: string[] = [],
): string | undefined {
  const obstacle = cannotFollow(command, {
    isAbsent: (name) => lost.includes(name) || (name !== command[0] && scriptLacks(registry, container, name)),
    read: (path) => mountedFile(container, path, setup)?.text,
    readsAnswers,
  });
  return obstacle && `\`${abridge(command.join(' '))}\` is not run: ${obstacle}.`;
}

/** Whether the shell can run the command of a probe or a hook. If not, the user is told what happens `instead`. */
export function canFollow(
  { context, host }: KubeletContext,
  { spec, launch, files }: Process,
  command: readonly string[],
  instead: string,
): boolean {
  const obstacle = obstacleTo(host.runtime, spec, command, launch.shellSetup, false, files?.lostPrograms);
  if (obstacle) context.journal.notice(`${obstacle} ${instead}`);
  return !obstacle;
}

/** The runtime's error, if the container is sure not to have the command's program, or may not run it. */
export function cannotExecute(
  { registry }: Runtime,
  container: Container,
  [program]: readonly string[],
  setup: Launch['shellSetup'],
): string | undefined {
  if (program === undefined || (COMMON.includes(program) && !registry.entryOf(container.image).lacks)) return undefined;
  if (program.includes('/') && mountedFile(container, program, setup)?.isExecutable === false)
    return `unable to start container process: exec: "${program}": permission denied: unknown`;
  return lacksProgram(registry, container, program) ? notFound(program) : undefined;
}

const notFound = (program: string): string =>
  `executable file \`${program}\` not found in $PATH: No such file or directory: unknown`;

/** Likewise, for a command beside the container's own. */
export function execError(
  runtime: Runtime,
  { spec, launch, files }: Process,
  command: readonly string[],
): string | undefined {
  const [program = ''] = command;
  const cause = files?.lostPrograms.includes(program)
    ? notFound(program)
    : cannotExecute(runtime, spec, command, launch.shellSetup);
  const id = launch.id.slice(-64);
  return cause && `failed to exec in container: failed to start exec "${id}": OCI runtime exec failed: ${cause}`;
}

/** The name that a handler gives as its port, if the container has no such port. */
export function unknownPort({ ports }: Container, { httpGet, tcpSocket }: Handler): string | undefined {
  const port = (httpGet ?? tcpSocket)?.port;
  return typeof port === 'string' && !ports?.some(({ name }) => name === port) ? port : undefined;
}

/** Runs a command in a container, and keeps what it prints. */
export function* capture(process: Process, command: string[], timeout?: number): Task<Execution & { output: string }> {
  let output = '';
  function out(text: string): void {
    output = (output + text).slice(0, MAX_OUTPUT);
  }
  const execution = yield* process.exec(command, { out, err: out }, timeout);
  return { output, ...execution };
}

/** The error that a request gets from a process that does not listen, or else that answers with a `fault`. */
export function dial(
  { release }: KubeletContext,
  { sandbox }: LocalPod,
  { spec }: Process,
  handler: Handler | Probe,
  fault?: string,
): string {
  const { httpGet, tcpSocket, grpc } = handler;
  const port = (httpGet ?? tcpSocket ?? grpc)?.port;
  const address = `${sandbox.address}:${spec.ports?.find(({ name }) => name === port)?.containerPort ?? port}`;
  const seconds = 'timeoutSeconds' in handler ? handler.timeoutSeconds : 1;
  if (grpc) return `timeout: failed to connect service "${address}" within ${seconds}s: context deadline exceeded`;
  const error =
    fault ?? `dial tcp ${address}: connect: ${sandbox.ready ? 'connection refused' : 'network is unreachable'}`;
  if (!httpGet) return error;
  const { scheme = 'HTTP', path = '/' } = httpGet;
  const url = `${scheme.toLowerCase()}://${address}/${path.replace(/^\//, '')}`;
  return `Get ${release.has('quotedRequestUrl') ? `"${url}"` : url}: ${error}`;
}

function abridge(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > 60 ? `${line.slice(0, 59)}…` : line;
}
