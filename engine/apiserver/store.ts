import type { Scope } from '../kernel/scope.ts';
import { asVersion, type Author, type Builder, built, type Change, DeferredChange } from '../model/change.ts';
import { Objects } from '../model/collection.ts';
import { type GroupKind, groupKindOf } from '../model/group-kind.ts';
import { type Key, keyOf } from '../model/meta.ts';
import type { ApiObject, ObjectOf } from '../model/types/index.ts';
import type { Context } from './context.ts';
import { Watchers, type WatchOptions } from './watchers.ts';

/** What etcd and the watch cache are to a real API server: it keeps objects, and checks nothing. */
export class Store extends Objects {
  /** The `resourceVersion` of the latest write. */
  version = 0;
  private readonly watchers: Watchers;

  constructor(private readonly context: Context) {
    super();
    this.watchers = new Watchers(context);
  }

  /** Stores the next version of an object, or its last. */
  commit<T extends ApiObject>(type: Change['type'], next: T, { actor, reason }: Author, key = keyOf(next)): T {
    const object = asVersion(type, next, ++this.version);
    const kind = groupKindOf(object);
    const stored = this.of(kind).set(key, type === 'DELETED' ? undefined : object);
    const previous = stored && built(stored);
    const entry = { type, kind, key, object, previous, actor, reason, id: 0, time: 0, cause: 0 };
    this.watchers.tell(this.context.journal.append(entry));
    return object;
  }

  /** Like `commit`, for an object that `builder` makes of `source` if it is ever read. */
  defer<Source>(
    type: DeferredChange['type'],
    kind: GroupKind,
    key: Key,
    { actor, reason }: Author,
    source: Source,
    builder: Builder<Source>,
  ): DeferredChange {
    const change = new DeferredChange(type, kind, key, actor, reason, ++this.version, source, builder);
    this.of(kind).set(key, type === 'DELETED' ? undefined : change);
    this.watchers.tell(this.context.journal.append(change));
    return change;
  }

  /** Calls `listener` for each write to a kind, or with `*` to any, until the scope closes. */
  watch<Kind extends string>(
    scope: Scope,
    kind: Kind,
    listener: (change: Change<ObjectOf<Kind>>) => void,
    options?: WatchOptions,
  ): void;
  watch(scope: Scope, kind: string, listener: (change: Change) => void, options: WatchOptions = {}): void {
    this.watchers.add(scope, kind, listener, options);
  }
}
