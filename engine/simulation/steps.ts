import type { Moment } from '../journal/moment.ts';
import { Signal, type Task } from '../kernel/task.ts';
import { type Drain, FIRST_KUBECONFIG, type KubeconfigFile, kubeconfigFile, kubectl } from '../kubectl/index.ts';
import type { PortForwards } from '../client/port-forward.ts';
import { workstationSockets } from '../network/pod/workstation.lazy.ts';
import { meets } from '../scenario/expectation.ts';
import { milliseconds, type Step } from '../scenario/format.ts';
import { type Running, start } from '../shell/index.ts';
import type { Io, Program } from '../shell/program.ts';
import type { Sockets } from '../shell/sockets.ts';
import { extended } from '../util/json.ts';
import { LIMITS } from '../util/limits.ts';
import { apiProgram, type OnReply } from './api/command.lazy.ts';
import type { Inputs } from './api/inputs.ts';
import { proxyServer } from './api/proxy.lazy.ts';
import type { Cluster } from './cluster.ts';
import { inContext } from './command-line.ts';
import { faultPrograms } from './faults.ts';
import { argvOf, onlyReads, peek } from './peek.ts';
import { Reads } from './reads.ts';
import { openTerminals, type Setup, type Terminals, type TerminalState } from './terminals.lazy.ts';
import type { Turn } from './turn.lazy.ts';
import { whyProgram } from './why/program.ts';

/** A step and what has come of it so far. Times are milliseconds from the start of the run. */
export interface StepRun {
  step: Step;
  index: number;
  at: number;
  startedAt?: number;
  finishedAt?: number;
  exitCode?: number;
  stdout: string;
  stderr: string;
  /** Whether its `expect` is met, once that is settled. */
  met?: boolean;
  /** How long its output was after each millisecond in which it grew, so that it can be rewound. */
  lengths?: { time: number; stdout: number; stderr: number }[];
  drains?: Drain[];
  /** Set for the step of a client outside, which waits for the server's answer. */
  onReply?: OnReply;
  /** The prompt that it was typed at, unless that was the terminal's own. */
  prompt?: string;
  /** The file that it has opened in the editor. */
  edited?: { path: string; text: string };
}

export const INTERRUPTED = 130;
const FORGOTTEN = 'A change of the kubeconfig ends with its step. Steps with a "terminal" keep it.';

export const mayLeaveJobs = (command: string): boolean => /[^&>]&(?![&>])/.test(command);

/** Runs steps in the shell, and checks their expectations. */
export class StepRunner {
  readonly files: Map<string, string>;
  /** Sees each call of kubectl and of `api`, and gives the streams that it is to use. */
  onKubectl = (_run: StepRun, _args: string[], io: Io): Io => io;
  private readonly kubectl: ReturnType<typeof kubectl>;
  private readonly why: Program;
  private readonly interrupts = new Map<StepRun, () => void>();
  private readonly forwards: PortForwards = new Map();
  private sockets: Sockets | undefined;
  private terminals: Terminals | undefined;
  private readonly inputs: Inputs = new Map();
  /** Characters, by all steps together. */
  private printed = 0;

  constructor(
    private readonly cluster: Cluster,
    files: Readonly<Record<string, string>>,
    private readonly present: () => Moment,
    /** Set in a challenge. */
    readonly turn?: Turn,
  ) {
    this.files = new Map(Object.entries(files));
    this.kubectl = kubectl(cluster.connection, this.forwards);
    this.why = whyProgram(cluster.connection, present);
  }

  /** Each waits for the one before it. */
  *runInTurn(runs: readonly StepRun[]): Task {
    const { scope, journal } = this.cluster.connection;
    for (const run of runs) {
      const { run: command = '', until, throughout, within, terminal } = run.step;
      run.startedAt = this.present().time;
      scope.clock.cause = 0;
      scope.clock.cause = journal.record({ type: 'step', actor: 'you', reason: command, index: run.index });
      const span = throughout ?? within;
      if (until && milliseconds(until) < run.startedAt) this.finish(run, INTERRUPTED, false);
      else if (span) yield* this.observe(run, command, milliseconds(span));
      else yield* terminal && command ? this.type(terminal, run) : this.execute(run, command);
    }
  }

  /** Ctrl+C. */
  interrupt(run: StepRun): void {
    this.interrupts.get(run)?.();
  }

  /** What a terminal's commands have left by a time. */
  terminalAt(terminal: number, time: number): TerminalState {
    return this.terminals?.stateAt(terminal, time) ?? { kubeconfig: FIRST_KUBECONFIG };
  }

