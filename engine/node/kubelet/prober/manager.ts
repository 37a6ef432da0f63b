import { SECOND, type Task } from '../../../kernel/task.ts';
import { conditionOf, referenceTo } from '../../../model/meta.ts';
import { isSidecar } from '../../../model/pods.ts';
import type { Container, ContainerStatus, PodStatus, Probe } from '../../../model/types/index.ts';
import type { Process } from '../../runtime/process.ts';
import type { KubeletContext, LocalPod } from '../context.ts';
import { expand } from '../expansion.ts';
import { canFollow, capture, dial, execError, unknownPort } from '../handlers.ts';
import { containerReference } from '../references.ts';
import { noticeEasyAnswers } from './notices.ts';
import { type Answer, type ProbeKind, type Prober, ProbeWorker } from './worker.ts';

/** All that the prober knows of a pod. */
export interface ProbedPod extends LocalPod {
  readonly status: PodStatus;
  readonly isTerminating: boolean;
  publish(): void;
  /** Asks for a sync. */
  wake(): void;
  /** A probe's verdict has changed, or only its latest answer has. */
  probeChanged(probe: ProbeWorker, isVerdict: boolean): void;
}

/** From 1.22 to 1.24, it is the kubelet's housekeeping that ends a deleted pod's probes. */
const HOUSEKEEPING_PERIOD = 2 * SECOND;
const KINDS = ['startup', 'readiness', 'liveness'] as const;
const LOST_PROGRAM =
  "A probe's program was removed. As on a real cluster, that is an error and not a failure: the container stays as it was.";
const TITLES = { startup: 'Startup', readiness: 'Readiness', liveness: 'Liveness' };
/** Upstream's kubeletRestartGracePeriod: a container younger than this at the kubelet's start counts as new. */
const RESTART_GRACE = 10 * SECOND;
/** How long a worker's initial result stands before its first probe answers. */
const FIRST_PROBE = 20;
const hasProbe = (container: Container): boolean => KINDS.some((kind) => container[`${kind}Probe`]);
const isPassing = ({ verdict }: ProbeWorker): boolean => verdict === 'success';
const awaitsSlowProbe = ({ kind, target, verdict, spec }: ProbeWorker): boolean =>
  kind === 'readiness' && target !== undefined && verdict !== 'success' && spec.periodSeconds > 30;
const NONE: readonly never[] = [];

/** A pod's probes: what they are aimed at, how they ask, and what follows from their results. */
export class ProbeManager implements Prober {
  private workers: readonly ProbeWorker[] | undefined;
  /** The journal entry that caused the probes to start. */
  private cause = 0;

  constructor(
    private readonly kubelet: KubeletContext,
    private readonly owner: ProbedPod,
  ) {}

  start(): void {
    if (this.workers) return;
    const { spec } = this.owner.pod;
    this.cause = this.kubelet.scope.clock.cause;
    const workers: ProbeWorker[] = [];
    const containers = spec.initContainers?.filter(isSidecar).concat(spec.containers) ?? spec.containers;
    containers.forEach((container) => {
      KINDS.forEach((kind) => {
        const probe = this.specOf(container, kind);
        if (probe) workers.push(this.create(container, kind, probe));
      });
    });
    // `slice` drops the spare capacity that `push` leaves, which adds up over many pods.
    this.workers = workers.length > 0 ? workers.slice() : NONE;
    this.follow();
  }

  stop(): void {
    this.workers?.forEach((probe) => probe.aim(undefined));
    this.workers = NONE;
  }

  /** Aims each probe at what the pod's status now shows. */
  follow(): void {
    this.workers?.forEach((probe) => this.aim(probe));
  }

  private aim(probe: ProbeWorker): void {
    const { sandbox, isTerminating } = this.owner;
    const { release } = this.kubelet;
    const sparesPod = isTerminating && release.has('readinessProbedWhileTerminating');
    const process = this.statusOf(probe.container)?.state.running && sandbox.latest(probe.container);
    const isDue = probe.kind === 'startup' || (process && this.hasStarted(process));
    const couldKill = probe.kind === 'liveness' || (probe.kind === 'startup' && probe.verdict !== 'success');
    if (process && this.isLost(probe)) probe.halt();
    const { target } = probe;
    const wasPassing = isPassing(probe);
    probe.aim(
      isDue && !(sparesPod && couldKill) ? process : undefined,
      process && this.isKeptFromBefore(process, probe.kind),
    );
    const isManual = probe.kind === 'readiness' && release.has('manualReadinessProbe');
    if (isManual) this.probeAtOnce(probe, target);
    if (target?.exit && wasPassing && (isManual || probe.kind === 'liveness')) this.failAtNextTick(probe);
  }

  /** A worker that finds its container down stores a failure, which asks for a sync. That one shows a crash loop's back-off. */
  private failAtNextTick(probe: ProbeWorker): void {
    if (probe.target || this.owner.isTerminating) return;
    this.kubelet.scope.at(probe.nextTick, () => {
      if (!probe.target && !this.owner.isTerminating) this.owner.wake();
    });
  }

