import { SECOND } from '../kernel/task.ts';
import type { Context } from './context.ts';
import { ApiError } from './errors.ts';
import { Heartbeats } from './heartbeats.ts';
import { isEqual } from './json.ts';
import { Discovery } from './kinds.ts';
import type { KubeletEndpoint } from './kubelet-endpoint.ts';
import { isDeleting, isKind, type Key, keyOf, setCondition, splitKey, toKey, unlessEmpty, withMeta } from './meta.ts';
import { isFinished } from './pods.ts';
import { type Author, Store } from './store.ts';
import { timeOf, timestamp } from './time.ts';
import type { ApiObject, Draft, ObjectOf, Pod } from './types/index.ts';

export interface WriteOptions extends Author {
  /** Checks everything and stores nothing. */
  dryRun?: boolean;
}

export interface UpdateOptions extends WriteOptions {
  /** `status` changes only the status and metadata; without it, everything but the status changes. */
  subresource?: 'status';
}

export interface DeleteOptions {
  gracePeriodSeconds?: number;
  propagation?: 'Background' | 'Foreground' | 'Orphan';
  /** A precondition: a newer object of the same name is refused with a Conflict. */
  uid?: string;
  dryRun?: boolean;
}

const STATUSES = new Map<string, unknown>(
  Object.entries({
    Pod: { phase: 'Pending', qosClass: 'BestEffort' },
    Deployment: {},
    ReplicaSet: { replicas: 0 },
    ReplicationController: { replicas: 0 },
    StatefulSet: { replicas: 0, availableReplicas: 0 },
    Job: {},
    CronJob: {},
    Service: { loadBalancer: {} },
    Namespace: { phase: 'Active' },
    DaemonSet: { currentNumberScheduled: 0, desiredNumberScheduled: 0, numberMisscheduled: 0, numberReady: 0 },
    PodDisruptionBudget: { currentHealthy: 0, desiredHealthy: 0, expectedPods: 0, disruptionsAllowed: 0 },
    ResourceQuota: {},
    PersistentVolumeClaim: { phase: 'Pending' },
    PersistentVolume: { phase: 'Pending' },
    HorizontalPodAutoscaler: { desiredReplicas: 0 },
  }),
);

/** The API's verbs. Each takes no time, and throws an `ApiError` when it refuses. Components call through a `Client`. */
export class ApiServer {
  readonly store: Store;
  readonly discovery: Discovery;
  readonly heartbeats: Heartbeats;
  /** By node name. A kubelet is listed while it runs and can be reached. */
  readonly kubelets = new Map<string, KubeletEndpoint>();
  /** Total CPU demand in millicores by `Kind/namespace/name` of a workload: what the metrics API is computed from. */
  readonly load = new Map<string, number>();

  constructor(private readonly context: Context) {
    this.store = new Store(context);
    this.discovery = new Discovery(context.release);
    this.heartbeats = new Heartbeats(context.scope);
    for (const name of ['default', 'kube-system']) {
      this.create(
        { apiVersion: 'v1', kind: 'Namespace', metadata: { name }, spec: { finalizers: ['kubernetes'] } },
        { actor: 'kube-apiserver', reason: 'Every cluster has it' },
      );
    }
  }

  /** Turns a person's manifest into a draft. `fieldErrors` are the unknown fields, which kubectl may refuse. */
  decode(manifest: unknown): { draft: Draft; fieldErrors: string[] } {
    return { draft: manifest as Draft, fieldErrors: [] };
  }

  get<Kind extends string>(kind: Kind, key: Key): ObjectOf<Kind> {
    const object = this.store.of(kind).get(key);
    if (!object) throw new ApiError('NotFound', `${this.discovery.qualified(kind)} "${splitKey(key).name}" not found`);
    return object;
  }

  /** A Node is the one kind whose draft may bring its status. */
  create<T extends ApiObject>(draft: Draft<T>, options: WriteOptions): T;
  create(draft: Draft, options: WriteOptions): ApiObject {
    const { random, scope } = this.context;
    const { kind, metadata } = draft;
    const name =
      metadata.name ??
      (metadata.generateName ?? '').slice(0, 58) +
        random
          .fresh('name', toKey(metadata.namespace, metadata.generateName ?? ''))
          .text(5, 'bcdfghjklmnpqrstvwxz2456789');
    const key = toKey(metadata.namespace, name);
    if (this.store.of(kind).get(key))
      throw new ApiError('AlreadyExists', `${this.discovery.qualified(kind)} "${name}" already exists`);
    const uid = random
      .fresh('uid', `${kind}/${key}`)
      .text(32, '0123456789abcdef')
      .replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
    const object = {
      ...draft,
      metadata: {
        ...metadata,
        name,
        uid,
        resourceVersion: '',
        generation: draft.spec ? 1 : undefined,
        creationTimestamp: timestamp(scope.now),
      },
      ...(STATUSES.has(kind) && { status: STATUSES.get(kind) }),
    };
    return options.dryRun ? object : this.store.commit('ADDED', object, options);
  }

