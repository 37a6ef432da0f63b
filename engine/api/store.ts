import type { Scope } from '../kernel/scope.ts';
import { Objects } from './collection.ts';
import type { Context } from './context.ts';
import { isKind, type Key, keyOf, withMeta } from './meta.ts';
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
  /** By kind, and by `*` for every kind. */
  private readonly watchers = new Map<string, Set<Watcher>>();
  /** By node. */
  private readonly kubeletWatchers = new Map<string, Set<Watcher>>();

  constructor(private readonly context: Context) {
    super();
  }

  /**
   * Stores the next version of an object, or its last. The journal entry becomes the cause of what watchers do.
   * An object that is ADDED is taken over, with its metadata, rather than copied.
   */
  commit<T extends ApiObject>(type: Change['type'], next: T, author: Author): T {
    const object = type === 'ADDED' ? next : withMeta(next, {});
    object.metadata.resourceVersion = String(++this.version);
    const key = keyOf(object);
    const previous = this.of(object.kind).set(key, type === 'DELETED' ? undefined : object);
    const { clock } = this.context.scope;
    const { cause } = clock;
    const change = this.context.journal.recordChange(type, key, object, previous, author);
    clock.cause = change.id;
    notify(this.watchers.get(object.kind), change);
    notify(this.watchers.get('*'), change);
    if (isKind(object, 'Pod') && object.spec.nodeName) notify(this.kubeletWatchers.get(object.spec.nodeName), change);
    clock.cause = cause;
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
    const topics = node === undefined ? this.watchers : this.kubeletWatchers;
    const watchers = topics.get(node ?? kind) ?? new Set();
    topics.set(node ?? kind, watchers.add(listener));
    scope.onClose(() => watchers.delete(listener));
  }
}

function notify(watchers: Set<Watcher> | undefined, change: Change): void {
  if (watchers) for (const watcher of watchers) watcher(change);
}
