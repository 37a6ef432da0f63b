import { Scope } from '../kernel/scope.ts';
import type { Change } from '../model/change.ts';
import type { Resource } from '../model/discovery.ts';
import { ApiError, noSuchResource } from '../model/errors.ts';
import { withGroup } from '../model/group-kind.ts';
import type { KubeletEndpoint } from '../model/kubelet-endpoint.ts';
import { inKeyOrder, isKind, keyOf, splitKey, toKey, withMeta } from '../model/meta.ts';
import type { Answer, Page, Request, WatchEvent, WatchRequest } from '../model/request.ts';
import type { Table } from '../model/table.ts';
import type { ApiObject, Draft } from '../model/types/index.ts';
import { initialObjects, restore, RESTORED_EVERY } from './bootstrap.ts';
import { Catalog } from './catalog.ts';
import type { Context } from './context.ts';
import { Decoder, isJson, unsupported } from './decode.ts';
import { newDefinitionController } from './extensions/controller.lazy.ts';
import { Heartbeats } from './heartbeats.ts';
import type { Kind } from './kinds/kind.ts';
import { WEBHOOK_KINDS } from './kinds/webhook-configuration.ts';
import { resolveApply } from './managed-fields/index.lazy.ts';
import { Metrics } from './metrics.ts';
import { type Review, startRemotes, unavailableApis } from './remote/index.lazy.ts';
import { ownWrite, Rest } from './rest.ts';
import { rescaled, SCALE, toScale } from './scale.ts';
import { selectionOf } from './selectors.ts';
import { Store } from './store.ts';
import { tableOf } from './table.ts';
import { missedChanges, pageOf } from './watch-cache.lazy.ts';

/** Answers requests. That takes no time, and a refusal is an `ApiError`. Components call through a `Client`. */
export class ApiServer {
  readonly discovery: Catalog;
  readonly decoder: Decoder;
  readonly heartbeats: Heartbeats;
  readonly metrics: Metrics;
  /** By node name. A kubelet is listed while it runs and can be reached. */
  readonly kubelets = new Map<string, KubeletEndpoint>();
  /** While it is false, no client gets through. etcd keeps the objects. */
  isUp = true;
  private readonly rest: Rest;
  /** Calls the webhooks. It is there from the first APIService or webhook on. */
  private review: Review | undefined;

  constructor(
    private readonly context: Context,
    readonly store = new Store(context),
  ) {
    this.discovery = new Catalog(context.release);
    this.decoder = new Decoder(this.discovery, context);
    this.heartbeats = new Heartbeats(context.scope);
    this.metrics = new Metrics(context.journal);
    this.rest = new Rest(context, store, this.discovery);
    let definitions: ReturnType<typeof newDefinitionController> | undefined;
    store.watch(context.scope, 'CustomResourceDefinition', (change) =>
      (definitions ??= newDefinitionController(context, store, this.discovery, this.rest)).changed(change),
    );
    // A server on a copy of a cluster's objects serves the custom kinds among them.
    const kinds = store.kinds();
    if (kinds.includes('CustomResourceDefinition'))
      for (const definition of store.of('CustomResourceDefinition').all()) this.discovery.define(definition);
    for (const kind of kinds.filter((name) => name.includes('.')))
      for (const object of store.of(kind).all().slice(0, 1)) this.discovery.learnFrom(object);
    if (kinds.includes('APIService') && store.of('APIService').size > 0)
      this.discovery.unavailable = unavailableApis(store);
  }

  /** Creates what a new cluster starts with and no dump has brought, and from then on restores it. */
  bootstrap(): void {
    const { scope, release } = this.context;
    const create = (draft: Draft) => this.rest.create(draft, ownWrite('Every cluster has it.'), true);
    for (const draft of initialObjects(release))
      if (!this.store.of(draft.kind).get(toKey(draft.metadata.namespace, draft.metadata.name ?? ''))) create(draft);
    for (const [kind, period] of RESTORED_EVERY)
      this.store.watch(scope, kind, ({ type, object }) => {
        const draft =
          type === 'DELETED' &&
          initialObjects(release).find(
            (one) =>
              one.kind === kind &&
              one.metadata.name === object.metadata.name &&
              one.metadata.namespace === object.metadata.namespace,
          );
        if (draft) restore(scope, period, () => create(draft));
      });
  }

