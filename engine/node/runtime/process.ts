import type { Waiting } from '../../journal/entries.ts';
import type { Timer } from '../../kernel/clock.ts';
import { formatDuration } from '../../kernel/duration.ts';
import type { Scope } from '../../kernel/scope.ts';
import { followed, Signal, suspend, type Task } from '../../kernel/task.ts';
import type { Container, Probe, Resources } from '../../model/types/index.ts';
import { type Running, type ShellOptions, SIGNALS, start } from '../../shell/index.ts';
import type { Files, Streams } from '../../shell/program.ts';
import type { Destination, Response, Sockets } from '../../shell/sockets.ts';
import { memoized } from '../../util/memoize.ts';
import type { Demand, ProcessBehaviour, Image } from '../images.ts';
import { ContainerFiles, type FilesSetup } from './files.ts';
import { Log } from './log.ts';
import { IDLE_DISK, limitIn } from './measure.ts';
import type { Sandbox } from './sandbox.ts';
import { openStdin, type Stdin } from './stdin.lazy.ts';

export type Fault = 'hang' | 'recover' | 'crash' | 'oom';

/** What a container runs. With no `command`, the process acts as its image's entry says. */
export interface Program {
  /** For the shell. */
  command?: string[];
  /** Why the shell does not run the container's command, in a sentence. */
  obstacle?: string;
  /** Starts a program of a well-known image. */
  serve?: (process: Process) => Application | undefined;
  /** The bytes that this program uses. */
  memory?: number;
}

/** The server of a well-known image. */
export interface Application {
  /** Undefined if its configuration has been replaced. */
  ports: number[] | undefined;
  respond(request: Destination, client: string): Response;
  /** The status 0 means that nothing listens there. */
  probe(handler: Probe): { status: number; until: number; fault?: string };
}

/** What the kubelet starts a container with. */
export interface Launch extends Program {
  id: string;
  image: Image;
  sandboxAttempt: number;
  /** Why the runtime cannot run the command. The process then ends before it has begun. */
  startError?: string;
  /** Set for a run that began before the simulation did. */
  past?: Past;
  /** Called only when a shell first runs in the container. Most containers never need it. */
  shellSetup: () => FilesSetup & Required<Pick<ShellOptions, 'variables' | 'directory' | 'lacks'>>;
}

/** A run as a dump tells of it. */
export interface Past {
  startedAt: number;
  restarts: number;
  exit?: Exit;
  /** What its probes had found. */
  started: boolean;
  ready: boolean;
}

export interface Exit {
  code: number;
  reason: string;
  time: number;
  /** What the container left in its termination log. */
  message?: string;
}

export interface Execution {
  /** Absent if it timed out. */
  code?: number;
  hasReadClock?: boolean;
}

export const KILLED = 137;
const START_ERROR = 128;
/** The milliseconds in which a signalled server ends. The command that has signalled it ends first. */
const SERVER_STOP = 100;
const RESET = 'RestartingAllContainers';

/** One run of a container. */
export class Process {
  readonly startedAt: number;
  readonly restarts: number;
  exit: Exit | undefined;
  hung = false;
  /** Those in force. A resize changes them. */
  resources: Resources | undefined;
  readonly demand: Demand | undefined;
  /** Set once a shell has run in it. */
  files: ContainerFiles | undefined;
  /** What the kubelet waits for, while it stops this process. */
  stopping: Waiting | undefined;
  /** The journal entry that decides its `health`: its start, a hang, a recovery or its exit. */
  healthCause = 0;
  /** When it first got SIGTERM. */
  terminatedAt: number | undefined;
  /** Undefined for a command. */
  readonly behaviour: ProcessBehaviour | undefined;
  readonly application: Application | undefined;
  private shell: Running | undefined;
  private stdin: Stdin | undefined;
  private exitTimer: Timer | undefined;
  private ended: Signal | undefined;
  private output: Log | undefined;
  private shellOptions: SharedShellOptions | undefined;

