import type { Scope } from '../kernel/scope.ts';
import { Objects } from './collection.ts';
import type { Context } from './context.ts';
import { isKind, type Key, keyOf } from './meta.ts';
import type { ApiObject, ObjectOf } from './types/index.ts';

export interface Change<T extends ApiObject = ApiObject> {
  type: 'ADDED' | 'MODIFIED' | 'DELETED';
  key: Key;
  object: T;
  /** The version before this change. */
  previous?: T;
}

/** Who makes a write, and why. Both go into the journal. */
export interface Author {
  actor: string;
  reason: string;
}

type Watcher = (change: Change) => void;

/** What etcd and the watch cache are to a real API server: it keeps objects, and checks nothing. */
export class Store extends Objects {
  private version = 0;
  /** By kind, by `Pod@node` for a kubelet's watch, and by `*` for every kind. */
  private readonly watchers = new Map<string, Set<Watcher>>();

  constructor(private readonly context: Context) {
    super();
  }

  /** Stores the next version of an object, or its last. The journal entry becomes the cause of what watchers do. */
  commit<T extends ApiObject>(type: Change['type'], next: T, author: Author): T {
    const object = { ...next, metadata: { ...next.metadata, resourceVersion: String(++this.version) } };
    const key = keyOf(object);
    const previous = this.of(object.kind).set(key, type === 'DELETED' ? undefined : object);
    const change = { type, key, object, previous };
    this.context.journal.causing({ type, key, object, previous, actor: author.actor, reason: author.reason }, () => {
      this.notify(object.kind, change);
      this.notify('*', change);
      if (isKind(object, 'Pod') && object.spec.nodeName) this.notify(`Pod@${object.spec.nodeName}`, change);
    });
    return object;
  }

  /** Calls `listener` during each write to a kind, until the scope closes. `node` keeps to the pods bound to it. */
  watch<Kind extends string>(
    scope: Scope,
    kind: Kind,
    listener: (change: Change<ObjectOf<Kind>>) => void,
    node?: string,
  ): void;
  watch(scope: Scope, kind: string, listener: Watcher, node?: string): void {
    const topic = node === undefined ? kind : `${kind}@${node}`;
    const watchers = this.watchers.get(topic) ?? new Set();
    this.watchers.set(topic, watchers.add(listener));
    scope.onClose(() => watchers.delete(listener));
  }

  private notify(topic: string, change: Change): void {
    const watchers = this.watchers.get(topic);
    if (watchers) for (const watcher of watchers) watcher(change);
  }
}
