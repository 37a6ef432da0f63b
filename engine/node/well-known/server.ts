// The running server of a well-known image.
import { SECOND } from '../../kernel/task.ts';
import type { Probe } from '../../model/types/index.ts';
import { normalize } from '../../shell/disk.ts';
import type { Destination, Response } from '../../shell/sockets.ts';
import { isZeros } from '../../shell/zeros.ts';
import type { Application, Process } from '../runtime/process.ts';
import type { Sandbox } from '../runtime/sandbox.ts';
import type { Server, WellKnownImage } from './image.ts';
import { mysqlLogin, mysqlServerId } from './mysql.ts';
import { redisAnswers } from './redis.ts';

/** metrics-server's resolution. */
const CPU_WINDOW = 15 * SECOND;

interface Start {
  sandbox: Sandbox;
  process: Process;
  server: Server;
  words: readonly string[];
  /** Its configuration is not the image's, so its ports and paths are not known. */
  isConfigured: boolean;
  fill(text: string): string;
}

export function filledIn(text: string, sandbox: Sandbox, { version }: WellKnownImage, hostname: string): string {
  if (!text.includes('$')) return text;
  const time = new Date(sandbox.runtime.scope.now).toISOString().replace('T', ' ');
  const [date, stamp] = [time.slice(0, 19), `${time.slice(5, 23).replace('-', '')}000`];
  const values = new Map(
    Object.entries({ HOSTNAME: hostname, ADDRESS: sandbox.address, DATE: date, STAMP: stamp, VERSION: version }),
  );
  return text.replace(/\$([A-Z]+)/g, (whole, name: string) => values.get(name) ?? whole);
}

export const startServer = (start: Start): Application => new RunningServer(start);

class RunningServer implements Application {
  readonly ports: number[] | undefined;
  private readonly redis: ((command: string) => string) | undefined;
  private readonly serverId: string | undefined;
  /** Milliseconds of CPU in this window. Undefined while it is idle. */
  private work: number | undefined;

  constructor(private readonly start: Start) {
    const { process, server, words, isConfigured } = start;
    const { ports = [] } = process.spec;
    // A database that is given options mostly keeps its port.
    const isAdded = isConfigured && server.protocol;
    this.ports = isAdded
      ? [...server.ports, ...ports.map(({ containerPort }) => containerPort)]
      : isConfigured
        ? undefined
        : server.ports;
    if (server.log) process.log.write(this.now, start.fill(server.log));
    if (server.protocol === 'redis') this.redis = redisAnswers(words, (path) => process.filesOf().get(path));
    if (server.protocol === 'mysql') this.serverId = mysqlServerId(words, process.filesOf(), start.fill('$VERSION'));
  }

  respond({ path = '', method = 'GET', agent, protocol, command = '' }: Destination, client: string): Response {
    const { process, server } = this.start;
    if (server.protocol)
      return { status: 0, body: protocol === server.protocol ? this.query(command, client) : undefined };
    if (!path) return { status: 0 };
    if (server.upstream && this.start.isConfigured) return { status: 200 };
    if (server.upstream) return { status: 200, upstream: server.upstream };
    if (server.pages?.get(path) === null) return { status: 501, body: `kubesim: ${path} is not simulated.\n` };
    const { status, body } = this.page(path, { CLIENT: client, METHOD: method, PATH: path });
    const date = new Date(this.now).toUTCString().split(' ');
    if (server.logsRequests)
      process.log.write(
        this.now,
        `${client} - - [${date.slice(1, 4).join('/')}:${date[4]} +0000] "${method} ${path} HTTP/1.1" ${status} ${body?.length ?? 0} "-" "${agent}"\n`,
      );
    if (server.requestLog)
      process.log.write(
        this.now,
        this.start.fill(server.requestLog).replace('$PATH', server.pages?.has(path) ? path : '/'),
      );
    this.spendCpu(process.behaviour?.cpuPerRequest ?? 0);
    return {
      status,
      body,
      server: server.header && this.start.fill(server.header),
      delay: process.behaviour?.respondsIn,
    };
  }

