import type { Resource } from '../model/discovery.ts';
import { groupKindOf } from '../model/group-kind.ts';
import type { DeleteOptions } from '../model/request.ts';
import type { Table } from '../model/table.ts';
import { initialObjects } from './bootstrap.ts';
import { Catalog } from './catalog.ts';
import type { Context } from './context.ts';
import { checkNumbers, decode, type Decoded } from './decode.ts';
import { isGone, markedForDeletion } from './deletion.ts';
import { ApiError } from '../model/errors.ts';
import { EventExpiry } from './event-expiry.ts';
import { asDisruptionTarget, chargeBudget } from './eviction.ts';
import { parseFieldSelector } from './field-selector.ts';
import { Heartbeats } from './heartbeats.ts';
import { extended, isEqual } from '../util/json.ts';
import type { KubeletEndpoint } from '../model/kubelet-endpoint.ts';
import { isDeleting, type Key, keyOf, setCondition, splitKey, withParts } from '../model/meta.ts';
import { builtInKind } from './kinds/index.ts';
import { Metrics } from './metrics.ts';
import { type Admitted, Registry } from './registry.ts';
import { hasSchema } from '../model/schema/table.ts';
import { checkRequestSize, reserveStorage } from '../model/size.ts';
import type { Author, Change } from '../model/change.ts';
import { Store } from './store.ts';
import { timestamp } from '../model/time.ts';
import type { ApiObject, Draft, ObjectOf, Pod } from '../model/types/index.ts';
import { tableOf } from './table.ts';

interface WriteOptions extends Author {
  /** Checks everything and stores nothing. */
  dryRun?: boolean;
  /** A person made the object, so its size and its numbers are checked. Those of a controller need no check. */
  isUntrusted?: boolean;
}

export interface UpdateOptions extends WriteOptions {
  /**
   * `status` changes only the status and metadata, and a Namespace's `spec.finalizers`. Without it, everything else
   * changes.
   */
  subresource?: 'status';
}

const ACTOR = 'kube-apiserver';

/** The API's verbs. Each takes no time, and throws an `ApiError` when it refuses. Components call through a `Client`. */
export class ApiServer {
  readonly discovery: Catalog;
  readonly heartbeats: Heartbeats;
  readonly metrics: Metrics;
  /** By node name. A kubelet is listed while it runs and can be reached. */
  readonly kubelets = new Map<string, KubeletEndpoint>();
  private readonly registry: Registry;
  private readonly eventExpiry: EventExpiry;

  constructor(
    private readonly context: Context,
    readonly store = new Store(context),
  ) {
    this.discovery = new Catalog(context.release);
    this.heartbeats = new Heartbeats(context.scope);
    this.metrics = new Metrics(store);
    this.registry = new Registry(context, store, this.discovery);
    this.eventExpiry = new EventExpiry(context.scope, store, context.flags.apiServer);
    for (const kind of store.kinds())
      if (!hasSchema(kind)) for (const object of store.of(kind).all()) this.discovery.learnFrom(object);
  }

  /** Creates what a new cluster starts with. */
  bootstrap(): void {
    for (const draft of initialObjects(this.context.release))
      this.create(draft, { actor: ACTOR, reason: 'Every cluster has it.' });
  }

  /** Turns a person's manifest into a draft. */
  decode(manifest: unknown): Decoded {
    return decode(manifest, this.discovery, this.context);
  }

  tableOf(object: ApiObject): Table {
    return tableOf(this.discovery.rulesFor(object), [object], this.context);
  }

  fieldSelector(text: string, { kind, versions }: Resource): (object: ApiObject) => boolean {
    return parseFieldSelector(text, this.discovery.rulesFor({ kind, apiVersion: versions[0] }));
  }

  get<Kind extends string>(kind: Kind, key: Key): ObjectOf<Kind> {
    const object = this.store.of(kind).get(key);
    if (!object) throw new ApiError('NotFound', `${this.discovery.qualified(kind)} "${splitKey(key).name}" not found`);
    return object;
  }

  /** A Node is the one kind whose draft may bring its status. */
  create<T extends ApiObject>(draft: Draft<T>, options: WriteOptions): T;
  create(draft: Draft, options: WriteOptions): ApiObject {
    if (options.isUntrusted) checkRequest(draft);
    const admitted = this.registry.created(draft);
    const [kind, { metadata }] = [groupKindOf(draft), admitted.object];
    const key = keyOf(admitted.object);
    if (this.store.of(kind).get(key))
      throw new ApiError('AlreadyExists', `${this.discovery.qualified(kind)} "${metadata.name}" already exists`);
    if (this.discovery.rulesFor(draft).storedOnly)
      this.context.journal.notice(
        `${builtInKind({ kind: draft.kind }) ? kind : draft.kind} objects are stored and listed, but have no effect.`,
      );
    return this.write('ADDED', key, admitted, options);
  }

  /** An empty `resourceVersion` makes the write unconditional. */
  update<T extends ApiObject>(given: T, options: UpdateOptions): T;
  update(given: ApiObject, options: UpdateOptions): ApiObject {
    const key = keyOf(given);
    return this.replace(key, this.get(groupKindOf(given), key), given, options);
  }

