import type { Stream } from '../kernel/random.ts';
import type { Scope } from '../kernel/scope.ts';
import type { Change } from '../model/change.ts';
import { isKind } from '../model/meta.ts';
import type { Context } from './context.ts';

export interface WatchOptions {
  /** Keeps to that Node, or to the pods that are bound to it. */
  node?: string;
  /** The listener is called a few milliseconds after each write, rather than during it. */
  lags?: boolean;
}

interface Watcher {
  scope: Scope;
  listener: (change: Change) => void;
  lags: boolean;
}

/** Tells each write to those who watch it. All that lag hear of it from one timer. */
export class Watchers {
  /** By kind, and by `*` for every kind. A list is replaced rather than changed, as a write may be going through it. */
  private readonly byKind = new Map<string, Watcher[]>();
  /** A kubelet's, by its node: those of the pods that are bound to it, and those of the Node itself. */
  private readonly ofPods = new Map<string, Watcher[]>();
  private readonly ofNodes = new Map<string, Watcher[]>();
  /** By kind. A write never overtakes an earlier one of its kind. */
  private readonly lags = new Map<string, { random: Stream; lastDue: number }>();

  constructor(private readonly context: Context) {}

  add(scope: Scope, kind: string, listener: Watcher['listener'], { node, lags = false }: WatchOptions): void {
    const topics = node === undefined ? this.byKind : kind === 'Pod' ? this.ofPods : this.ofNodes;
    const topic = node ?? kind;
    const watcher = { scope, listener, lags };
    const others = (): Watcher[] => topics.get(topic)?.filter((other) => other !== watcher) ?? [];
    topics.set(topic, [...others(), watcher]);
    scope.onClose(() => topics.set(topic, others()));
  }

  /** The journal entry becomes the cause of what watchers do. */
  tell(change: Change & { id: number }): void {
    const { scope } = this.context;
    const { cause } = scope.clock;
    const ofKind = this.byKind.get(change.kind);
    const ofNode = this.kubeletsFor(change);
    this.notify(ofKind, change, false);
    this.notify(this.byKind.get('*'), change, false);
    this.notify(ofNode, change, false);
    if (ofKind?.some(isLagging) || ofNode?.some(isLagging))
      scope.at(this.nextDue(change.kind), () => {
        this.notify(ofKind, change, true);
        this.notify(ofNode, change, true);
      });
    scope.clock.cause = cause;
  }

  private kubeletsFor(change: Change): Watcher[] | undefined {
    if (change.kind === 'Node') return this.ofNodes.get(change.key);
    const node = change.kind === 'Pod' && isKind(change.object, 'Pod') && change.object.spec.nodeName;
    return node ? this.ofPods.get(node) : undefined;
  }

  private nextDue(kind: string): number {
    const { scope, random, latencies } = this.context;
    let lag = this.lags.get(kind);
    if (!lag) this.lags.set(kind, (lag = { random: random.stream('watch', kind), lastDue: 0 }));
    return (lag.lastDue = Math.max(lag.lastDue, scope.now + lag.random.within(latencies.watch)));
  }

  private notify(watchers: Watcher[] | undefined, change: Change & { id: number }, lags: boolean): void {
    if (!watchers) return;
    for (let i = 0; i < watchers.length; i++) {
      const watcher = watchers[i];
      if (watcher?.lags !== lags || !watcher.scope.alive) continue;
      this.context.scope.clock.cause = change.id;
      watcher.listener(change);
    }
  }
}

const isLagging = ({ lags }: Watcher): boolean => lags;