  probe({ httpGet, tcpSocket, grpc }: Probe): ReturnType<Application['probe']> {
    const { sandbox, process, server, isConfigured } = this.start;
    const given = (httpGet ?? tcpSocket ?? grpc)?.port;
    const port = process.spec.ports?.find(({ name }) => name === given)?.containerPort ?? Number(given);
    const until = this.now < this.failsAt ? this.failsAt : Infinity;
    if (isConfigured || given === undefined) return { status: 200, until };
    // Another container of the pod may listen there.
    if (!server.ports.includes(port)) return { status: sandbox.pod.spec.containers.length > 1 ? 200 : 0, until };
    if (grpc) return { status: 0, until };
    if (!httpGet) return { status: 200, until };
    if (server.protocol) return { status: 0, until, fault: 'EOF' };
    if (httpGet.scheme === 'HTTPS')
      return { status: 0, until, fault: 'http: server gave HTTP response to HTTPS client' };
    const isAlwaysThere = server.root === undefined && this.now < this.failsAt;
    return { status: isAlwaysThere ? 200 : this.page(httpGet.path ?? '/').status, until };
  }

  private get now(): number {
    return this.start.sandbox.runtime.scope.now;
  }

  private get failsAt(): number {
    return this.start.process.startedAt + (this.start.server.failsAfter ?? Infinity);
  }

  private query(command: string, client: string): string | undefined {
    const { process, server } = this.start;
    if (server.protocol === 'mongodb') return '{ ok: 1 }';
    if (!server.needs) return this.redis?.(command);
    const words = command.split('\0');
    const known = new Map(
      Object.entries({ '@@server_id': this.serverId, '@@hostname': '$HOSTNAME', 'now()': '$DATE' }),
    );
    const values = words.slice(2).map((item) => this.start.fill(known.get(item.toLowerCase()) ?? item));
    return [mysqlLogin(process.filesOf().get(server.needs.file) ?? '', words, client), ...values].join('\0');
  }

  private page(path: string, request: Record<string, string> = {}): { status: number; body?: string } {
    const { process, server, isConfigured } = this.start;
    const { root, pages } = server;
    const answer = pages?.get(path) ?? server.answer ?? '';
    if (this.now >= this.failsAt) return { status: 500, body: 'error' };
    if (root === undefined)
      return {
        status: 200,
        body: this.start.fill(answer).replace(/\$([A-Z]+)/g, (whole, name: string) => request[name] ?? whole),
      };
    const files = process.filesOf();
    const file = (root + normalize(`/${path.replace(/\?.*/, '')}`)).replace(/\/$/, '');
    const body = files.get(file) ?? files.get(`${file}/index.html`);
    if (body !== undefined || isConfigured) return { status: 200, body: body && isZeros(body) ? undefined : body };
    const isDirectory = [...files.keys()].some((key) => key.startsWith(`${file}/`));
    // Apache lists a directory that has no index, and nginx refuses to.
    if (isDirectory && server.header?.startsWith('Apache')) return { status: 200, body: `<h1>Index of ${path}</h1>\n` };
    const title = isDirectory ? '403 Forbidden' : '404 Not Found';
    return {
      status: parseInt(title),
      body: `<html>\n<head><title>${title}</title></head>\n<body><h1>${title}</h1></body>\n</html>\n`,
    };
  }

  private spendCpu(milliseconds: number): void {
    if (milliseconds === 0) return;
    const { sandbox, process } = this.start;
    const report = (work: number): void =>
      sandbox.runtime.wiring.useCpu(sandbox.pod, Math.round((1000 * work) / CPU_WINDOW));
    const endWindow = (): void => {
      report(this.work ?? 0);
      this.work = this.work ? 0 : undefined;
      if (this.work === 0) process.scope.after(CPU_WINDOW, endWindow);
      else withdraw();
    };
    const withdraw = this.work === undefined ? process.scope.onClose(() => report(0)) : () => {};
    if (this.work === undefined) process.scope.after(CPU_WINDOW, endWindow);
    this.work = (this.work ?? 0) + milliseconds;
  }
}