  constructor(
    private readonly sandbox: Sandbox,
    readonly spec: Container,
    readonly launch: Launch,
    /** The run before this one. Earlier ones are forgotten. */
    public previous: Process | undefined,
  ) {
    const { past } = launch;
    this.startedAt = past?.startedAt ?? this.now;
    this.restarts = past?.restarts ?? (previous ? previous.restarts + 1 : 0);
    this.resources = spec.resources;
    if (previous) previous.previous = undefined;
    this.exit = past?.exit;
    if (this.exit) return;
    if (launch.startError) {
      this.exit = { code: START_ERROR, reason: 'StartError', time: this.now, message: launch.startError };
      const reason = 'It cannot be started: its program is not in the image.';
      this.healthCause = sandbox.report(spec.name, 'exited', reason, { exitCode: START_ERROR });
      return;
    }
    const { memory } = launch;
    this.demand = memory
      ? { memory, leaksPerMinute: 0, writesPerMinute: 0, writesTo: '/' }
      : sandbox.runtime.registry.nextDemand(spec.image);
    const diskLimit = spec.resources?.limits?.['ephemeral-storage'];
    if (this.demand || (diskLimit && limitIn(diskLimit) < IDLE_DISK)) sandbox.runtime.startMeasuring();
    const again = previous?.exit ? ` again, ${formatDuration(this.now - previous.exit.time)} after it exited` : '';
    this.healthCause = sandbox.report(
      spec.name,
      'started',
      past ? 'It runs in the dump.' : `The kubelet starts it${again}.`,
    );
    if (launch.command) {
      this.prepareShell().scope.spawn(this.runCommand(launch.command));
    } else {
      const usual = sandbox.runtime.registry.nextStart(spec.image);
      const quirks = sandbox.quirks?.get(spec.name);
      this.behaviour = quirks ? { ...usual, ...quirks } : usual;
      this.exitAfter(this.behaviour.exitsAfter, this.behaviour.exitCode, 'It exits by itself');
    }
    this.application = launch.serve?.(this);
  }

  get log(): Log {
    return (this.output ??= new Log());
  }

  /** It was removed from the runtime, so that its pod can start over. */
  get isReset(): boolean {
    return this.exit?.reason === RESET;
  }

  /** Whether it follows an image's entry, and that entry never exits. */
  get isEndless(): boolean {
    return this.behaviour?.exitsAfter === Infinity;
  }

  /** When it will exit by itself, or Infinity. What a command will do is not known. */
  get exitsAt(): number {
    return this.exitTimer?.due ?? Infinity;
  }

  /** When it stops listening after SIGTERM, or Infinity. */
  get closesAt(): number {
    return (this.terminatedAt ?? Infinity) + (this.behaviour?.closesAfter ?? Infinity);
  }

  /** Whether it answers on the network now, and until when that is certain to stay so. A command never listens. */
  health(): { healthy: boolean; until: number } {
    if (!this.behaviour || this.hung || this.exit) return { healthy: false, until: Infinity };
    const from = this.startedAt + this.behaviour.healthyAfter;
    const to = Math.min(this.startedAt + this.behaviour.hangsAfter, this.closesAt);
    if (this.now >= to) return { healthy: false, until: Infinity };
    return this.now >= from ? { healthy: true, until: to } : { healthy: false, until: from };
  }

  terminate(killAt: number, motive: string): void {
    this.terminatedAt ??= this.now;
    this.sandbox.report(this.spec.name, 'sigterm', `${motive}, so the kubelet sends SIGTERM.`, { killAt });
    this.signal(SIGNALS.TERM);
  }

  /** Process 1 ignores what it has no handler for, and SIGKILL from inside its container. */
  private signal(signal: number): void {
    this.shell?.signal(signal);
    if (this.behaviour && [SIGNALS.TERM, SIGNALS.INT, SIGNALS.QUIT].includes(signal))
      this.exitAfter(this.behaviour.stopsAfter, 0, 'It shuts down after SIGTERM');
  }

  /** Connects a client to the input of the container's own process. */
  attach(client: Streams): void {
    this.stdin?.attach(client);
    if (!client.tty) return;
    client.tty.onInterrupt = () => {
      if (this.stdin?.onInterrupt) this.stdin.onInterrupt();
      else if (this.shell) this.shell.interrupt();
      else this.exitWith(0, 'Ctrl+C ends it');
    };
  }

  kill(): void {
    this.sandbox.report(this.spec.name, 'sigkill', 'Its grace period is over: the kubelet sends SIGKILL.');
    this.end(KILLED, 'Error', 'SIGKILL ends it.');
  }

  reset(): void {
    const message = 'The container is removed because RestartAllContainers in place';
    this.exit = { code: KILLED, reason: RESET, time: this.now, message };
  }

  injectFault(fault: Fault): void {
    if (fault === 'crash') return this.end(1, 'Error', 'It crashes.');
    if (fault === 'oom') return this.end(KILLED, 'OOMKilled', 'The kernel kills it for using too much memory.');
    if (this.hung === (fault === 'hang')) return;
    this.hung = !this.hung;
    this.healthCause = this.hung
      ? this.sandbox.report(this.spec.name, 'hung', 'It stops answering.')
      : this.sandbox.report(this.spec.name, 'recovered', 'It answers again.');
  }

  end(code: number, reason: string, explanation: string): void {
    if (this.exit) return;
    this.output?.flush(this.now);
    this.exit = { code, reason, time: this.now, message: this.terminationMessage(code) };
    this.exitTimer?.cancel();
    this.shellOptions?.scope.close();
    this.healthCause = this.sandbox.report(this.spec.name, 'exited', explanation, { exitCode: code });
    this.ended?.notify();
  }

  /** Gives false if it still runs after `timeout`. */
  *wait(timeout: number): Task<boolean> {
    return this.exit !== undefined || (yield* (this.ended ??= new Signal()).wait(timeout));
  }

