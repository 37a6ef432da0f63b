import type { Index, Listers } from '../../model/collection.ts';
import type { Discovery } from '../../model/discovery.ts';
import { groupKindOf } from '../../model/group-kind.ts';
import { hasFinalizer, isDeleting, type Key, type Target, toKey } from '../../model/meta.ts';
import type { ApiObject, OwnerReference } from '../../model/types/index.ts';

export const FOREGROUND = 'foregroundDeletion';
export const ORPHAN = 'orphan';

const byUid: Index<ApiObject> = ({ metadata }) => metadata.uid;

export const isDeletingDependents = (object: ApiObject): boolean =>
  isDeleting(object) && hasFinalizer(object, FOREGROUND);

/** By the owner's UID, then the dependent's. */
type Edges = Map<string, Map<string, Target>>;

/** Who owns whom, across every kind. */
export class Graph {
  private readonly dependents: Edges = new Map();
  /** Those that hold up a deletion in the foreground. */
  private readonly blockers: Edges = new Map();

  constructor(
    private readonly objects: Listers,
    private readonly discovery: Discovery,
  ) {}

  link(dependent: ApiObject, key: Key): void {
    for (const { uid, blockOwnerDeletion } of dependent.metadata.ownerReferences ?? []) {
      const target = { kind: groupKindOf(dependent), key };
      connect(this.dependents, uid, dependent.metadata.uid, target);
      if (blockOwnerDeletion) connect(this.blockers, uid, dependent.metadata.uid, target);
    }
  }

  unlink(dependent: ApiObject): void {
    for (const { uid } of dependent.metadata.ownerReferences ?? []) {
      disconnect(this.dependents, uid, dependent.metadata.uid);
      disconnect(this.blockers, uid, dependent.metadata.uid);
    }
  }

  dependentsOf(owner: ApiObject): ApiObject[] {
    const targets = this.dependents.get(owner.metadata.uid)?.values() ?? [];
    return [...targets].map(({ kind, key }) => this.objects.of(kind).get(key)).filter((found) => found !== undefined);
  }

  blockersOf(owner: ApiObject): ReadonlyMap<string, Target> | undefined {
    return this.blockers.get(owner.metadata.uid);
  }

  /** A reference has no namespace: it means the dependent's own. */
  ownerOf(dependent: ApiObject, reference: OwnerReference, objects = this.objects): ApiObject | undefined {
    const kind = this.kindOf(reference);
    const { name, uid } = reference;
    const resource = this.discovery.byKind(kind);
    const owner =
      resource && objects.of(kind).get(toKey(resource.namespaced ? dependent.metadata.namespace : undefined, name));
    return owner?.metadata.uid === uid ? owner : undefined;
  }

  /** The object of that kind and UID, whatever its name and namespace. */
  findByUid(reference: OwnerReference): ApiObject | undefined {
    const kind = this.kindOf(reference);
    return this.discovery.byKind(kind) && this.objects.of(kind).by(byUid, reference.uid)[0];
  }

  /** False where there is no way to look the owner up, so that its absence proves nothing. */
  canResolve(dependent: ApiObject, reference: OwnerReference): boolean {
    const { discovery } = this;
    if (discovery.isRetired(groupKindOf(reference))) return true;
    // Earlier releases remember a deleted owner by its UID alone, and so need no version that is served.
    const isByVersion =
      discovery.release.has('ownerNamespaceChecked') || discovery.unavailable.includes(reference.apiVersion);
    const resource = discovery.byKind(this.kindOf(reference));
    if (!resource || (isByVersion && !discovery.mappingFor({ ...reference, kind: resource.kind }))) return false;
    return !resource.namespaced || dependent.metadata.namespace !== undefined;
  }

  /** A REST mapper also knows each kind in lower case. */
  private kindOf(reference: OwnerReference): string {
    const kind = groupKindOf(reference);
    if (!/^[a-z]/.test(kind)) return kind;
    return this.discovery.all().find(({ groupKind }) => groupKind.toLowerCase() === kind)?.groupKind ?? kind;
  }
}

function connect(edges: Edges, owner: string, dependent: string, target: Target): void {
  if (!edges.get(owner)?.set(dependent, target)) edges.set(owner, new Map([[dependent, target]]));
}

function disconnect(edges: Edges, owner: string, dependent: string): void {
  const siblings = edges.get(owner);
  if (siblings?.delete(dependent) && siblings.size === 0) edges.delete(owner);
}
