import { ApiError, noSuchResource } from '../model/errors.ts';
import { groupKindOf } from '../model/group-kind.ts';
import { controllerOf, isKind, toKey, withMeta, withParts } from '../model/meta.ts';
import { timestamp } from '../model/time.ts';
import type { ApiObject, Draft, ObjectMeta, Pod, ResourceQuota } from '../model/types/index.ts';
import { isEqual, isRecord } from '../util/json.ts';
import { admitCreate, admitUpdate, POLICY_KINDS, review } from './admission/index.ts';
import { checkLimits } from './admission/limit-range.ts';
import type { Admission } from './admission/request.ts';
import { chargeQuotas } from './admission/resource-quota.ts';
import { Catalog } from './catalog.ts';
import type { Context } from './context.ts';
import { withEphemeralContainers } from './ephemeral-containers.lazy.ts';
import { nameSuffix, newUid } from './names.ts';
import { checkResize, withResize } from './resize.lazy.ts';
import type { Store } from './store.ts';
import { validateCreate, validateUpdate } from './validation/index.ts';

const MAX_GENERATED_NAME_PREFIX = 58;
const NAME_ATTEMPTS = 8;

/** An object that may be stored, with the quotas that it draws on as they will then be. */
export interface Admitted {
  object: ApiObject;
  quotas: ResourceQuota[];
}

/** The way from a request to an object that may be stored: defaults, admission, strategy and validation. */
export class Registry {
  /** A controller makes many pods from one draft. The first one's result is reused until a policy changes. */
  private readonly checkedPods = new WeakMap<Draft, { policies: number; pod: ApiObject }>();
  /** The pods of a CronJob's Jobs come from drafts of their own, but from one spec. */
  private readonly checkedSpecs = new WeakMap<object, number>();

  constructor(
    private readonly context: Context,
    private readonly store: Store,
    private readonly discovery: Catalog,
  ) {}

  /** `isKnownValid` is for the server's own constant objects, so that a run need not load the rules of their kinds. */
  created(draft: Draft, warn?: Admission['warn'], isKnownValid = false): Admitted {
    const metadata = this.identityOf(draft);
    if (this.discovery.rulesFor(draft).expires && metadata.name)
      return { object: this.admitted({ ...draft, metadata }, metadata.name), quotas: [] };
    const object = this.likeEarlierPod(draft, metadata) ?? this.checked(draft, metadata, warn, isKnownValid);
    return { object, quotas: chargeQuotas(object, undefined, this.admission(groupKindOf(draft), metadata.name)) };
  }

  /** What `created` would have made of a component's Event at that time, in a namespace that takes it. */
  createdEvent(draft: Draft, time: number): ApiObject {
    return { ...draft, metadata: this.identityOf(draft, time) };
  }

  /** `given` has the metadata that the server owns, and the status, of `old`. */
  updated(given: ApiObject, old: ApiObject, warn?: Admission['warn']): Admitted {
    const request = this.admission(groupKindOf(old), old.metadata.name, warn);
    const rules = this.discovery.rulesFor(old);
    const keepsSpec = given.spec !== undefined && given.spec === old.spec;
    let object = keepsSpec
      ? { ...given, apiVersion: old.apiVersion }
      : admitUpdate(this.defaulted(given), old, request);
    if (!keepsSpec) object = rules.allocate?.(object, old, this.store, this.context) ?? object;
    object = withNextGeneration(object, old);
    object = rules.prepareForUpdate?.(object, old, this.context) ?? object;
    validateUpdate(rules, object, old, this.context.release);
    if (!keepsSpec && isKind(object, 'PersistentVolumeClaim')) checkLimits(object, request);
    if (warn || !keepsSpec) review(object, old, request);
    return { object, quotas: keepsSpec ? [] : chargeQuotas(object, old, request) };
  }

  debugged(given: Pod, old: Pod, warn: Admission['warn']): Admitted {
    if (!this.context.release.has('ephemeralContainers')) throw noSuchResource();
    const object = withEphemeralContainers(given, old, this.context.release);
    review(object, old, this.admission('Pod', old.metadata.name, warn));
    return { object, quotas: [] };
  }

  resized(given: Pod, old: Pod): Admitted {
    const { release } = this.context;
    const request = this.admission('Pod', old.metadata.name);
    const object = withNextGeneration(this.defaulted(withResize(old, given, release)), old);
    if (!isKind(object, 'Pod')) throw noSuchResource();
    // What may change is for `checkResize` to say, so the pod is validated against a copy of itself.
    validateUpdate(this.discovery.rulesFor(old), object, { ...object, spec: { ...object.spec } }, release);
    checkResize(object, old, request);
    return { object, quotas: chargeQuotas(object, old, request) };
  }