  /** A worker's first result for a container, a failure, asks for one more sync. So a second probe follows at the next relist. */
  private probeAtOnce(probe: ProbeWorker, formerTarget: Process | undefined): void {
    if (isPassing(probe)) return;
    probe.trigger(this.kubelet.release.has('manualProbeResetsPeriod'));
    const { target } = probe;
    if (target && target !== formerTarget && !isPassing(probe) && !target.spec.startupProbe) this.owner.wake();
  }

  /** The pod has begun to shut down. */
  beginShutdown(): void {
    const { release, scope } = this.kubelet;
    if (!this.workers?.length || !release.has('deletionStopsProbes') || release.has('readinessProbedWhileTerminating'))
      return;
    scope.at(this.kubelet.nextSlowTick(HOUSEKEEPING_PERIOD), () => {
      this.workers?.forEach((probe) => probe.halt());
    });
  }

  /**
   * In a pod that never restarts, a worker ends when it finds its container down, even if that is a sidecar. The next
   * sync would start it again, but stops at the first worker that still runs.
   */
  private isLost(probe: ProbeWorker): boolean {
    const { pod, status } = this.owner;
    if (this.kubelet.release.has('sidecarProbeSurvivesCrash') || pod.spec.restartPolicy !== 'Never') return false;
    const isFirst = this.workers?.[0] === probe && !pod.spec.containers.some(hasProbe);
    return probe.kind === 'startup' && status.phase === 'Pending' && probe.hasTickedIdle && !isFirst;
  }

  poke(): void {
    this.workers?.forEach((probe) => probe.poke());
  }

  hasStarted(process: Process): boolean {
    return !this.specOf(process.spec, 'startup') || this.passes(process, 'startup');
  }

  isReady(process: Process): boolean {
    return !process.spec.readinessProbe || this.passes(process, 'readiness');
  }

  /** A new kubelet reports a pod before it has set up its probes, and a container without a probe has passed it. */
  overlooks(process: Process): boolean {
    return !this.workers && !this.isKeptFromBefore(process, 'startup');
  }

  /** The probe that has failed for good, so that the process is to be killed, if one has. */
  fatalFailure(process: Process): ProbeWorker | undefined {
    const liveness = this.find(process, 'liveness');
    const probe = liveness?.verdict === 'failure' ? liveness : this.find(process, 'startup');
    return probe?.verdict === 'failure' ? probe : undefined;
  }

  find(process: Process, kind: ProbeKind): ProbeWorker | undefined {
    return this.workers?.find((probe) => probe.target === process && probe.kind === kind);
  }

  allSucceed(process: Process): boolean {
    return this.workers?.every((probe) => probe.target !== process || probe.isSucceeding) ?? true;
  }

  /** A periodic sync makes an extra readiness probe. That matters only if the probe's period is long. */
  benefitFromResync(): boolean {
    return this.kubelet.release.has('manualReadinessProbe') && (this.workers ?? NONE).some(awaitsSlowProbe);
  }

  ask(probe: ProbeWorker, process: Process, answered: (answer: Answer) => void): void {
    const command = probe.spec.exec && commandOf(probe.spec, process.spec);
    const port = unknownPort(process.spec, probe.spec);
    const error = command && execError(this.owner.sandbox.runtime, process, command);
    if (error && process.files?.lostPrograms.length) this.kubelet.context.journal.notice(LOST_PROGRAM);
    if (port || error) {
      const message = port
        ? `strconv.Atoi: parsing "${port}": invalid syntax`
        : `rpc error: code = Unknown desc = ${error}`;
      return answered({ result: 'error', message, until: Infinity, isMistake: true });
    }
    const { release } = this.kubelet;
    if (
      command &&
      this.owner.isTerminating &&
      release.has('deletionCancelsExecProbes') &&
      !release.has('execProbesSurviveDeletion')
    )
      return answered({
        result: 'error',
        message: 'rpc error: code = Canceled desc = context canceled',
        until: Infinity,
      });
    if (!command && !probe.answer) noticeEasyAnswers(this.kubelet, this.owner, process, probe.spec);
    // If the container's own command could not be run, the files that the probe would read are not known.
    const { spec, launch, exit, hung } = process;
    const isOpaque = spec.command && !launch.command && !process.files?.lostPrograms.length;
    const isKnown = !exit && !hung && !launch.past && !isOpaque;
    const isRun = command && isKnown && !this.owner.sandbox.runtime.registry.entryOf(spec.image).opaque;
    if (isRun && canFollow(this.kubelet, process, command, 'The probe acts like an HTTP probe.'))
      return this.kubelet.scope.spawn(this.exec(probe.spec, process, command, answered));
    const isUnready = probe.kind === 'readiness' && this.owner.sandbox.quirks?.get(spec.name)?.isUnready;
    const health = isUnready ? { healthy: false, until: Infinity } : process.health();
    const reply = health.healthy && !command ? process.application?.probe(probe.spec) : undefined;
    const healthy = health.healthy && (!reply || reply.status === 200);
    const until = Math.min(health.until, reply?.until ?? Infinity);
    const failure = (): string => {
      if (reply?.status) return `HTTP probe failed with statuscode: ${reply.status}`;
      return command
        ? 'command terminated with exit code 1'
        : dial(this.kubelet, this.owner, process, probe.spec, reply?.fault);
    };
    // Whatever has woken the probe, its answer follows from the state of the process.
    this.kubelet.scope.clock.because(Math.max(this.cause, process.healthCause), () =>
      answered(healthy ? { result: 'success', message: '', until } : { result: 'failure', message: failure(), until }),
    );
  }

