import type { Change, Informer } from '../../client/informer.ts';
import type { Task } from '../../kernel/task.ts';
import { byController, type Lister, orphansByNamespace } from '../../model/collection.ts';
import { ApiError, ignoring } from '../../model/errors.ts';
import { matches, selectorOf } from '../../model/labels.ts';
import {
  controllerOf,
  controllerReference,
  isDeleting,
  isKind,
  type Key,
  keyOf,
  toKey,
  unlessEmpty,
  withMeta,
} from '../../model/meta.ts';
import { oldestFirst } from '../../model/templates.ts';
import type { ApiObject, ObjectOf, OwnerReference } from '../../model/types/index.ts';
import { isEqual } from '../../util/json.ts';
import type { ControllerContext } from '../context.ts';
import { Selection } from './selection.ts';

export type OwnerKind = 'DaemonSet' | 'Deployment' | 'Job' | 'ReplicaSet' | 'ReplicationController' | 'StatefulSet';

export interface Filters<T> {
  /** What an object must meet besides the selector. */
  requires?: (object: T) => boolean;
  /** Other objects are left out, and neither adopted nor released. */
  among?: (object: T) => boolean;
}

/** Which objects of one kind belong to which owners of another: upstream's ControllerRefManager. */
export class Ownership<Owner extends OwnerKind, Kind extends string> {
  private readonly owners: Informer<Owner>;
  private readonly dependents: Informer<Kind>;
  private readonly selection: Selection<Owner>;

  constructor(
    private readonly context: ControllerContext,
    private readonly ownerKind: Owner,
    private readonly kind: Kind,
    /** Without it, an owner has everything that its selector matches. */
    readonly byControllerRef: boolean,
    /** Added on adoption and removed on release. */
    private readonly finalizer?: string,
  ) {
    this.owners = context.informers.of(ownerKind);
    this.dependents = context.informers.of(kind);
    this.selection = new Selection(this.owners);
  }

  /** The owner's objects, after it has adopted the orphans that match and released what no longer does. */
  *claim(owner: ObjectOf<Owner>, { requires, among }: Filters<ObjectOf<Kind>> = {}): Task<ObjectOf<Kind>[]> {
    const selector = selectorOf(owner);
    const fits = (object: ObjectOf<Kind>): boolean =>
      matches(selector, object.metadata.labels) && (requires?.(object) ?? true);
    const own = among ? this.of(owner).filter(among) : this.of(owner);
    if (!this.byControllerRef) return requires ? own.filter(requires) : own;

    const claimed: ObjectOf<Kind>[] = [];
    for (const object of own) {
      if (fits(object)) claimed.push(object);
      else if (!isDeleting(owner)) yield* this.release(owner, object);
    }
    const orphans = this.dependents
      .by(orphansByNamespace, owner.metadata.namespace ?? '')
      .filter((object) => fits(object) && !isDeleting(object) && (among?.(object) ?? true));
    if (orphans.length === 0 || isDeleting(owner)) return claimed;
    yield* this.checkCanAdopt(owner);
    for (const orphan of orphans) if (yield* this.adopt(owner, orphan)) claimed.push(orphan);
    return claimed;
  }

  /** The owner's objects as the cache has them. */
  of(owner: ObjectOf<Owner>): ObjectOf<Kind>[] {
    const { namespace, uid } = owner.metadata;
    if (!this.byControllerRef) return this.dependents.matching(namespace, selectorOf(owner));
    return this.dependents.by(byController, uid).filter(({ metadata }) => metadata.namespace === namespace);
  }

  /** The object's controller. Without owner references, it is the oldest owner whose selector matches. */
  ownerOf(object: ApiObject): ObjectOf<Owner> | undefined {
    if (!this.byControllerRef) return this.selecting(object)[0];
    const reference = controllerOf(object);
    return reference && isKind(reference, this.ownerKind) ? resolveOwner(this.owners, object, reference) : undefined;
  }

  /** The owners whose selectors match, oldest first. */
  selecting(object: ApiObject): ObjectOf<Owner>[] {
    return this.selection.ownersOf(object).toSorted(oldestFirst);
  }

