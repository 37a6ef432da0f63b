import type { ProcessChange } from '../../journal/entries.ts';
import { targetOf } from '../../model/meta.ts';
import { podResources } from '../../model/pods.ts';
import type { Container, Pod } from '../../model/types/index.ts';
import { MEBIBYTE } from '../../model/usage.ts';
import type { ProcessBehaviour } from '../images.ts';
import type { ContainerFiles, Directory } from './files.ts';
import { type Launch, Process } from './process.ts';
import type { Runtime } from './runtime.ts';

/** Who is told what happens in a sandbox. */
export interface Observer {
  /** A process has started or ended. */
  lifecycleChanged(): void;
  /** A probe might now get another answer. */
  healthChanged(): void;
}

/** What one pod has on a machine: its address, its volumes and the runs of its containers. */
export class Sandbox {
  /** How often it has been set up. It is set up again after a reboot. */
  attempt = 0;
  ready = false;
  address: string | undefined;
  observer: Observer | undefined;
  /** Counts the changes to the pod's files and processes. */
  changes = 0;
  /** The latest run of each container. */
  processes: readonly Process[] = [];
  /** By container: how those of a dump differ from the others of their image. */
  quirks: Map<string, Partial<ProcessBehaviour> & { isUnready: boolean }> | undefined;
  private diedInPowerLoss: Process[] | undefined;
  private directories: Map<string, Directory> | undefined;

  constructor(
    readonly runtime: Runtime,
    /** As it was last seen by a kubelet. */
    public pod: Pod,
  ) {}

  setUp(address?: string): void {
    const { addresses } = this.runtime;
    this.attempt++;
    this.ready = true;
    this.address = this.pod.spec.hostNetwork ? addresses.host : (address ?? addresses.take());
    this.runtime.wiring.sandboxChanged?.(this);
  }

  tearDown(): void {
    if (this.ready && this.address) this.runtime.addresses.release(this.address);
    this.ready = false;
    this.runtime.wiring.sandboxChanged?.(this);
    this.runtime.usage?.changed(this);
  }

  losePower(): void {
    this.tearDown();
    this.diedInPowerLoss = this.running();
    const { clock } = this.runtime.scope;
    for (const process of this.diedInPowerLoss)
      clock.because(clock.cause, () => process.end(255, 'Unknown', 'It died with the machine.'));
  }

  /** The runtime cannot tell when a process died, and dates its end to when it finds it gone. */
  regainPower(): void {
    for (const { exit } of this.diedInPowerLoss ?? []) if (exit) exit.time = this.runtime.scope.now;
    this.diedInPowerLoss = undefined;
  }

  latest(container: string): Process | undefined {
    const { processes } = this;
    for (let i = 0; i < processes.length; i++) if (processes[i]?.spec.name === container) return processes[i];
    return undefined;
  }

  /** The container's latest run, unless that was before a reboot or a reset. */
  current(container: string): Process | undefined {
    const process = this.latest(container);
    return process?.launch.sandboxAttempt === this.attempt && !process.isReset ? process : undefined;
  }

  running(): Process[] {
    return this.processes.filter(({ exit }) => !exit);
  }

  start(spec: Container, launch: Launch): Process {
    const previous = this.latest(spec.name);
    const process = new Process(this, spec, launch, previous);
    const place = previous ? this.processes.indexOf(previous) : this.processes.length;
    this.processes = this.processes.toSpliced(place, 1, process);
    return process;
  }

  /** By name. */
  get volumes(): Map<string, Directory> {
    return (this.directories ??= new Map());
  }

  filesChanged({ bytes }: ContainerFiles): void {
    const { spec } = this.pod;
    const isLimited =
      spec.volumes?.some(({ emptyDir }) => emptyDir?.sizeLimit) ||
      podResources(spec, 'limits').has('ephemeral-storage');
    if (isLimited || bytes >= MEBIBYTE) this.runtime.startMeasuring();
    this.runtime.usage?.changed(this);
    this.changed();
    // A server may now give another answer.
    if (this.processes.some(({ application }) => application)) this.runtime.wiring.sandboxChanged?.(this);
  }

  changed(): void {
    this.changes++;
    this.observer?.healthChanged();
  }

  /** Writes a process's change to the journal. Gives the entry's id, which becomes the cause of what follows. */
  report(
    container: string,
    change: ProcessChange['change'],
    reason: string,
    { exitCode, killAt }: Partial<ProcessChange> = {},
  ): number {
    const { context, node } = this.runtime;
    const { pod } = this;
    context.scope.clock.cause = context.journal.append({
      type: 'process',
      actor: node,
      reason,
      node,
      pod: targetOf(pod),
      podUid: pod.metadata.uid,
      container,
      change,
      exitCode,
      killAt,
      id: 0,
      time: 0,
      cause: 0,
    }).id;
    if (change === 'started' || change === 'exited') {
      this.observer?.lifecycleChanged();
      this.runtime.usage?.changed(this);
    }
    this.changed();
    this.runtime.wiring.sandboxChanged?.(this);
    return context.scope.clock.cause;
  }
}
