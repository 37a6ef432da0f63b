import type { Stream } from '../kernel/random.ts';
import { SECOND, type Task } from '../kernel/task.ts';
import type { Resource } from '../model/discovery.ts';
import { ApiError, Stall } from '../model/errors.ts';
import { type GroupKind, groupKindOf } from '../model/group-kind.ts';
import { type Key, keyOf, type Target, toKey } from '../model/meta.ts';
import {
  addressOf,
  type Answer,
  type Body,
  type DeleteOptions,
  type EventSketch,
  type Request,
  type RequestOptions,
} from '../model/request.ts';
import type { ApiObject, Draft, LabelSelector, ObjectOf } from '../model/types/index.ts';
import { type Connection, type Context, connectionRefused, noRoute } from './connection.ts';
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

export interface Options extends RequestOptions, Pick<Request, 'subresource'> {
  /** Leaves out the wait for the reply, or both of a call's waits. The rate limit still holds. */
  skips?: 'reply' | 'latency';
}

/** A request, but for what the client fills in. */
type Asked = Omit<Request, 'group' | 'resource' | 'apiVersion' | 'actor'>;

const NO_OPTIONS: Options = Object.freeze({});

/**
 * A component's way to the API. A call waits for the rate limit, takes a few milliseconds, and throws an `ApiError`
 * when it is refused. A write's `reason` is one short sentence for the journal: what the actor saw, with its numbers.
 */
export class Client {
  /** Told of each object that a write gives back. */
  onWrite: ((request: Request, object: ApiObject) => void) | undefined;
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

  /** For a caller that waits once for several calls in a row, and then skips their latency: until the last arrives. */
  latencyOf(calls: number): number {
    const { request, reply } = this.connection.latencies;
    let total = this.latency.within(request);
    for (let i = 1; i < calls; i++) total += this.latency.within(reply) + this.latency.within(request);
    return total;
  }

  /** Charges the rate limit for reads of the core group that the caller makes in an instant. Gives how long they would wait. */
  throttle(calls: number): number {
    let delay = 0;
    for (let i = 0; i < calls; i++) delay = this.coreBucket.reserve(this.connection.scope.now);
    return delay;
  }

  /** Any request, in the resource's first version. The other calls are typed short forms of this one. */
  request<const T extends Asked>(resource: Resource, asked: T): Task<Answer<T>>;
  request(resource: Resource, asked: Asked): Task<unknown> {
    return this.send(resource.groupKind, Object.assign(addressOf(resource), asked, { actor: this.actor }));
  }

  get<Kind extends string>(kind: Kind, key: Key, options?: Options): Task<ObjectOf<Kind>>;
  get(kind: GroupKind, key: Key, options?: Options): Task<unknown> {
    return this.call('get', kind, key, '', undefined, options);
  }

  /** In order of creation. Without a namespace, from all of them. */
  list<Kind extends string>(kind: Kind, namespace?: string, selector?: LabelSelector): Task<ObjectOf<Kind>[]>;
  list(kind: GroupKind, namespace?: string, labelSelector?: LabelSelector): Task<unknown> {
    return this.call('list', kind, '', '', undefined, { labelSelector, inCreationOrder: true }, namespace);
  }

  create<T extends ApiObject>(draft: Draft<T>, reason: string, options?: Options): Task<T>;
  create(draft: Draft, reason: string, options?: Options): Task<unknown> {
    const { namespace, name, generateName = '' } = draft.metadata;
    const key = toKey(namespace, name ?? generateName);
    return this.call('create', groupKindOf(draft), key, reason, { type: 'draft', value: draft }, options);
  }

  createEvent(sketch: EventSketch, options?: Options): Task<unknown> {
    const key = toKey(sketch.namespace, sketch.name);
    return this.call('create', 'Event', key, sketch.message, { type: 'event', value: sketch }, options);
  }

  /** Conflicts if the object has changed since this version was read. */
  update<T extends ApiObject>(object: T, reason: string, options?: Options): Task<T>;
  update(object: ApiObject, reason: string, options?: Options): Task<unknown> {
    return this.call('update', groupKindOf(object), keyOf(object), reason, { type: 'object', value: object }, options);
  }

  updateStatus<T extends ApiObject>(object: T, reason: string): Task<T> {
    return this.update(object, reason, { subresource: 'status' });
  }