  /**
   * Tells each owner that a change concerns: the object's own, the one that it has left, and any that could adopt it.
   * `change` is given to its own owner only.
   */
  watch(handler: (owner: ObjectOf<Owner>, change?: Change<ObjectOf<Kind>>) => void): void {
    this.dependents.on((change) => {
      if (this.owners.size === 0) return;
      const { old, object, last } = change;
      const owner = this.ownerOf(last);
      if (owner) handler(owner, change);
      if (!object || (old && belongAlike(old, last))) return;
      const former = old && this.ownerOf(old);
      if (former && former !== owner) handler(former);
      if (this.byControllerRef && !controllerOf(last) && !isDeleting(last))
        for (const candidate of this.selecting(last)) handler(candidate);
    });
  }

  /** The cache may still show a deleted owner. The garbage collector would delete whatever such an owner adopts. */
  private *checkCanAdopt(owner: ApiObject): Task {
    const fresh = yield* this.context.client.get(owner.kind, keyOf(owner));
    if (fresh.metadata.uid !== owner.metadata.uid || isDeleting(fresh))
      throw new ApiError('Conflict', `${owner.kind} ${keyOf(owner)} has just been deleted`);
  }

  private adopt(owner: ApiObject, orphan: ApiObject): Task<ObjectOf<Kind> | undefined> {
    const { finalizer } = this;
    return this.patch(orphan, `It has no controller, and matches the selector of ${owner.metadata.name}`, (current) => {
      const { ownerReferences = [], finalizers } = current.metadata;
      const others = ownerReferences.filter(({ uid }) => uid !== owner.metadata.uid);
      if (others.some(({ controller }) => controller))
        throw new ApiError('Invalid', 'Only one reference can have Controller set to true');
      return withMeta(current, {
        ownerReferences: [...others, controllerReference(owner)],
        finalizers: finalizer ? [...new Set(finalizers).add(finalizer)] : finalizers,
      });
    });
  }

  private release(owner: ApiObject, object: ApiObject): Task<unknown> {
    return this.patch(object, `It no longer matches the selector of ${owner.metadata.name}`, (current) => {
      const { ownerReferences, finalizers } = current.metadata;
      return withMeta(current, {
        ownerReferences: unlessEmpty(ownerReferences?.filter(({ uid }) => uid !== owner.metadata.uid)),
        finalizers: unlessEmpty(finalizers?.filter((name) => name !== this.finalizer)),
      });
    });
  }

  /** Gives undefined if the object is gone, or another has its name. */
  private patch(
    object: ApiObject,
    reason: string,
    change: (current: ObjectOf<Kind>) => ObjectOf<Kind>,
  ): Task<ObjectOf<Kind> | undefined> {
    const ifSame = (current: ObjectOf<Kind>): ObjectOf<Kind> => {
      if (current.metadata.uid !== object.metadata.uid) throw new ApiError('NotFound', `${keyOf(object)} was replaced`);
      return change(current);
    };
    return ignoring(['NotFound'], this.context.client.patch(this.kind, keyOf(object), ifSame, reason));
  }
}

/** Upstream's resolveControllerRef. It ignores another object that has taken the owner's name. */
export function resolveOwner<T extends ApiObject>(owners: Lister<T>, dependent: ApiObject, reference: OwnerReference) {
  const owner = owners.get(toKey(dependent.metadata.namespace, reference.name));
  return owner?.metadata.uid === reference.uid ? owner : undefined;
}

/** The key of the object's controller, if that is of this kind. */
export function controllerKeyOf(object: ApiObject, kind: string): Key | undefined {
  const reference = controllerOf(object);
  return reference && isKind(reference, kind) ? toKey(object.metadata.namespace, reference.name) : undefined;
}

const belongAlike = ({ metadata: a }: ApiObject, { metadata: b }: ApiObject): boolean =>
  (a.labels === b.labels && a.ownerReferences === b.ownerReferences) ||
  (isEqual(a.labels, b.labels) && isEqual(a.ownerReferences, b.ownerReferences));