  /** Only for a cluster that runs. On a copy no pod ever turns ready, so every webhook would be down. */
  callRemotes(): void {
    const { context, store, discovery } = this;
    for (const kind of ['APIService', ...WEBHOOK_KINDS])
      store.watch(context.scope, kind, () => (this.review ??= startRemotes(context, store, discovery)));
  }

  handle<const Asked extends Request>(request: Asked): Answer<Asked>;
  handle(request: Request): ApiObject | ApiObject[] | Table | Page {
    const { verb, subresource, body, options } = request;
    // A webhook may want to see it.
    if (body?.type === 'event' && !this.review && this.rest.deferEvent(body.value, request)) return [];
    if (verb === 'create' && !subresource) return this.create(request);
    const resource = this.resourceAt(request);
    const rules = this.rulesAt(resource, request);
    if (body?.type === 'apply') return this.apply(resource, rules, request);
    if (verb === 'deletecollection')
      return this.list(resource, rules, request).map((object) =>
        this.handle({ ...request, verb: 'delete', key: keyOf(object) }),
      );
    if (verb === 'list' && options.page) return this.page(resource, rules, request);
    if (verb === 'list') {
      const objects = this.list(resource, rules, request);
      return options.asTable ? tableOf(rules, objects, this.context) : objects;
    }
    const old = this.store.of(resource.groupKind).get(request.key) ?? this.unstoredAt(resource, rules, request);
    if (!old)
      throw new ApiError(
        'NotFound',
        `${withGroup(resource.plural, resource.group)} "${splitKey(request.key).name}" not found`,
      );
    if (subresource === 'status' && !hasStatus(rules)) throw noSuchResource();
    if (subresource === 'resize' && !(isKind(old, 'Pod') && this.context.release.has('podResize')))
      throw noSuchResource();
    const object = answered(rules, verb === 'get' ? old : this.change(old, resource, rules, request));
    const shown = subresource === 'scale' ? toScale(object, rules) : object;
    return options.asTable ? tableOf(subresource === 'scale' ? SCALE : rules, [shown], this.context) : shown;
  }

  /** Tells of each change from now on, or from the request's `resourceVersion`, until the scope closes. */
  watch(request: WatchRequest, scope: Scope, listener: (event: WatchEvent) => void): void {
    const resource = this.resourceAt(request);
    const rules = this.rulesAt(resource, request);
    const { covers } = selectionOf(request, rules);
    const tell = (type: WatchEvent['type'], object: ApiObject): void =>
      listener({ type, object, table: request.options.asTable ? tableOf(rules, [object], this.context) : undefined });
    const onChange = (change: Change): void => {
      const { type } = change;
      const [object, previous] = [answered(rules, change.object), change.previous && answered(rules, change.previous)];
      const wasCovered = previous !== undefined && covers(previous);
      if (type !== 'DELETED' && covers(object)) tell(wasCovered ? 'MODIFIED' : 'ADDED', object);
      else if (wasCovered)
        tell(
          'DELETED',
          type === 'DELETED' ? object : withMeta(previous, { resourceVersion: object.metadata.resourceVersion }),
        );
    };
    const { resourceVersion } = request.options;
    if (resourceVersion) missedChanges(this.context, this.store, resource.groupKind, resourceVersion).forEach(onChange);
    this.store.watch(scope, resource.groupKind, onChange);
  }

  /** Stores it, if the request is about to change it. */
  private unstoredAt({ groupKind }: Resource, rules: Kind, request: Request): ApiObject | undefined {
    const { key, verb, options } = request;
    const found = this.withUnstored(rules, request, []).find((one) => keyOf(one) === key);
    if (found && verb === 'delete')
      throw new ApiError('MethodNotAllowed', `kubesim does not model deleting the default ${groupKind} "${key}"`);
    if (found && verb !== 'get' && !options.dryRun)
      this.store.commit('ADDED', withMeta(found, {}), ownWrite('Every cluster has it.'), key);
    // With the resourceVersion that the client has read.
    return found;
  }

  private withUnstored(rules: Kind, request: Request, stored: ApiObject[]): ApiObject[] {
    const unstored = seesUnstored(rules, request) ? rules.unstored : undefined;
    return unstored?.addTo(stored, this.context.journal.startTime, this.discovery) ?? stored;
  }

