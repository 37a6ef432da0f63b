import type { Stream } from '../kernel/random.ts';
import { admitCreate, admitUpdate } from './admission/index.ts';
import { checkLimits } from './admission/limit-range.ts';
import type { Request } from './admission/request.ts';
import { chargeQuotas } from './admission/resource-quota.ts';
import type { Context } from './context.ts';
import { withDefaults } from './defaults/index.ts';
import { ApiError } from './errors.ts';
import type { Discovery } from './kinds.ts';
import { isKind, toKey } from './meta.ts';
import { nameSuffix, newUid } from './names.ts';
import { allocate } from './services.ts';
import type { Store } from './store.ts';
import { hasGeneration, initialStatus, prepareForCreate, prepareForUpdate } from './strategy.ts';
import { timestamp } from './time.ts';
import type { ApiObject, Draft, ObjectMeta, ResourceQuota } from './types/index.ts';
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
  /** Events are many, and nothing depends on which of them gets which UID. */
  private readonly eventUids: Stream;

  constructor(
    private readonly context: Context,
    private readonly store: Store,
    private readonly discovery: Discovery,
  ) {
    this.eventUids = context.random.stream('uid');
  }

  created(draft: Draft): Admitted {
    const { release, scope } = this.context;
    const fresh = this.withIdentity(draft);
    const { kind, metadata } = fresh;
    // The mutating plugins run before a name is generated.
    const early = this.request(kind, draft.metadata.name ?? metadata.generateName ?? '');
    const admitted = admitCreate(this.defaulted(fresh), early);
    if (kind === 'Event' && metadata.name) return { object: admitted, quotas: [] };
    const prepared = prepareForCreate(admitted, release, scope.now);
    validateCreate(prepared, release);
    const object = isKind(prepared, 'Service') ? allocate(prepared, undefined, this.store, this.context) : prepared;
    const request = this.request(kind, metadata.name);
    checkLimits(object, request);
    return { object, quotas: chargeQuotas(object, undefined, request) };
  }

  /** `given` has the metadata that the server owns, and the status, of `old`. */
  updated(given: ApiObject, old: ApiObject): Admitted {
    const request = this.request(old.kind, old.metadata.name);
    const keepsSpec = given.spec !== undefined && given.spec === old.spec && old.kind !== 'Namespace';
    let object = keepsSpec
      ? { ...given, apiVersion: old.apiVersion }
      : admitUpdate(this.defaulted(given), old, request);
    if (!keepsSpec && isKind(object, 'Service') && isKind(old, 'Service'))
      object = allocate(object, old, this.store, this.context);
    object = prepareForUpdate(object, old);
    validateUpdate(object, old, this.context.release);
    return { object, quotas: keepsSpec ? [] : chargeQuotas(object, old, request) };
  }

  private withIdentity(draft: Draft): ApiObject {
    const { kind, metadata: given } = draft;
    const namespace = this.discovery.byKind(kind)?.namespaced === false ? undefined : (given.namespace ?? 'default');
    const name = given.name ?? this.generateName(kind, namespace, given.generateName);
    const metadata: ObjectMeta = {
      name,
      generateName: given.generateName,
      namespace,
      uid: newUid(kind === 'Event' ? this.eventUids : this.context.random.fresh(kind, toKey(namespace, name))),
      resourceVersion: '',
      generation: hasGeneration(kind, this.context.release) ? 1 : undefined,
      creationTimestamp: timestamp(this.context.scope.now),
      labels: given.labels,
      annotations: given.annotations,
      ownerReferences: given.ownerReferences,
      finalizers: given.finalizers,
    };
    const status = initialStatus(kind, 'status' in draft ? draft.status : undefined);
    return Object.assign({}, draft, { metadata, status });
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
    const versions = this.discovery.byKind(object.kind)?.versions ?? [object.apiVersion];
    const [apiVersion] = versions;
    const filled = withDefaults(
      versions.includes(object.apiVersion) ? object : { ...object, apiVersion },
      this.context.release,
    );
    return filled.apiVersion === apiVersion ? filled : { ...filled, apiVersion };
  }

  private request(kind: string, name: string): Request {
    const { scope, release, random, journal } = this.context;
    const forbidden = (why: string): ApiError =>
      new ApiError('Forbidden', `${this.discovery.qualified(kind)} "${name}" is forbidden: ${why}`);
    return { scope, release, random, journal, store: this.store, forbidden };
  }
}