  private checked(draft: Draft, metadata: ObjectMeta, warn: Admission['warn'], isKnownValid: boolean): ApiObject {
    const kind = groupKindOf(draft);
    const rules = this.discovery.rulesFor(draft);
    const status = rules.initialStatus?.('status' in draft ? draft.status : undefined);
    // The mutating plugins run before a name is generated.
    const earlyName = draft.metadata.name ?? metadata.generateName ?? '';
    const admitted = this.admitted(Object.assign({}, draft, { metadata, status }), earlyName);
    const prepared = rules.prepareForCreate?.(admitted, this.context) ?? admitted;
    const spec = isKind(prepared, 'Pod') && controllerOf(prepared) && isRecord(draft.spec) && draft.spec;
    const hasValidBody = spec && this.checkedSpecs.get(spec) === this.policies;
    if (!isKnownValid) validateCreate(rules, prepared, this.context.release, hasValidBody);
    if (spec) this.checkedSpecs.set(spec, this.policies);
    const object = rules.allocate?.(prepared, undefined, this.store, this.context) ?? prepared;
    const request = this.admission(kind, metadata.name, warn);
    checkLimits(object, request);
    review(object, undefined, request);
    if (kind === 'Pod' && !draft.metadata.name) this.checkedPods.set(draft, { policies: this.policies, pod: object });
    return object;
  }

  private likeEarlierPod(draft: Draft, metadata: ObjectMeta): ApiObject | undefined {
    const earlier = this.checkedPods.get(draft);
    if (earlier?.policies !== this.policies) return undefined;
    const { pod } = earlier;
    metadata.annotations = pod.metadata.annotations;
    return this.discovery.rulesFor(pod).prepareForCreate?.(withParts(pod, metadata, pod.spec, undefined), this.context);
  }

  /** Changes whenever an object that admission reads does. */
  private get policies(): number {
    return POLICY_KINDS.reduce((sum, kind) => sum + this.store.of(kind).revision, 0);
  }

  private admitted(object: ApiObject, name: string): ApiObject {
    return admitCreate(this.defaulted(object), this.admission(groupKindOf(object), name));
  }

  /** In the shape of `copyOfMeta`. */
  private identityOf(draft: Draft, time = this.context.scope.now): ObjectMeta {
    const kind = groupKindOf(draft);
    const given = draft.metadata;
    const { generation = true, expires } = this.discovery.rulesFor(draft);
    const namespace = this.discovery.byKind(kind)?.namespaced === false ? undefined : (given.namespace ?? 'default');
    const name = given.name ?? this.generateName(kind, namespace, given.generateName);
    const key = toKey(namespace, name);
    const { random } = this.context;
    return {
      name,
      generateName: given.generateName,
      namespace,
      // An Event's must not depend on when it is built.
      uid: newUid(expires ? random.stream(`${time}`, key) : random.fresh(draft.kind, key)),
      resourceVersion: '',
      generation: generation && (generation === true || this.context.release.has(generation)) ? 1 : undefined,
      creationTimestamp: timestamp(time),
      deletionTimestamp: undefined,
      deletionGracePeriodSeconds: undefined,
      labels: given.labels,
      annotations: given.annotations,
      ownerReferences: given.ownerReferences,
      finalizers: given.finalizers,
      managedFields: undefined,
    };
  }

  private generateName(kind: string, namespace: string | undefined, prefix: string | undefined): string {
    if (!prefix) return '';
    const stream = this.context.random.fresh('name', toKey(namespace, prefix));
    for (let attempt = 1; ; attempt++) {
      const name = prefix.slice(0, MAX_GENERATED_NAME_PREFIX) + nameSuffix(stream, this.context.release);
      if (attempt === NAME_ATTEMPTS || !this.store.of(kind).get(toKey(namespace, name))) return name;
    }
  }

  /** Takes the defaults of the object's own version if the release serves it, and ends in the preferred version. */
  private defaulted(object: ApiObject): ApiObject {
    const resource = this.discovery.mappingFor(object) ?? this.discovery.byKind(groupKindOf(object));
    const versions = resource?.versions ?? [object.apiVersion];
    const [apiVersion] = versions;
    const served = versions.includes(object.apiVersion) ? object : { ...object, apiVersion };
    const filled = this.discovery.rulesFor(served).setDefaults?.(served, this.context.release) ?? served;
    return filled.apiVersion === apiVersion ? filled : { ...filled, apiVersion };
  }

  private admission(kind: string, name: string, warn?: Admission['warn']): Admission {
    const { scope, release, flags, latencies, random, journal } = this.context;
    const { store, discovery } = this;
    const forbidden = (why: string): ApiError =>
      new ApiError('Forbidden', `${discovery.qualified(kind)} "${name}" is forbidden: ${why}`);
    return { scope, release, flags, latencies, random, journal, store, discovery, forbidden, warn };
  }
}

function withNextGeneration(object: ApiObject, old: ApiObject): ApiObject {
  const { generation } = old.metadata;
  if (!generation || isEqual({ ...object, apiVersion: old.apiVersion, metadata: old.metadata }, old)) return object;
  return withMeta(object, { generation: generation + 1 });
}
