import type { Builder, Change } from '../model/change.ts';
import { ApiError } from '../model/errors.ts';
import { groupKindOf } from '../model/group-kind.ts';
import { isDeleting, isKind, type Key, keyOf, setCondition, targetOf, withMeta, withParts } from '../model/meta.ts';
import type { EventSketch, Request } from '../model/request.ts';
import { checkRequestSize, reserveStorage } from '../model/size.ts';
import { timestamp } from '../model/time.ts';
import type { ApiObject, Draft, ObjectMeta, Pod, ResourceQuota } from '../model/types/index.ts';
import { extended, isEqual, valueAt } from '../util/json.ts';
import { withTopologyLabels } from './admission/pod.ts';
import { Catalog } from './catalog.ts';
import type { Context } from './context.ts';
import { checkNumbers, isJson } from './decode.ts';
import { isGone, markedForDeletion } from './deletion.ts';
import { EventExpiry } from './event-expiry.ts';
import { asDisruptionTarget, chargeBudget } from './eviction.ts';
import { builtInKind } from './kinds/index.ts';
import type { Kind } from './kinds/kind.ts';
import { withManagers } from './managed-fields/index.lazy.ts';
import type { Writer } from './managed-fields/managers.ts';
import { type Admitted, Registry } from './registry.ts';
import { Store } from './store.ts';
import { validated } from './validation/field.ts';
import { validateStatus } from './validation/index.ts';

export const ACTOR = 'kube-apiserver';

/** What the verbs need of a request, once its object has been found and its body read. */
export type Write = Pick<Request, 'actor' | 'reason' | 'key' | 'subresource' | 'body' | 'options'>;

/** A write that the API server makes itself. */
export const ownWrite = (reason: string, key = ''): Write => ({ actor: ACTOR, reason, key, options: {} });

/** The verbs that write. `old` is always the object's current version. */
export class Rest {
  /** Who made each version, if that was no component. */
  readonly writers = new WeakMap<ApiObject, Writer>();
  private readonly registry: Registry;
  private readonly eventExpiry: EventExpiry;
  private readonly events: Builder<EventSketch> = {
    build: (sketch, time) => this.registry.createdEvent(sketch.draft(), this.context.journal.startTime + time),
  };

  constructor(
    private readonly context: Context,
    private readonly store: Store,
    private readonly discovery: Catalog,
  ) {
    this.registry = new Registry(context, store, discovery);
    this.eventExpiry = new EventExpiry(context.scope, store, context.flags.apiServer);
  }

  create(draft: Draft, request: Write, isKnownValid = false): ApiObject {
    if (isUntrusted(request)) checkRequest(draft);
    const admitted = this.registry.created(draft, request.options.warn, isKnownValid);
    const { managedFields } = request.options;
    if (managedFields) admitted.object = withMeta(admitted.object, { managedFields });
    const kind = groupKindOf(draft);
    const key = keyOf(admitted.object);
    if (this.store.of(kind).get(key)) {
      if (!request.options.dryRun) this.chargeInVain(admitted);
      throw new ApiError('AlreadyExists', `${this.nameOf(admitted.object)} already exists`);
    }
    const { storedOnly, realSince = 0 } = this.discovery.rulesFor(draft);
    if (this.context.release.minor < realSince && isUntrusted(request))
      this.context.journal.notice(
        `${draft.kind} works here, but a real cluster has it only from Kubernetes 1.${realSince}.`,
      );
    if (storedOnly)
      this.context.journal.notice(
        `${builtInKind({ kind: draft.kind }) ? kind : draft.kind} objects are stored and listed, but have no effect${draft.apiVersion.startsWith('rbac.') ? ' except on kubectl --as' : ''}.`,
      );
    return this.write('ADDED', key, admitted, request);
  }

