import type { Scope } from '../kernel/scope.ts';
import type { Change as Write } from '../model/change.ts';
import { Collection } from '../model/collection.ts';
import { type Key, keyOf } from '../model/meta.ts';
import type { ApiObject } from '../model/types/index.ts';
import type { Connection } from './connection.ts';

/** An add has no `old`, and a delete no `object`. On a delete, `last` is the object's final version. */
export interface Change<T = ApiObject> {
  key: Key;
  old: T | undefined;
  object: T | undefined;
  last: T;
}

export type Handler<T = ApiObject> = (change: Change<T>) => void;

/**
 * Keeps an informer in step with its source. One that `lags` has a copy that is a few milliseconds behind. Any
 * other shares the source's objects, which costs no memory and no timers, until a fault makes it fall behind.
 */
export class Reflector<T extends ApiObject = ApiObject> extends Collection<T> {
  /** Replaced rather than changed, as a change may be going through it. */
  private handlers: Handler<T>[] = [];
  /** Oldest first. Those from `delivered` on are still on their way. */
  private received: Change<T>[] = [];
  private delivered = 0;
  private deliveredAt = 0;
  private delay = 0;
  /** Changes are lost until the next `relist`. */
  private isBroken = false;
  private isShared = false;
  /** The `resourceVersion` of the latest `relist`, which has overtaken the writes that were on their way. */
  private listedAt = 0;

  constructor(
    private readonly connection: Connection,
    private readonly source: Collection<T>,
    private readonly lags = false,
    private readonly list = () => source.all(),
  ) {
    super();
    if (lags) this.copy();
    else this.shareOrCopy();
  }

  /** Tells of each change. What is in the cache already is handed over as adds, once the running code has returned. */
  on(handler: Handler<T>): void {
    const existing = this.all();
    this.watch(handler);
    this.connection.scope.after(0, () => {
      for (const object of existing) handler(added(object));
    });
  }

  /** Tells only of the changes to come. `scope` is for a handler that may end before the informer does. */
  watch(handler: Handler<T>, scope?: Scope): void {
    this.handlers = [...this.handlers, handler];
    scope?.onClose(() => (this.handlers = this.handlers.filter((other) => other !== handler)));
  }

  receiveWrite({ type, key, object, previous }: Write<T>): void {
    if (this.listedAt > 0 && Number(object.metadata.resourceVersion) <= this.listedAt) return;
    this.receive({ key, old: previous, object: type === 'DELETED' ? undefined : object, last: object });
  }

  receive(change: Change<T>): void {
    if (this.isShared) return this.notify(change);
    const { scope, network } = this.connection;
    if (this.lags && network?.connected === false) this.isBroken = true;
    if (this.isBroken) return;
    if (this.delay === 0) return this.apply(change);
    this.deliveredAt = Math.max(this.deliveredAt, scope.now + this.delay);
    this.received.push(change);
    scope.at(this.deliveredAt, () => this.deliver(change));
  }

  /** Makes changes arrive this much later. With 0, those that are on their way arrive at once. */
  setDelay(delay: number): void {
    if (delay === this.delay) return;
    this.delay = delay;
    if (delay === 0) {
      for (const change of this.received.slice(this.delivered)) this.deliver(change);
      this.deliveredAt = 0;
    }
    this.shareOrCopy();
  }

  breakWatch(): void {
    this.isBroken = true;
    this.shareOrCopy();
  }

  /** Catches up after the watch has broken: versions in between are never seen. */
  relist(): void {
    this.isBroken = false;
    this.listedAt = this.connection.server.store.version;
    if (this.delay > 0) this.received.length = this.delivered;
    const listed = new Map(this.list().map((object) => [keyOf(object), object]));
    for (const old of this.all())
      if (listed.get(keyOf(old))?.metadata.uid !== old.metadata.uid)
        this.receive({ key: keyOf(old), old, object: undefined, last: old });
    for (const [key, object] of listed) {
      const old = this.get(key);
      if (object !== old)
        this.receive({ key, old: old?.metadata.uid === object.metadata.uid ? old : undefined, object, last: object });
    }
    this.shareOrCopy();
  }

  private deliver(change: Change<T>): void {
    // It may have been delivered early, or dropped.
    if (this.received[this.delivered] !== change) return;
    if (++this.delivered * 2 >= this.received.length) {
      this.received = this.received.slice(this.delivered);
      this.delivered = 0;
    }
    this.apply(change);
  }

  private apply(change: Change<T>): void {
    this.set(change.key, change.object);
    this.notify(change);
  }

  private notify(change: Change<T>): void {
    const { handlers } = this;
    for (let i = 0; i < handlers.length; i++) handlers[i]?.(change);
  }

  private shareOrCopy(): void {
    const isInStep = !this.lags && !this.isBroken && this.delay === 0;
    if (isInStep === this.isShared) return;
    this.isShared = isInStep;
    this.share(isInStep ? this.source : new Collection());
    if (!isInStep) this.copy();
  }

  private copy(): void {
    for (const object of this.list()) this.set(keyOf(object), object);
  }
}

export const added = <T extends ApiObject>(object: T): Change<T> => ({
  key: keyOf(object),
  old: undefined,
  object,
  last: object,
});
