import { SECOND, Signal, type Task } from '../../../kernel/task.ts';
import { podResources } from '../../../model/pods.ts';
import type { Pod } from '../../../model/types/index.ts';
import type { KubeletContext, Pressure } from '../context.ts';

const POD_CLEANUP_TIMEOUT = 30 * SECOND;
const SYSTEM_CRITICAL_PRIORITY = 2_000_000_000;

/** The default hard thresholds. What is available is made up: the model has no usage, only the fault. */
const SHORTAGES = {
  memory: { resource: 'memory', numbers: 'Threshold quantity: 100Mi, available: 50Mi' },
  disk: { resource: 'ephemeral-storage', numbers: 'Threshold quantity: 10Gi, available: 5Gi' },
};

export const isCritical = ({ spec }: Pod): boolean => (spec.priority ?? 0) >= SYSTEM_CRITICAL_PRIORITY;

interface EvictablePod {
  readonly pod: Pod;
  readonly mustStop: boolean;
  readonly isReclaimed: boolean;
  evict(message: string): void;
}

interface NodeReporter {
  check(): void;
  event(type: 'warning', reason: string, message: string): void;
}

/** While the machine is short of memory or disk, evicts its pods one at a time. */
export class EvictionManager {
  /** The journal entry that last changed the pressure. */
  cause = 0;
  /** Until when each condition is reported. */
  private readonly conditions = new Map<Pressure, number>();
  private changed: Signal | undefined;

  constructor(
    private readonly kubelet: KubeletContext,
    private readonly pods: ReadonlyMap<string, EvictablePod>,
    private readonly node: NodeReporter,
  ) {}

  reports(kind: Pressure): boolean {
    return this.conditions.has(kind);
  }

  pressureChanged(): void {
    this.cause = this.kubelet.scope.clock.cause;
    this.check();
  }

  /** Call it when the pods have changed. */
  check(): void {
    const { host, release, scope, context } = this.kubelet;
    if (this.changed) return this.changed.notify();
    if (host.state.pressure.length === 0) return;
    if (!release.has('evictionManager'))
      return context.journal.notice('The kubelet of this release has no eviction manager: pressure has no effect.');
    scope.spawn(this.monitor((this.changed = new Signal())));
  }

  private *monitor(changed: Signal): Task {
    const { scope, host } = this.kubelet;
    for (;;) {
      yield this.kubelet.nextSlowTick() - scope.now;
      for (let victim = this.synchronize(); victim; victim = this.synchronize()) {
        const limit = scope.now + POD_CLEANUP_TIMEOUT;
        while (!victim.isReclaimed && scope.now < limit) yield SECOND;
      }
      if (this.conditions.size === 0 && host.state.pressure.length === 0) break;
      yield* changed.wait(Math.min(...this.conditions.values()) - scope.now - 1);
    }
    this.changed = undefined;
  }

  /** Gives the pod that it has evicted, if any. */
  private synchronize(): EvictablePod | undefined {
    const { flags, host, scope } = this.kubelet;
    const { pressure } = host.state;
    scope.clock.cause = this.cause;
    for (const [kind, until] of this.conditions) {
      if (until === Infinity) this.conditions.set(kind, scope.now + flags['eviction-pressure-transition-period']);
      else if (until <= scope.now) this.conditions.delete(kind);
    }
    for (const kind of pressure) this.conditions.set(kind, Infinity);
    this.node.check();
    if (pressure.length === 0) return undefined;

    const { resource, numbers } = SHORTAGES[pressure.includes('memory') ? 'memory' : 'disk'];
    this.node.event('warning', 'EvictionThresholdMet', `Attempting to reclaim ${resource}`);
    // Without usage figures, a pod counts as exceeding its request when it has none.
    const hasRequest = ({ pod }: EvictablePod): number => (podResources(pod.spec).get(resource) ? 1 : 0);
    const priority = ({ pod }: EvictablePod): number => pod.spec.priority ?? 0;
    const [victim] = [...this.pods.values()]
      .filter(({ mustStop, pod }) => !mustStop && !isCritical(pod))
      .toSorted((a, b) => hasRequest(a) - hasRequest(b) || priority(a) - priority(b));
    victim?.evict(`The node was low on resource: ${resource}. ${numbers}. `);
    return victim;
  }
}
