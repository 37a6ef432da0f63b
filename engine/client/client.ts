import { ApiError } from '../model/errors.ts';
import { groupKindOf } from '../model/group-kind.ts';
import { type Key, keyOf, toKey } from '../model/meta.ts';
import type { UpdateOptions } from '../apiserver/server.ts';
import type { DeleteOptions } from '../model/request.ts';
import type { ApiObject, Draft, LabelSelector, ObjectOf, Pod } from '../model/types/index.ts';
import type { Stream } from '../kernel/random.ts';
import { SECOND, type Task } from '../kernel/task.ts';
import type { Connection, Context } from './connection.ts';
import { TokenBucket } from './rate-limit.ts';

export interface Limits {
  qps: number;
  burst: number;
}

/** The limits that a component's flags set. */
export const limitsOf = (flags: Record<`kube-api-${keyof Limits}`, number>): Limits => ({
  qps: flags['kube-api-qps'],
  burst: flags['kube-api-burst'],
});

type Options = Pick<UpdateOptions, 'dryRun' | 'subresource' | 'isUntrusted'>;

/**
 * A component's way to the API. A call waits for the rate limit, takes a few milliseconds, and throws an `ApiError`
 * when it is refused. A write's `reason` is one short sentence for the journal: what the actor saw, with its numbers.
 */
export class Client {
  /** One per API group, as a clientset has. Most clients need only the core group's. */
  private readonly coreBucket: TokenBucket;
  private buckets: Map<string, TokenBucket> | undefined;
  private readonly latency: Stream;

  constructor(
    private readonly connection: Connection,
    readonly actor: string,
    private readonly limits = limitsOf(connection.flags.controllerManager),
  ) {
    this.latency = connection.random.stream('latency', actor);
    this.coreBucket = this.newBucket();
  }

  get context(): Context {
    return this.connection;
  }

  get<Kind extends string>(kind: Kind, key: Key): Task<ObjectOf<Kind>> {
    return this.call('get', kind, key, '', () => this.connection.server.get(kind, key));
  }

  /** In order of creation. Without a namespace, from all of them. */
  list<Kind extends string>(kind: Kind, namespace?: string, selector: LabelSelector = {}): Task<ObjectOf<Kind>[]> {
    return this.call('list', kind, '', '', () => this.connection.server.store.of(kind).matching(namespace, selector));
  }

  create<T extends ApiObject>(draft: Draft<T>, reason: string, options?: Options): Task<T> {
    const { namespace, name, generateName = '' } = draft.metadata;
    return this.call('create', groupKindOf(draft), toKey(namespace, name ?? generateName), reason, () =>
      this.connection.server.create(draft, this.signed(reason, options)),
    );
  }

  /** Conflicts if the object has changed since this version was read. */
  update<T extends ApiObject>(object: T, reason: string, options?: Options): Task<T> {
    return this.call('update', groupKindOf(object), keyOf(object), reason, () =>
      this.connection.server.update(object, this.signed(reason, options)),
    );
  }

  updateStatus<T extends ApiObject>(object: T, reason: string): Task<T> {
    return this.update(object, reason, { subresource: 'status' });
  }

  /** The server applies `change` to its current version. */
  patch<Kind extends string>(
    kind: Kind,
    key: Key,
    change: (current: ObjectOf<Kind>) => ObjectOf<Kind>,
    reason: string,
    options?: Options,
  ): Task<ObjectOf<Kind>> {
    return this.call('patch', kind, key, reason, () =>
      this.connection.server.patch(kind, key, change, this.signed(reason, options)),
    );
  }

  patchStatus<Kind extends string>(
    kind: Kind,
    key: Key,
    change: (current: ObjectOf<Kind>) => ObjectOf<Kind>,
    reason: string,
  ): Task<ObjectOf<Kind>> {
    return this.patch(kind, key, change, reason, { subresource: 'status' });
  }

  delete(kind: string, key: Key, reason: string, options?: DeleteOptions): Task<ApiObject> {
    return this.call('delete', kind, key, reason, () =>
      this.connection.server.delete(kind, key, { actor: this.actor, reason, ...options }),
    );
  }

  bind(pod: Pod, node: string, reason: string): Task<Pod> {
    return this.call('bind', 'Pod', keyOf(pod), reason, () =>
      this.connection.server.bind(pod, node, { actor: this.actor, reason }),
    );
  }

  evict(key: Key, reason: string, options?: DeleteOptions): Task<ApiObject> {
    return this.call('evict', 'Pod', key, reason, () =>
      this.connection.server.evict(key, { actor: this.actor, reason, ...options }),
    );
  }

  private signed(reason: string, options: Options | undefined): UpdateOptions {
    const { dryRun, subresource, isUntrusted } = options ?? {};
    return { actor: this.actor, reason, dryRun, subresource, isUntrusted };
  }

  private *call<Result>(verb: string, kind: string, key: Key, reason: string, perform: () => Result): Task<Result> {
    const { scope, journal, network, latencies } = this.connection;
    yield this.bucket(kind).reserve(scope.now) + this.latency.within(latencies.request);
    try {
      if (network?.connected === false) {
        yield latencies.dialTimeout;
        throw new ApiError('Unreachable', 'dial tcp: connect: no route to host');
      }
      const result = perform();
      yield this.latency.within(latencies.reply);
      return result;
    } catch (error) {
      if (error instanceof ApiError && reason) {
        journal.record({
          type: 'failure',
          actor: this.actor,
          reason,
          verb,
          target: { kind, key },
          error: error.reason,
          message: error.message,
        });
      }
      throw error;
    }
  }

  private bucket(kind: string): TokenBucket {
    const group = this.connection.server.discovery.byKind(kind)?.group;
    if (!group) return this.coreBucket;
    const bucket = this.buckets?.get(group) ?? this.newBucket();
    (this.buckets ??= new Map()).set(group, bucket);
    return bucket;
  }

  private newBucket(): TokenBucket {
    return new TokenBucket(SECOND / this.limits.qps, this.limits.burst);
  }
}
