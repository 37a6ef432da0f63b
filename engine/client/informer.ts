import { byNode, Collection } from '../model/collection.ts';
import { type Key, keyOf } from '../model/meta.ts';
import type { ApiObject, ObjectOf } from '../model/types/index.ts';
import type { Stream } from '../kernel/random.ts';
import type { Connection } from './connection.ts';

/** An add has no `old`, and a delete no `object`. On a delete, `last` is the object's final version. */
export interface Change<T> {
  key: Key;
  old: T | undefined;
  object: T | undefined;
  last: T;
}

type Handler<T> = (change: Change<T>) => void;

/** A cache of one kind that follows the store a few milliseconds behind. Never `set` anything in it. */
export class Informer<Kind extends string> extends Collection<ObjectOf<Kind>> {
  private readonly handlers: Handler<ObjectOf<Kind>>[] = [];
  private readonly lag: Stream;
  private deliveredAt = 0;
  private broken = false;

  /** `node` keeps a Pod informer to the pods bound to that node. */
  constructor(
    private readonly connection: Connection,
    private readonly kind: Kind,
    owner: string,
    private readonly node?: string,
  ) {
    super();
    this.lag = connection.random.stream('watch', `${owner}/${kind}`);
    connection.server.store.watch(
      connection.scope,
      kind,
      ({ type, key, object }) => this.receive(key, object, type === 'DELETED'),
      node,
    );
    if (connection.network?.connected === false) this.broken = true;
    else for (const object of this.listed()) this.set(keyOf(object), object);
  }

  /** What is in the cache already is handed over as adds, once the running code has returned. */
  on(handler: Handler<ObjectOf<Kind>>): void {
    const existing = this.all();
    this.handlers.push(handler);
    this.connection.scope.after(0, () => {
      for (const object of existing) handler({ key: keyOf(object), old: undefined, object, last: object });
    });
  }

  /** Catches up after the network has failed: versions in between are never seen. */
  relist(): void {
    this.broken = false;
    const listed = new Map(this.listed().map((object) => [keyOf(object), object]));
    for (const old of this.all())
      if (listed.get(keyOf(old))?.metadata.uid !== old.metadata.uid) this.receive(keyOf(old), old, true);
    for (const [key, object] of listed) if (object !== this.get(key)) this.receive(key, object, false);
  }

  private listed(): ObjectOf<Kind>[];
  private listed(): ApiObject[] {
    const { store } = this.connection.server;
    return this.node === undefined ? store.of(this.kind).all() : store.of('Pod').by(byNode, this.node);
  }

  private receive(key: Key, last: ObjectOf<Kind>, deleted: boolean): void {
    const { scope, network } = this.connection;
    this.broken ||= network?.connected === false;
    if (this.broken) return;
    this.deliveredAt = Math.max(this.deliveredAt, scope.now + this.lag.within(this.connection.latencies.watch));
    scope.at(this.deliveredAt, () => {
      const object = deleted ? undefined : last;
      const change = { key, old: this.set(key, object), object, last };
      for (const handler of this.handlers) handler(change);
    });
  }
}

/** The informers that the controllers of one process share. */
export class Informers {
  private readonly informers = new Map<string, unknown>();

  constructor(
    private readonly connection: Connection,
    private readonly owner: string,
  ) {}

  of<Kind extends string>(kind: Kind): Informer<Kind>;
  of(kind: string): unknown {
    if (!this.informers.has(kind)) this.informers.set(kind, new Informer(this.connection, kind, this.owner));
    return this.informers.get(kind);
  }
}

/** What each controller is started with. Its scope closes when the control plane stops. */
export interface Manager extends Connection {
  readonly informers: Informers;
}