  private *execute(run: StepRun, command: string): Task {
    const { journal } = this.cluster.connection;
    const running = this.launch(
      command,
      run,
      () => run,
      {},
      kubeconfigFile(FIRST_KUBECONFIG, () => journal.notice(FORGOTTEN)),
    );
    this.interrupts.set(run, () => running.interrupt());
    const exitCode = yield* running.wait();
    this.finish(run, exitCode, meets(run.step, extended(run, { exitCode })));
    // What it left in the background goes on, as in a terminal that stays open.
    if (!mayLeaveJobs(command)) running.interrupt();
  }

  private type(terminal: number, run: StepRun): Task {
    this.terminals ??= openTerminals({
      scope: this.cluster.connection.scope,
      files: this.files,
      time: () => this.present().time,
      launch: (...args) => this.launch(...args),
      finish: (ended, exitCode) => this.finish(ended, exitCode, meets(ended.step, { ...ended, exitCode })),
      onInterrupt: (typed, action) => this.interrupts.set(typed, action),
    });
    return this.terminals.type(terminal, run);
  }

  private launch(
    command: string,
    first: StepRun,
    current: () => StepRun,
    setup: Setup,
    kubeconfig: KubeconfigFile,
  ): Running {
    const turn = this.turn?.owns(first) ? this.turn : undefined;
    const scope = (turn ?? this.cluster.connection).scope.child();
    scope.cause = scope.clock.cause;
    let isCutOff = false;
    const write = (stream: 'stdout' | 'stderr') => (text: string) => {
      if (isCutOff) return;
      const run = current();
      isCutOff = this.printed + text.length > LIMITS.printed;
      if (isCutOff)
        run.stderr += `\nkubesim: stopped at the limit of ${LIMITS.printed} characters of output in a run\n`;
      else {
        run[stream] += text;
        this.printed += text.length;
      }
      this.noteLengths(run);
      if (isCutOff) running.interrupt();
    };
    const client: Program = (args, io) =>
      this.kubectl(args, this.onKubectl(current(), args, io), (current().drains ??= []), kubeconfig);
    const own = inContext([['why', this.why], ...faultPrograms(this.cluster, write('stdout'))], kubeconfig);
    const running: Running = start(argvOf(command, setup), {
      scope,
      files: this.files,
      random: this.cluster.connection.random.fresh('shell', command),
      programs: new Map([
        ['kubectl', client],
        ['k', client],
        [
          'api',
          (args, io) =>
            apiProgram(
              this.cluster.connection,
              this.inputs,
              current().onReply,
            )(args, this.onKubectl(current(), args, io)),
        ],
        ...(turn?.restrict(own) ?? own),
      ]),
      sockets: () =>
        (this.sockets ??= workstationSockets(this.cluster.network, {
          forwards: this.forwards,
          serveApi: proxyServer(this.cluster.connection),
        })),
      out: write('stdout'),
      err: write('stderr'),
      ...setup,
    });
    return running;
  }

  /** `throughout` and `within`: looks now and after every change to what it has read, until the answer is settled or the span ends. */
  private *observe(run: StepRun, command: string, span: number): Task {
    if (!onlyReads(command)) {
      run.stderr = 'error: "throughout" and "within" need a command that only reads\n';
      return this.finish(run, 1, false);
    }
    const { connection } = this.cluster;
    const settlesOn = run.step.within !== undefined;
    const settled = new Signal();
    let reads = new Reads();
    let exitCode = 0;
    const look = (): void => {
      const { terminal } = run.step;
      reads = new Reads();
      const result = peek(
        command,
        this.present(),
        connection,
        this.files,
        terminal ? this.terminalAt(terminal, Infinity) : undefined,
        reads,
      );
      ({ stdout: run.stdout, stderr: run.stderr, exitCode = 1 } = result);
      if (meets(run.step, { ...run, exitCode }) === settlesOn) end(exitCode, settlesOn);
    };
    const scope = connection.scope.child();
    const end = (code: number, met: boolean): void => {
      this.finish(run, code, met);
      scope.close();
      settled.notify();
    };
    connection.server.store.watch(scope, '*', (change) => reads.areAlteredBy(change) && look());
    scope.after(span, () => end(exitCode, !settlesOn));
    this.interrupts.set(run, () => end(INTERRUPTED, false));
    look();
    if (scope.alive) yield* settled.wait();
  }

  private noteLengths(run: StepRun): void {
    const { time } = this.present();
    const lengths = (run.lengths ??= []);
    if (lengths.at(-1)?.time === time) lengths.pop();
    lengths.push({ time, stdout: run.stdout.length, stderr: run.stderr.length });
  }

  private finish(run: StepRun, exitCode: number, met: boolean): void {
    this.interrupts.delete(run);
    run.exitCode = exitCode;
    run.finishedAt = this.present().time;
    if (run.step.expect !== undefined) run.met = met;
  }
}