  /** Applies `change` to the current version, so it cannot conflict. */
  patch<Kind extends string>(
    kind: Kind,
    key: Key,
    change: (current: ObjectOf<Kind>) => ObjectOf<Kind>,
    options: UpdateOptions,
  ): ObjectOf<Kind> {
    const old = this.get(kind, key);
    const changed = change(old);
    if (groupKindOf(changed) !== kind || (changed.metadata !== old.metadata && keyOf(changed) !== key))
      throw new ApiError(
        'BadRequest',
        `the name of the object (${changed.metadata.name}) does not match the name on the URL (${old.metadata.name})`,
      );
    return this.replace(key, old, changed, options);
  }

  /** Gives the object as the call leaves it, or its last version. */
  delete(kind: string, key: Key, options: DeleteOptions & Author): ApiObject {
    const old = this.get(kind, key);
    this.checkUid(old, options.uid);
    const rules = this.discovery.rulesFor(old);
    const marked = markedForDeletion(rules, old, options, this.context);
    if (options.dryRun || isEqual(marked, old)) return old;
    if (!isGone(rules, marked)) return this.store.commit('MODIFIED', marked, options, key);
    return this.store.commit('DELETED', kind === 'Pod' || isDeleting(old) ? marked : old, options, key);
  }

  bind(pod: Pod, nodeName: string, author: Author): Pod {
    const key = keyOf(pod);
    const current = this.get('Pod', key);
    const { name } = pod.metadata;
    this.checkUid(current, pod.metadata.uid);
    if (isDeleting(current)) throw this.conflict(current, `pod ${name} is being deleted, cannot be assigned to a host`);
    if (current.spec.nodeName)
      throw this.conflict(current, `pod ${name} is already assigned to node "${current.spec.nodeName}"`);
    const conditions = setCondition(current.status.conditions, {
      type: 'PodScheduled',
      status: 'True',
      lastProbeTime: null,
      lastTransitionTime: timestamp(this.context.scope.now),
    });
    const [spec, status] = [extended(current.spec, { nodeName }), extended(current.status, { conditions })];
    return this.store.commit('MODIFIED', withParts(current, current.metadata, spec, status), author, key);
  }

  /** A delete that a PodDisruptionBudget may refuse with `TooManyRequests`. */
  evict(key: Key, options: DeleteOptions & Author): ApiObject {
    const { release, scope } = this.context;
    const pod = this.get('Pod', key);
    this.checkUid(pod, options.uid);
    const budget = chargeBudget(pod, this.store, this.context);
    if (options.dryRun) return pod;
    if (budget)
      this.store.commit('MODIFIED', budget, {
        actor: ACTOR,
        reason: `Evicting ${pod.metadata.name} uses one allowed disruption.`,
      });
    if (release.has('disruptionTarget'))
      this.update(asDisruptionTarget(pod, scope.now), { ...options, subresource: 'status' });
    return this.delete('Pod', key, options);
  }

  private replace<T extends ApiObject>(key: Key, old: T, given: T, options: UpdateOptions): T;
  private replace(key: Key, old: ApiObject, given: ApiObject, options: UpdateOptions): ApiObject {
    if (options.isUntrusted) checkRequest(given);
    this.checkUid(old, given.metadata.uid);
    if (given.metadata.resourceVersion && given.metadata.resourceVersion !== old.metadata.resourceVersion)
      throw this.conflict(
        old,
        'the object has been modified; please apply your changes to the latest version and try again',
      );
    const { labels, annotations, ownerReferences, finalizers } = given.metadata;
    const metadata =
      given.metadata === old.metadata
        ? old.metadata
        : { ...old.metadata, labels, annotations, ownerReferences, finalizers };
    const rules = this.discovery.rulesFor(old);
    const spec = rules.statusWritesSpec ? given.spec : old.spec;
    const admitted = options.subresource
      ? { object: withParts(old, metadata, spec, given.status ?? old.status), quotas: [] }
      : this.registry.updated(withParts(given, metadata, given.spec, old.status), old);
    if (isEqual(admitted.object, old)) return old;
    return this.write(isGone(rules, admitted.object) ? 'DELETED' : 'MODIFIED', key, admitted, options);
  }

  private write(type: Change['type'], key: Key, { object, quotas }: Admitted, options: WriteOptions): ApiObject {
    if (options.dryRun) return object;
    if (options.isUntrusted && type !== 'DELETED') reserveStorage(object, this.context.scope.clock.meter);
    for (const quota of quotas)
      this.store.commit('MODIFIED', quota, {
        actor: ACTOR,
        reason: `${object.kind} ${object.metadata.name} fits, and is counted.`,
      });
    const stored = this.store.commit(type, object, options, key);
    if (groupKindOf(stored) === 'Event') this.eventExpiry.renew(key, stored);
    return stored;
  }

  private checkUid(object: ApiObject, uid: string | undefined): void {
    if (uid && uid !== object.metadata.uid)
      throw this.conflict(
        object,
        `Precondition failed: UID in precondition: ${uid}, UID in object meta: ${object.metadata.uid}`,
      );
  }

  private conflict(object: ApiObject, why: string): ApiError {
    return new ApiError(
      'Conflict',
      `Operation cannot be fulfilled on ${this.discovery.qualified(groupKindOf(object))} "${object.metadata.name}": ${why}`,
    );
  }
}

function checkRequest(draft: Draft): void {
  checkRequestSize(draft);
  checkNumbers(draft);
}
