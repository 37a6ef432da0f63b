import { Heartbeats } from '../apiserver/heartbeats.ts';
import type { Scope } from '../kernel/scope.ts';

/** What a component knows of the nodes' Leases. */
export interface Leases {
  readonly seen: Pick<Heartbeats, 'isBeating' | 'lastRenewal' | 'stoppedBy'>;
}

/** A watch of the Leases. It shares the server's heartbeats until a fault delays it, and then has a copy. */
export class LeaseWatch implements Leases {
  seen: Heartbeats;
  private delay = 0;
  /** Holds the timers of the changes that are on their way. */
  private late: Scope | undefined;

  /** `handler` is told when a node's renewals are seen to start or stop. */
  constructor(
    private readonly scope: Scope,
    private readonly source: Heartbeats,
    private readonly handler: (node: string) => void,
  ) {
    this.seen = source;
    source.watch(scope, (node) => {
      const { period = 0, until } = source.beats.get(node) ?? {};
      if (!this.late) handler(node);
      else
        this.late.after(this.delay, () => (until === Infinity ? this.seen.start(node, period) : this.seen.stop(node)));
    });
  }

  setDelay(delay: number): void {
    if (delay === this.delay) return;
    this.delay = delay;
    this.late?.close();
    this.late = delay > 0 ? this.scope.child() : undefined;
    this.seen = this.late ? this.lateCopy(this.late) : this.source;
    for (const node of this.source.beats.keys()) this.handler(node);
  }

  /** Every node seems silent until its next renewal has arrived. */
  private lateCopy(late: Scope): Heartbeats {
    const copy = new Heartbeats(late);
    for (const [node, beat] of this.seen.beats) {
      copy.beats.set(node, { ...beat });
      copy.stop(node);
    }
    copy.watch(late, this.handler);
    for (const [node, beat] of this.source.beats) {
      const next = (this.source.lastRenewal(node) ?? 0) + beat.period;
      late.at(next + this.delay, () => beat.until >= next && copy.start(node, beat.period));
    }
    return copy;
  }
}