  complain({ kind }: ProbeWorker, process: Process, { result, message }: Answer, times: number): void {
    const errored = `errored${this.kubelet.release.has('probeErrorSaysUnknown') ? ' and resulted in unknown state' : ''}`;
    const text = `${TITLES[kind]} probe ${result === 'error' ? errored : 'failed'}: ${message}`;
    this.kubelet.events.warning(containerReference(this.owner.pod, process.spec), 'Unhealthy', text, times);
  }

  silentUntil(): number {
    return this.kubelet.events.silentUntil(referenceTo(this.owner.pod), 'Warning');
  }

  changed(probe: ProbeWorker, isVerdict: boolean): void {
    this.owner.probeChanged(probe, isVerdict);
  }

  private passes(process: Process, kind: ProbeKind): boolean {
    return this.workers ? this.find(process, kind)?.verdict === 'success' : this.isKeptFromBefore(process, kind);
  }

  /** Whether a probe counts as passed because its process ran before the kubelet did. For a startup probe that is all it takes. */
  private isKeptFromBefore({ startedAt, launch }: Process, kind: ProbeKind): boolean {
    const { kubelet, owner } = this;
    if (launch.past && kubelet.isTakingOver) return kind === 'startup' ? launch.past.started : launch.past.ready;
    if (startedAt >= kubelet.startedAt - RESTART_GRACE || !kubelet.release.has('kubeletRestartKeepsStatus'))
      return false;
    return kind === 'startup' || conditionOf(owner.pod.status, 'Ready')?.status === 'True';
  }

  private create(container: Container, kind: ProbeKind, spec: Probe): ProbeWorker {
    const { release, scope, jitter, startedAt } = this.kubelet;
    const period = spec.periodSeconds * SECOND;
    const isSpread = !release.has('probesStartAtOnce') || scope.now - startedAt < period;
    const first = scope.now + (isSpread ? jitter.below(period) : 0);
    // A worker begins by storing its initial result, which ends what `overlooks` has reported.
    if (kind !== 'liveness' && this.statusOf(container.name)?.state.running)
      scope.at(Math.max(scope.now, first - FIRST_PROBE), () => this.workers !== NONE && this.owner.publish());
    return new ProbeWorker(scope, this, container.name, kind, spec, first);
  }

  private specOf(container: Container, kind: ProbeKind): Probe | undefined {
    if (kind !== 'startup') return kind === 'liveness' ? container.livenessProbe : container.readinessProbe;
    return container.startupProbe && this.kubelet.release.has('startupProbes') ? container.startupProbe : undefined;
  }

  private statusOf(container: string): ContainerStatus | undefined {
    const { containerStatuses, initContainerStatuses } = this.owner.status;
    const matches = ({ name }: ContainerStatus): boolean => name === container;
    return containerStatuses?.find(matches) ?? initContainerStatuses?.find(matches);
  }

  private *exec(spec: Probe, process: Process, command: string[], answered: (answer: Answer) => void): Task {
    const { sandbox } = this.owner;
    const { release, scope } = this.kubelet;
    const { changes } = sandbox;
    const timeout = spec.timeoutSeconds * SECOND;
    const { code, output, hasReadClock } = yield* capture(process, command, timeout);
    const until = sandbox.changes === changes && !hasReadClock ? Infinity : scope.now;
    if (code !== undefined) return answered({ result: code === 0 ? 'success' : 'failure', message: output, until });
    const limit = `${spec.timeoutSeconds}s`;
    const failure = `command timed out: "${command.join(' ')}" timed out after ${limit}`;
    if (release.has('execProbeTimeout')) return answered({ result: 'failure', message: failure, until });
    const message = `rpc error: code = DeadlineExceeded desc = failed to exec in container: timeout ${limit} exceeded: context deadline exceeded`;
    answered({ result: 'error', message, until });
  }
}

/** A probe's command takes `$(NAME)` from the spec alone, so a variable with `valueFrom` is empty there. */
function commandOf({ exec }: Probe, { env = [] }: Container): string[] | undefined {
  if (!exec?.command?.some((word) => word.includes('$'))) return exec?.command;
  const variables = new Map(env.map(({ name, value = '' }) => [name, value]));
  return exec.command.map((word) => expand(word, variables));
}
