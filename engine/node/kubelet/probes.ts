import { referenceTo } from '../../model/meta.ts';
import { isSidecar } from '../../model/pods.ts';
import type { Container, ContainerStatus } from '../../model/types/index.ts';
import { SECOND, type Task } from '../../kernel/task.ts';
import type { Process } from '../runtime/process.ts';
import { canFollow, capture, dial } from './handlers.ts';
import type { PodWorker } from './pod-worker.ts';
import { type Answer, type ProbeKind, type Prober, ProbeWorker } from './probe-worker.ts';

type Worker = ProbeWorker<Process>;

interface Entry {
  container: string;
  probe: Worker;
}

const KINDS = ['startup', 'readiness', 'liveness'] as const;
const TITLES = { startup: 'Startup', readiness: 'Readiness', liveness: 'Liveness' };
const NONE: readonly never[] = [];

/** A pod's probes: what they are aimed at, how they ask, and what follows from their results. */
export class Probes implements Prober<Process> {
  private workers: readonly Entry[] | undefined;
  /** The journal entry that had them started. */
  private cause = 0;

  constructor(private readonly owner: PodWorker) {}

  start(): void {
    if (this.workers) return;
    const { spec } = this.owner.pod;
    this.cause = this.owner.kubelet.scope.clock.cause;
    const workers: Entry[] = [];
    for (const container of spec.initContainers?.filter(isSidecar).concat(spec.containers) ?? spec.containers) {
      for (const kind of KINDS) {
        const probe = this.create(container, kind);
        if (probe) workers.push({ container: container.name, probe });
      }
    }
    // A list that has grown holds spare room, and there is one for every pod.
    this.workers = workers.length > 0 ? workers.slice() : NONE;
    this.follow();
  }

  stop(): void {
    for (const { probe } of this.workers ?? NONE) probe.aim(undefined);
    this.workers = NONE;
  }

  /** Aims each probe at what the pod's status now shows. */
  follow(): void {
    const { sandbox, stage, kubelet } = this.owner;
    for (const { container, probe } of this.workers ?? NONE) {
      const process = this.statusOf(container)?.state.running && sandbox.latest(container);
      const isDue = probe.kind === 'startup' || (process && this.hasStarted(process));
      const couldKill = probe.kind === 'liveness' || (probe.kind === 'startup' && probe.verdict !== 'success');
      probe.aim(isDue && (stage === 'running' || !couldKill) ? process : undefined);
      if (probe.kind === 'readiness' && probe.verdict !== 'success' && kubelet.release.has('manualReadinessProbe'))
        probe.trigger(kubelet.release.has('manualProbeResetsPeriod'));
    }
  }

  poke(): void {
    for (const { probe } of this.workers ?? NONE) probe.poke();
  }

  hasStarted(process: Process): boolean {
    return !this.specOf(process.spec, 'startup') || this.find(process, 'startup')?.verdict === 'success';
  }

  isReady(process: Process): boolean {
    return !process.spec.readinessProbe || this.find(process, 'readiness')?.verdict === 'success';
  }

  /** The probe that has condemned a process, if one has. */
  fatalFailure(process: Process): Worker | undefined {
    const failed = (probe: Worker | undefined): Worker | undefined =>
      probe?.verdict === 'failure' ? probe : undefined;
    return failed(this.find(process, 'liveness')) ?? failed(this.find(process, 'startup'));
  }

  find(process: Process, kind: ProbeKind): Worker | undefined {
    for (const { probe } of this.workers ?? NONE) if (probe.target === process && probe.kind === kind) return probe;
    return undefined;
  }

  /** The extra probe of a periodic sync matters only where ticks are far apart. */
  benefitFromResync(): boolean {
    const isSlow = ({ kind, target, verdict, spec }: Worker): boolean =>
      kind === 'readiness' && target !== undefined && verdict !== 'success' && spec.periodSeconds > 30;
    return (
      this.owner.kubelet.release.has('manualReadinessProbe') &&
      (this.workers ?? NONE).some(({ probe }) => isSlow(probe))
    );
  }