  /** Stores a component's Event without building it. Gives false if it is for `create`, which may refuse it. */
  deferEvent(sketch: EventSketch, request: Write): boolean {
    const { key } = request;
    const { scope, journal } = this.context;
    const namespace = this.store.of('Namespace').get(sketch.namespace);
    if (!namespace || isDeleting(namespace) || this.store.of('Event').stored(key)) return false;
    // The journal keeps no time before 0s.
    if (scope.now < journal.startTime) return false;
    this.eventExpiry.renew(this.store.defer('ADDED', 'Event', key, request, sketch, this.events));
    return true;
  }

  /** An empty `resourceVersion` makes the write unconditional. The status changes only through its subresource. */
  update(old: ApiObject, given: ApiObject, request: Write): ApiObject {
    if (isUntrusted(request)) checkRequest(request.subresource === 'scale' ? scaledPart(given) : given);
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
    const admitted = this.admitUpdate(given, old, metadata, rules, request);
    const { managedFields } = request.options;
    if (managedFields) admitted.object = withMeta(admitted.object, { managedFields });
    else if (old.metadata.managedFields)
      admitted.object = withManagers(admitted.object, old, given, writerOf(request), rules, this.context.scope.now);
    if (isEqual(admitted.object, old)) return old;
    return this.write(isGone(rules, admitted.object) ? 'DELETED' : 'MODIFIED', request.key, admitted, request);
  }

  /** Gives the object as the call leaves it, or its last version. */
  delete(old: ApiObject, request: Write): ApiObject {
    const { key, options } = request;
    this.checkUid(old, options.uid);
    const wanted = options.resourceVersion;
    const actual = old.metadata.resourceVersion;
    if (wanted && wanted !== actual)
      throw this.conflict(
        old,
        `the ResourceVersion in the precondition (${wanted}) does not match the ResourceVersion in record (${actual}). The object might have been modified`,
      );
    const rules = this.discovery.rulesFor(old);
    const marked = markedForDeletion(rules, old, options, this.context);
    if (options.dryRun || isEqual(marked, old)) return old;
    if (!isGone(rules, marked)) return this.store.commit('MODIFIED', marked, request, key);
    // A pod is marked first even if it goes at once, and a controller can act between the two writes.
    if (rules.gracePeriod && !isDeleting(old))
      return this.store.commit('DELETED', this.store.commit('MODIFIED', marked, request, key), request, key);
    return this.store.commit('DELETED', isDeleting(old) ? marked : old, request, key);
  }

  bind(pod: Pod, nodeName: string, request: Write): Pod {
    const { name } = pod.metadata;
    this.checkUid(pod, request.options.uid);
    if (isDeleting(pod)) throw this.conflict(pod, `pod ${name} is being deleted, cannot be assigned to a host`);
    if (pod.spec.nodeName) throw this.conflict(pod, `pod ${name} is already assigned to node "${pod.spec.nodeName}"`);
    const conditions = setCondition(pod.status.conditions, {
      type: 'PodScheduled',
      status: 'True',
      lastProbeTime: null,
      lastTransitionTime: timestamp(this.context.scope.now),
    });
    const metadata = this.context.release.has('podTopologyLabels')
      ? withTopologyLabels(pod.metadata, this.store.of('Node').get(nodeName))
      : pod.metadata;
    const spec = extended(pod.spec, { nodeName });
    const status = extended(pod.status, { conditions });
    return this.store.commit('MODIFIED', withParts(pod, metadata, spec, status), request, request.key);
  }

  /** A delete that a PodDisruptionBudget may refuse with `TooManyRequests`. */
  evict(pod: Pod, request: Write): ApiObject {
    const { release, scope } = this.context;
    this.checkUid(pod, request.options.uid);
    const budget = chargeBudget(pod, this.store, this.context);
    if (request.options.dryRun) return pod;
    if (budget)
      this.store.commit('MODIFIED', budget, ownWrite(`Evicting ${pod.metadata.name} uses one allowed disruption.`));
    if (!release.has('disruptionTarget')) return this.delete(pod, request);
    const marked = this.update(pod, asDisruptionTarget(pod, scope.now), { ...request, subresource: 'status' });
    return this.delete(marked, request);
  }

