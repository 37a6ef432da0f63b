import type { Index, Objects } from '../../api/collection.ts';
import type { Discovery } from '../../api/kinds.ts';
import { hasFinalizer, isDeleting, type Target, targetOf, toKey } from '../../api/meta.ts';
import type { ApiObject, OwnerReference } from '../../api/types/index.ts';

export const FOREGROUND = 'foregroundDeletion';
export const ORPHAN = 'orphan';

const byUid: Index<ApiObject> = ({ metadata }) => metadata.uid;

export const isDeletingDependents = (object: ApiObject): boolean =>
  isDeleting(object) && hasFinalizer(object, FOREGROUND);

/** Who owns whom, across every kind. */
export class Graph {
  /** By the owner's UID, then the dependent's. */
  private readonly dependents = new Map<string, Map<string, Target>>();

  constructor(
    private readonly objects: Objects,
    private readonly discovery: Discovery,
  ) {}

  link(dependent: ApiObject): void {
    for (const { uid } of dependent.metadata.ownerReferences ?? [])
      this.dependents.set(
        uid,
        (this.dependents.get(uid) ?? new Map()).set(dependent.metadata.uid, targetOf(dependent)),
      );
  }

  unlink(dependent: ApiObject): void {
    for (const { uid } of dependent.metadata.ownerReferences ?? []) {
      const siblings = this.dependents.get(uid);
      if (siblings?.delete(dependent.metadata.uid) && siblings.size === 0) this.dependents.delete(uid);
    }
  }

  dependentsOf(owner: ApiObject): ApiObject[] {
    const targets = this.dependents.get(owner.metadata.uid)?.values() ?? [];
    return [...targets].flatMap(({ kind, key }) => this.objects.of(kind).get(key) ?? []);
  }

  /** A reference has no namespace: it means the dependent's own. */
  ownerOf(dependent: ApiObject, { kind, name, uid }: OwnerReference): ApiObject | undefined {
    const resource = this.discovery.byKind(kind);
    const owner =
      resource &&
      this.objects.of(kind).get(toKey(resource.namespaced ? dependent.metadata.namespace : undefined, name));
    return owner?.metadata.uid === uid ? owner : undefined;
  }

  existsAnywhere({ kind, uid }: OwnerReference): boolean {
    return this.discovery.byKind(kind) !== undefined && this.objects.of(kind).count(byUid, uid) > 0;
  }

  /** False where there is no way to look the owner up, so that its absence proves nothing. */
  canResolve(dependent: ApiObject, { kind }: OwnerReference): boolean {
    const resource = this.discovery.byKind(kind);
    return resource !== undefined && (!resource.namespaced || dependent.metadata.namespace !== undefined);
  }
}