  /** Runs a command next to the main process. The command is killed when that ends. */
  exec(
    command: string[],
    streams: Pick<ShellOptions, 'read' | 'out' | 'err' | 'tty' | 'variables'>,
    timeout = Infinity,
  ): Task<Execution> {
    return suspend((caller, resume) => {
      if (this.exit) return resume({ code: KILLED });
      const shared = this.prepareShell();
      const scope = shared.scope.child();
      scope.onClose(caller.onClose(() => scope.close()));
      scope.onClose(() => resume({ code: KILLED }));
      const finish = (execution: Execution): void => {
        resume(execution);
        scope.close();
      };
      scope.after(timeout, () => finish({}));
      scope.spawn(followed(runToEnd(command, Object.assign({}, shared, streams, { scope })), finish));
    });
  }

  filesOf(): Files {
    return this.prepareShell().files;
  }

  /** With those of the Services. */
  allVariables(own = this.prepareShell().variables): Map<string, string> {
    const { runtime, pod } = this.sandbox;
    return new Map([...runtime.wiring.serviceLinks(pod, this.startedAt), ...(own ?? [])]);
  }

  /** It closes when the process ends. */
  get scope(): Scope {
    return this.prepareShell().scope;
  }

  private get now(): number {
    return this.sandbox.runtime.scope.now;
  }

  private *runCommand(command: string[]): Task {
    const tty = (this.stdin = this.spec.stdin ? openStdin(this.spec.stdinOnce ?? false) : undefined);
    const out = (text: string): void => {
      this.log.write(this.now, text);
      if (tty) this.log.flush(this.now);
    };
    this.shell = start(command, { isProcessOne: true, read: tty?.read, tty, out, err: out, ...this.prepareShell() });
    this.exitWith(yield* this.shell.wait(), 'Its command ends');
  }

  private exitAfter(delay: number, code: number, how: string): void {
    if (this.now + delay >= (this.exitTimer?.due ?? Infinity)) return;
    this.exitTimer?.cancel();
    this.exitTimer = this.sandbox.runtime.scope.after(delay, () => this.exitWith(code, how));
  }

  private exitWith(code: number, how: string): void {
    this.end(code, code === 0 ? 'Completed' : 'Error', `${how}, with code ${code}.`);
  }

  private prepareShell(): SharedShellOptions {
    if (this.shellOptions) return this.shellOptions;
    const setup = this.launch.shellSetup();
    const { directory } = setup;
    const random = this.sandbox.runtime.context.random.stream('shell', this.launch.id);
    const { sandbox } = this;
    const variables = usesServiceLinks(this.spec) ? this.allVariables(setup.variables) : setup.variables;
    const files = new ContainerFiles(setup);
    this.files = files;
    const scope = this.sandbox.runtime.scope.child();
    scope.onClose(files.watch(() => this.sandbox.filesChanged(files)));
    let opened: Sockets | undefined;
    const sockets = (): Sockets => (opened ??= sandbox.runtime.wiring.openSockets(sandbox, this.spec.image, scope));
    const lacks = (name: string): boolean => setup.lacks(name) || files.lostPrograms.includes(name);
    const signalMain = (signal: number, pid: number): void =>
      pid === 1 ? this.signal(signal) : this.exitAfter(SERVER_STOP, 128 + signal, 'A signal ends its server');
    return (this.shellOptions = { signalMain, sockets, lacks, variables, files, scope, directory, random });
  }

  private terminationMessage(code: number): string | undefined {
    const { terminationMessagePath = '/dev/termination-log', terminationMessagePolicy } = this.spec;
    const written = this.shellOptions?.files.get(terminationMessagePath);
    if (written || code === 0 || terminationMessagePolicy !== 'FallbackToLogsOnError') return written?.slice(-4096);
    const tail = this.log.lines.slice(-80).map(({ text }) => text);
    return tail.join('').slice(-2048) || undefined;
  }
}

/** Every variable slows a shell down, and a namespace can have many Services. */
const usesServiceLinks = (spec: Container): boolean =>
  SCRIPTED.some((field) => spec[field] && namesServiceLink(spec[field])) ||
  spec.stdin ||
  /^(print)?env$/.test((spec.command ?? spec.args)?.at(-1) ?? '');

const SCRIPTED = ['command', 'args', 'env', 'lifecycle', 'livenessProbe', 'readinessProbe', 'startupProbe'] as const;
const namesServiceLink = memoized((part: object) => /_SERVICE_(HOST|PORT)/.test(JSON.stringify(part)));

function* runToEnd(command: readonly string[], options: ShellOptions): Task<Execution> {
  const shell = start(command, options);
  return { code: yield* shell.wait(), hasReadClock: shell.hasReadClock() };
}

/** What all the shells in one container have in common. */
type SharedShellOptions = Pick<
  ShellOptions,
  'scope' | 'variables' | 'files' | 'directory' | 'random' | 'sockets' | 'lacks' | 'signalMain'
>;