  /** The server applies `change` to its current version, so it cannot conflict. */
  patch<Kind extends string>(
    kind: Kind,
    key: Key,
    change: (current: ObjectOf<Kind>) => ObjectOf<Kind>,
    reason: string,
    options?: Options,
  ): Task<ObjectOf<Kind>>;
  patch(
    kind: GroupKind,
    key: Key,
    change: (current: ApiObject) => ApiObject,
    reason: string,
    options?: Options,
  ): Task<unknown> {
    return this.call('patch', kind, key, reason, { type: 'edit', value: change }, options);
  }

  patchStatus<Kind extends string>(
    kind: Kind,
    key: Key,
    change: (current: ObjectOf<Kind>) => ObjectOf<Kind>,
    reason: string,
  ): Task<ObjectOf<Kind>> {
    return this.patch(kind, key, change, reason, { subresource: 'status' });
  }

  scale({ kind, key }: Target, replicas: number, reason: string, options?: Options): Task<unknown> {
    const body: Body = { type: 'merge', value: { spec: { replicas } } };
    return this.call('patch', kind, key, reason, body, { ...options, subresource: 'scale' });
  }

  delete(kind: GroupKind, key: Key, reason: string, options?: DeleteOptions): Task<ApiObject>;
  delete(kind: GroupKind, key: Key, reason: string, options?: DeleteOptions): Task<unknown> {
    return this.call('delete', kind, key, reason, undefined, options);
  }

  /** Nothing depends on when the reply comes, so it is not waited for. */
  bind(key: Key, uid: string, node: string, reason: string): Task<unknown> {
    const options: Options = { subresource: 'binding', uid, skips: 'reply' };
    return this.call('create', 'Pod', key, reason, { type: 'node', value: node }, options);
  }

  evict(key: Key, reason: string, options?: DeleteOptions): Task<unknown> {
    return this.call('create', 'Pod', key, reason, undefined, { ...options, subresource: 'eviction' });
  }

  /** Makes every typed request in one shape, which keeps the server's code fast. */
  private call(
    verb: Request['verb'],
    kind: GroupKind,
    key: Key,
    reason: string,
    body?: Body,
    options = NO_OPTIONS,
    namespace?: string,
  ): Task<unknown> {
    const { group, plural: resource } = this.connection.server.discovery.addressOf(kind);
    const { actor } = this;
    const { subresource } = options;
    return this.send(
      kind,
      { verb, group, resource, namespace, key, subresource, body, options, actor, reason },
      options.skips,
    );
  }

  private *send(kind: GroupKind, request: Request, skips?: Options['skips']): Task<unknown> {
    const { key, reason } = request;
    const { scope, journal, network, latencies } = this.connection;
    const throttled = this.bucket(request.group).reserve(scope.now);
    if (skips !== 'latency') yield throttled + this.latency.within(latencies.request);
    else if (throttled > 0) yield throttled;
    try {
      if (network?.connected === false) {
        yield latencies.dialTimeout;
        throw noRoute();
      }
      if (!this.connection.server.isUp) throw connectionRefused();
      this.connection.authorize?.(request);
      const result = this.connection.server.handle(request);
      if (!skips) yield this.latency.within(latencies.reply);
      if (this.onWrite && request.body && 'metadata' in result) this.onWrite(request, result);
      return result;
    } catch (error) {
      if (error instanceof Stall) {
        yield error.delay;
        return yield* this.send(kind, { ...request, options: { ...request.options, timedOut: error.timedOut } });
      }
      if (error instanceof ApiError && reason) {
        journal.record({
          type: 'failure',
          actor: this.actor,
          reason,
          verb: verbOf(request),
          target: { kind, key },
          error: error.reason,
          message: error.message,
        });
      }
      throw error;
    }
  }

  private bucket(group: string): TokenBucket {
    if (!group) return this.coreBucket;
    const bucket = this.buckets?.get(group) ?? this.newBucket();
    (this.buckets ??= new Map()).set(group, bucket);
    return bucket;
  }

  private newBucket(): TokenBucket {
    return new TokenBucket(SECOND / this.limits.qps, this.limits.burst);
  }
}

/** As the journal tells it. */
const verbOf = ({ verb, subresource }: Request): string =>
  subresource === 'binding' ? 'bind' : subresource === 'eviction' ? 'evict' : verb;