  private page({ groupKind }: Resource, rules: Kind, request: Request): Page {
    const { covers } = selectionOf(request, rules);
    const select = (objects: ApiObject[]): ApiObject[] => objects.map((one) => answered(rules, one)).filter(covers);
    const page = pageOf(this.context, this.store, groupKind, request.options, select, (stored) =>
      this.withUnstored(rules, request, stored),
    );
    return request.options.asTable ? { ...page, table: tableOf(rules, page.objects, this.context) } : page;
  }

  private apply({ groupKind }: Resource, rules: Kind, request: Request): ApiObject {
    if (request.subresource === 'scale' || !this.context.release.has('serverSideApply')) throw unsupported();
    const old = this.store.of(groupKind).get(request.key);
    if (!old && request.subresource) return this.handle({ ...request, verb: 'get', body: undefined, options: {} });
    const { context, decoder, rest } = this;
    return this.handle(
      resolveApply(request, old && answered(rules, old), { context, decoder, rules, writers: rest.writers }),
    );
  }

  private create(request: Request): ApiObject {
    const draft = this.decoder.draftOf(request);
    if (isJson(request.body)) this.discovery.learnFrom(draft);
    const resource = this.resourceAt(request);
    const rules = this.rulesAt(resource, request);
    this.review?.(request, resource, draft);
    return answered(rules, this.rest.create(draft, request));
  }

  private list({ groupKind }: Resource, rules: Kind, request: Request): ApiObject[] {
    const { labels, covers } = selectionOf(request, rules);
    if (seesUnstored(rules, request))
      return inKeyOrder(this.withUnstored(rules, request, [...this.store.of(groupKind).all()]).filter(covers));
    const labelled = this.store
      .of(groupKind)
      .matching(request.namespace, labels)
      .map((object) => answered(rules, object));
    const objects = request.options.fieldSelector ? labelled.filter(covers) : labelled;
    return request.options.inCreationOrder ? objects : inKeyOrder(objects);
  }

  private change(old: ApiObject, resource: Resource, rules: Kind, request: Request): ApiObject {
    const { verb, subresource, body } = request;
    if (verb === 'delete' || verb === 'create') this.review?.(request, resource, old);
    if (verb === 'delete') return this.rest.delete(old, request);
    if (verb !== 'create') {
      const current = answered(rules, old);
      const next =
        subresource === 'scale' ? rescaled(current, rules, body) : this.decoder.nextVersion(current, request);
      this.review?.(request, resource, next, current);
      return this.rest.update(current, next, request);
    }
    if (isKind(old, 'Pod') && subresource === 'eviction') return this.rest.evict(old, request);
    if (isKind(old, 'Pod') && subresource === 'binding' && body?.type === 'node')
      return this.rest.bind(old, body.value, request);
    throw noSuchResource();
  }

  private resourceAt(request: WatchRequest): Resource {
    const resource = this.discovery.at(request);
    if (!resource) throw noSuchResource();
    return resource;
  }

  /** The rules of the version that is asked for. Passes on their warning and their notice. */
  private rulesAt({ kind, versions }: Resource, request: WatchRequest & Partial<Request>): Kind {
    const { apiVersion = versions[0], actor, verb, options } = request;
    const rules = this.discovery.rulesFor({ apiVersion, kind });
    const warning = rules.warning?.(this.context.release);
    if (warning) options.warn?.(warning);
    const notice = actor === 'kubectl' && verb && rules.notice?.(verb, this.context.release);
    if (notice) this.context.journal.notice(notice);
    return rules;
  }
}

const seesUnstored = ({ unstored }: Kind, request: Request): boolean =>
  unstored !== undefined && (unstored.areSeenBy?.(request) ?? true);

/** A stored object in the version that the rules are for. */
const answered = (rules: Kind, object: ApiObject): ApiObject => rules.fromStorage?.(object) ?? object;

/** Nothing is known of the status of a kind that is only stored, so it is given the benefit of the doubt. */
export const hasStatus = (rules: Kind): boolean =>
  !rules.statusIsPlain && (rules.initialStatus !== undefined || Boolean(rules.storedOnly));