  ask(probe: Worker, process: Process, answered: (answer: Answer) => void): void {
    const command = probe.spec.exec?.command;
    // What a command that is not run would have left in the container's files cannot be known.
    const isKnown = !process.exit && !process.hung && !(process.spec.command && !process.launch.command);
    if (command && isKnown && canFollow(this.owner, command, 'The probe acts like an HTTP probe.'))
      return this.owner.kubelet.scope.spawn(this.exec(probe, process, command, answered));
    const { healthy, until } = process.health();
    const failure = (): string =>
      command ? 'command terminated with exit code 1' : dial(this.owner, process, probe.spec);
    // Whatever has woken the probe, its answer follows from the state of the process.
    this.owner.kubelet.scope.clock.because(Math.max(this.cause, process.healthCause), () =>
      answered(healthy ? { result: 'success', message: '', until } : { result: 'failure', message: failure(), until }),
    );
  }

  complain({ kind }: Worker, process: Process, { result, message }: Answer, times: number): void {
    const text = `${TITLES[kind]} probe ${result === 'error' ? 'errored' : 'failed'}: ${message}`;
    this.owner.kubelet.events.warning(this.owner.reference(process.spec), 'Unhealthy', text, times);
  }

  silentUntil(): number {
    return this.owner.kubelet.events.silentUntil(referenceTo(this.owner.pod));
  }

  changed({ kind, verdict, target }: Worker, isVerdict: boolean): void {
    const wouldBeReady = kind === 'startup' && verdict === 'success' && !target?.spec.readinessProbe;
    if (wouldBeReady && !this.owner.kubelet.release.has('startupMakesReady')) return this.awaitResync();
    if (isVerdict && kind === 'readiness') this.owner.readinessChanged();
    else this.owner.explain();
    if (isVerdict && (kind !== 'readiness' || verdict === 'failure')) this.owner.wake();
  }

  private awaitResync(): void {
    this.follow();
    this.owner.wakeAtResync();
    this.owner.waitFor({
      because: 'Its startup probe has passed, but the kubelet marks it ready only at its next sync, every 60 to 90 s.',
    });
  }

  private create(container: Container, kind: ProbeKind): Worker | undefined {
    const { release, scope, jitter, startedAt } = this.owner.kubelet;
    const spec = this.specOf(container, kind);
    if (!spec) return undefined;
    const period = spec.periodSeconds * SECOND;
    const isSpread = !release.has('probesStartAtOnce') || scope.now - startedAt < period;
    return new ProbeWorker(scope, this, kind, spec, scope.now + (isSpread ? jitter.below(period) : 0));
  }

  private specOf(container: Container, kind: ProbeKind): Container['livenessProbe'] {
    if (kind !== 'startup') return kind === 'liveness' ? container.livenessProbe : container.readinessProbe;
    return container.startupProbe && this.owner.kubelet.release.has('startupProbes')
      ? container.startupProbe
      : undefined;
  }

  private statusOf(container: string): ContainerStatus | undefined {
    const { containerStatuses, initContainerStatuses } = this.owner.status;
    const matches = ({ name }: ContainerStatus): boolean => name === container;
    return containerStatuses?.find(matches) ?? initContainerStatuses?.find(matches);
  }

  private *exec({ spec }: Worker, process: Process, command: string[], answered: (answer: Answer) => void): Task {
    const { sandbox, kubelet } = this.owner;
    const { changes } = sandbox;
    const timeout = spec.timeoutSeconds * SECOND;
    const line = command.join(' ');
    const { code, output, hasReadClock } = yield* capture(process, command, timeout);
    const until = sandbox.changes === changes && !hasReadClock ? Infinity : kubelet.scope.now;
    if (code !== undefined) return answered({ result: code === 0 ? 'success' : 'failure', message: output, until });
    if (kubelet.release.has('execProbeTimeout'))
      return answered({
        result: 'failure',
        message: `command timed out: "${line}" timed out after ${spec.timeoutSeconds}s`,
        until,
      });
    const message = `rpc error: code = DeadlineExceeded desc = failed to exec in container: timeout ${spec.timeoutSeconds}s exceeded: context deadline exceeded`;
    answered({ result: 'error', message, until });
  }
}