  /** Each subresource takes its own part of what is given. */
  private admitUpdate(
    given: ApiObject,
    old: ApiObject,
    metadata: ObjectMeta,
    rules: Kind,
    { subresource, options }: Write,
  ): Admitted {
    if (subresource === 'status') return { object: this.withStatusOf(given, old, metadata, rules), quotas: [] };
    if (isKind(given, 'Pod') && isKind(old, 'Pod')) {
      if (subresource === 'resize') return this.registry.resized(given, old);
      if (subresource === 'ephemeralcontainers') return this.registry.debugged(given, old, options.warn);
    }
    const status = rules.statusIsPlain ? given.status : old.status;
    return this.registry.updated(withParts(given, metadata, given.spec, status), old, options.warn);
  }

  private withStatusOf(given: ApiObject, old: ApiObject, metadata: ObjectMeta, rules: Kind): ApiObject {
    const status = given.status ?? (rules.storedOnly ? undefined : old.status);
    const object = withParts(old, metadata, rules.statusWritesSpec ? given.spec : old.spec, status);
    validateStatus(rules, object, old, this.context.release);
    return object;
  }

  private write(type: Change['type'], key: Key, { object, quotas }: Admitted, request: Write): ApiObject {
    const rules = this.discovery.rulesFor(object);
    if (rules.validateHandWritten && isUntrusted(request))
      validated(object, (root) => rules.validateHandWritten?.(root, object));
    if (request.options.dryRun) return object;
    if (isUntrusted(request) && type !== 'DELETED') reserveStorage(object, this.context.scope.clock.meter);
    quotas.forEach((quota) => this.charge(quota, object));
    const stored = this.store.commit(type, rules.toStorage?.(object) ?? object, request, key);
    if (request.options.fieldManager || request.subresource === 'scale') this.writers.set(stored, writerOf(request));
    if (rules.expires) this.eventExpiry.renew(stored);
    return stored;
  }

  private charge(quota: ResourceQuota, { kind, metadata }: ApiObject): void {
    this.store.commit('MODIFIED', quota, ownWrite(`${kind} ${metadata.name} fits, and is counted.`));
  }

  /** Quota is charged at admission, before the store can refuse the name. */
  private chargeInVain({ object, quotas }: Admitted): void {
    const because = `It counts a create that failed, of ${this.nameOf(object)}, until it is next recounted.`;
    const cures = [{ label: 'Have it recounted now', run: 'control-plane restart resourcequota-controller' }];
    for (const quota of quotas) {
      this.charge(quota, object);
      // Under the controller's name, so that its next sync ends the wait.
      this.context.journal.decide('resourcequota-controller', targetOf(quota), { because, cures });
    }
  }

  private checkUid(object: ApiObject, uid: string | undefined): void {
    const actual = object.metadata.uid;
    if (uid && uid !== actual)
      throw this.conflict(object, `Precondition failed: UID in precondition: ${uid}, UID in object meta: ${actual}`);
  }

  private conflict(object: ApiObject, why: string): ApiError {
    return new ApiError('Conflict', `Operation cannot be fulfilled on ${this.nameOf(object)}: ${why}`);
  }

  /** Such as `deployments.apps "web"`. */
  private nameOf(object: ApiObject): string {
    return `${this.discovery.qualified(groupKindOf(object))} "${object.metadata.name}"`;
  }
}

const writerOf = ({ actor, subresource, options }: Write): Writer => ({
  actor,
  subresource,
  fieldManager: options.fieldManager,
});

function checkRequest(draft: Draft): void {
  checkRequestSize(draft);
  checkNumbers(draft);
}

/** All that a write to the scale can change in a built-in kind. */
const scaledPart = ({ apiVersion, kind, spec }: ApiObject): Draft => ({
  apiVersion,
  kind,
  metadata: {},
  spec: { replicas: valueAt(spec, 'replicas') },
});

const isUntrusted = ({ body, options }: Write): boolean => options.isUntrusted ?? isJson(body);