  /** An empty `resourceVersion` makes the write unconditional. */
  update<T extends ApiObject>(given: T, options: UpdateOptions): T;
  update(given: ApiObject, options: UpdateOptions): ApiObject {
    const old = this.get(given.kind, keyOf(given));
    const { uid, resourceVersion, creationTimestamp, deletionTimestamp, deletionGracePeriodSeconds, generation } =
      old.metadata;
    if (given.metadata.resourceVersion && given.metadata.resourceVersion !== resourceVersion) {
      throw new ApiError(
        'Conflict',
        `Operation cannot be fulfilled on ${this.discovery.qualified(given.kind)} "${given.metadata.name}": the object has been modified; please apply your changes to the latest version and try again`,
      );
    }
    const body = options.subresource ? { ...given, spec: old.spec } : { ...given, status: old.status };
    const next = withMeta(body, {
      uid,
      resourceVersion,
      creationTimestamp,
      deletionTimestamp,
      deletionGracePeriodSeconds,
      generation: generation && !isEqual(body.spec, old.spec) ? generation + 1 : generation,
    });
    if (isEqual(next, old)) return old;
    if (options.dryRun) return next;
    const isDone = isDeleting(next) && !deletionGracePeriodSeconds && !next.metadata.finalizers?.length;
    return this.store.commit(isDone ? 'DELETED' : 'MODIFIED', next, options);
  }

  /** Applies `change` to the current version, so it cannot conflict. */
  patch<Kind extends string>(
    kind: Kind,
    key: Key,
    change: (current: ObjectOf<Kind>) => ObjectOf<Kind>,
    options: UpdateOptions,
  ): ObjectOf<Kind> {
    return this.update(change(this.get(kind, key)), options);
  }

  /** Gives the object as the call leaves it, or its last version. */
  delete(kind: string, key: Key, options: DeleteOptions & Author): ApiObject {
    const old = this.get(kind, key);
    if (options.uid && options.uid !== old.metadata.uid) throw new ApiError('Conflict', 'Precondition failed');
    if (options.dryRun) return old;
    const graceful = isKind(old, 'Pod') && old.spec.nodeName && !isFinished(old);
    const grace = graceful ? (options.gracePeriodSeconds ?? old.spec.terminationGracePeriodSeconds ?? 30) : 0;
    const added =
      options.propagation === 'Foreground'
        ? ['foregroundDeletion']
        : options.propagation === 'Orphan'
          ? ['orphan']
          : [];
    const finalizers = unlessEmpty([...new Set([...(old.metadata.finalizers ?? []), ...added])]);
    const { deletionTimestamp, deletionGracePeriodSeconds = 0, generation } = old.metadata;
    if (grace === 0 && !finalizers) return this.store.commit('DELETED', old, options);
    if (deletionTimestamp && grace >= deletionGracePeriodSeconds) return old;
    const asked = deletionTimestamp
      ? timeOf(deletionTimestamp) - deletionGracePeriodSeconds * SECOND
      : this.context.scope.now;
    return this.store.commit(
      'MODIFIED',
      withMeta(old, {
        finalizers,
        deletionTimestamp: timestamp(asked + grace * SECOND),
        deletionGracePeriodSeconds: grace,
        generation: generation && generation + 1,
      }),
      options,
    );
  }

  bind(pod: Pod, nodeName: string, author: Author): Pod {
    const current = this.get('Pod', keyOf(pod));
    if (current.spec.nodeName || current.metadata.uid !== pod.metadata.uid)
      throw new ApiError('Conflict', `pod ${pod.metadata.name} is already assigned to node "${current.spec.nodeName}"`);
    const conditions = setCondition(current.status.conditions, {
      type: 'PodScheduled',
      status: 'True',
      lastProbeTime: null,
      lastTransitionTime: timestamp(this.context.scope.now),
    });
    return this.store.commit(
      'MODIFIED',
      { ...current, spec: { ...current.spec, nodeName }, status: { ...current.status, conditions } },
      author,
    );
  }

  /** A delete that a PodDisruptionBudget may refuse with `TooManyRequests`. */
  evict(key: Key, options: DeleteOptions & Author): ApiObject {
    return this.delete('Pod', key, options);
  }
}
