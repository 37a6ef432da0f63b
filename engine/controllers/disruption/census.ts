import type { Lister } from '../../model/collection.ts';
import { controllerOf, isDeleting } from '../../model/meta.ts';
import { isReady } from '../../model/pods.ts';
import type { Pod, PodDisruptionBudget } from '../../model/types/index.ts';
import { byRank, inOrder, type Member, Selection } from '../shared/selection.ts';
import { Sorted } from '../shared/sorted.ts';

export const isHealthy = (pod: Pod): boolean => isReady(pod) && !isDeleting(pod);

/** The pods that one version of a budget's spec selects. */
export class Census {
  readonly pods: Selection<Pod>;
  readonly unhealthy = new Sorted<Member<Pod>>(byRank);
  /** By the controller's UID. */
  private readonly families = new Map<string | undefined, Sorted<Member<Pod>>>();

  constructor(
    readonly budget: PodDisruptionBudget,
    pods: Lister<Pod>,
  ) {
    this.pods = new Selection(pods, budget.metadata.namespace, budget.spec.selector, (member) => this.count(member));
  }

  /** The first pod of each controller, and the first that has none. */
  representatives(): Pod[] {
    return inOrder([...this.families.values()].flatMap(({ items }) => items[0] ?? []));
  }

  private count(member: Member<Pod>): () => void {
    const uid = controllerOf(member.object)?.uid;
    const family = this.families.get(uid) ?? new Sorted<Member<Pod>>(byRank);
    this.families.set(uid, family);
    const leaveFamily = family.add(member);
    const leaveUnhealthy = isHealthy(member.object) ? undefined : this.unhealthy.add(member);
    return () => {
      leaveUnhealthy?.();
      leaveFamily();
      if (family.items.length === 0) this.families.delete(uid);
    };
  }
}
