import type { Task } from '../../kernel/task.ts';
import type { Handler } from '../../model/types/index.ts';
import { cannotFollow } from '../../shell/index.ts';
import type { Execution, Process } from '../runtime/process.ts';
import type { KubeletContext, LocalPod } from './context.ts';

const MAX_OUTPUT = 10 * 1024;

/** Whether the shell can run a command of a container, a probe or a hook. If not, the user is told what happens `instead`. */
export function canFollow({ context }: KubeletContext, command: readonly string[], instead: string): boolean {
  const obstacle = cannotFollow(command);
  if (obstacle) context.journal.notice(`\`${abridge(command.join(' '))}\` is not run: ${obstacle}. ${instead}`);
  return !obstacle;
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

/** The error that a request gets from a process that does not listen. */
export function dial({ sandbox }: LocalPod, { spec }: Process, { httpGet, tcpSocket, grpc }: Handler): string {
  const port = (httpGet ?? tcpSocket ?? grpc)?.port;
  const address = `${sandbox.address}:${spec.ports?.find(({ name }) => name === port)?.containerPort ?? port}`;
  if (grpc) return `timeout: failed to connect service "${address}" within 1s: context deadline exceeded`;
  const error = `dial tcp ${address}: connect: ${sandbox.ready ? 'connection refused' : 'network is unreachable'}`;
  if (!httpGet) return error;
  const { scheme = 'HTTP', path = '/' } = httpGet;
  return `Get "${scheme.toLowerCase()}://${address}/${path.replace(/^\//, '')}": ${error}`;
}

function abridge(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > 60 ? `${line.slice(0, 59)}…` : line;
}
