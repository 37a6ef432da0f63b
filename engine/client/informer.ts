import { Collection, type Lister, type Listers } from '../model/collection.ts';
import { type Key, keyOf } from '../model/meta.ts';
import type { ApiObject, ObjectOf } from '../model/types/index.ts';
import type { Stream } from '../kernel/random.ts';
import type { Connection } from './connection.ts';

/** An add has no `old`, and a delete no `object`. On a delete, `last` is the object's final version. */
export interface Change<T = ApiObject> {
  key: Key;
  old: T | undefined;
  object: T | undefined;
  last: T;
}

export type Handler<T = ApiObject> = (change: Change<T>) => void;

/** A component's cache of one kind, which tells handlers of each change. */
export type Informer<Kind extends string> = Lister<ObjectOf<Kind>> &
  Pick<Reflector<ObjectOf<Kind>>, 'on' | 'watch' | 'relist'>;

/** One informer for each kind, made on first use. */
export class Informers implements Listers {
  private readonly informers = new Map<string, Reflector>();

  constructor(private readonly make: (kind: string) => Reflector) {}

  of<Kind extends string>(kind: Kind): Informer<Kind>;
  of(kind: string): unknown {
    return this.informers.get(kind) ?? this.informers.set(kind, this.make(kind)).get(kind);
  }
}

/**
 * Keeps an informer in step with its source. One with a `lag` has a copy that is a few milliseconds behind. One
 * without shares the source's objects, so it costs no memory and no timers.
 */
export class Reflector<T extends ApiObject = ApiObject> extends Collection<T> {
  private readonly handlers: Handler<T>[] = [];
  private deliveredAt = 0;
  private isBroken = false;

  constructor(
    private readonly connection: Connection,
    source: Collection<T>,
    private readonly lag?: Stream,
    private readonly list = () => source.all(),
  ) {
    super();
    if (!lag) this.share(source);
    else if (connection.network?.connected === false) this.isBroken = true;
    else for (const object of list()) this.set(keyOf(object), object);
  }

  /** Tells of each change. What is in the cache already is handed over as adds, once the running code has returned. */
  on(handler: Handler<T>): void {
    const existing = this.all();
    this.watch(handler);
    this.connection.scope.after(0, () => {
      for (const object of existing) handler(added(object));
    });
  }

  /** Tells only of the changes to come. */
  watch(handler: Handler<T>): void {
    this.handlers.push(handler);
  }

  /** Catches up after the watch has broken: versions in between are never seen. */
  relist(): void {
    this.isBroken = false;
    const listed = new Map(this.list().map((object) => [keyOf(object), object]));
    for (const old of this.all())
      if (listed.get(keyOf(old))?.metadata.uid !== old.metadata.uid)
        this.receive({ key: keyOf(old), old, object: undefined, last: old });
    for (const [key, object] of listed) {
      const old = this.get(key);
      if (object !== old)
        this.receive({ key, old: old?.metadata.uid === object.metadata.uid ? old : undefined, object, last: object });
    }
  }

  receive(change: Change<T>): void {
    if (!this.lag) return this.notify(change);
    const { scope, network, latencies } = this.connection;
    this.isBroken ||= network?.connected === false;
    if (this.isBroken) return;
    this.deliveredAt = Math.max(this.deliveredAt, scope.now + this.lag.within(latencies.watch));
    scope.at(this.deliveredAt, () => {
      this.set(change.key, change.object);
      this.notify(change);
    });
  }

  private notify(change: Change<T>): void {
    for (const handler of this.handlers) handler(change);
  }
}

export const added = <T extends ApiObject>(object: T): Change<T> => ({
  key: keyOf(object),
  old: undefined,
  object,
  last: object,
});
