import { controllerOf, isDeleting } from '../../model/meta.ts';
import { isReady } from '../../model/pods.ts';
import type { Pod } from '../../model/types/index.ts';
import { getOrCreate } from '../../util/memoize.ts';
import { byRank, Counter, type Member } from '../shared/counter.ts';
import { SortedList } from '../shared/sorted-list.ts';

export const isHealthy = (pod: Pod): boolean => isReady(pod) && !isDeleting(pod);

export const inOrder = (members: Member<Pod>[]): Pod[] => members.toSorted(byRank).map(({ object }) => object);

/** The pods that a budget selects. */
export class BudgetPods extends Counter<Pod> {
  readonly unhealthy = new SortedList<Member<Pod>>(byRank);
  private readonly byController = new Map<string | undefined, SortedList<Member<Pod>>>();

  /** The first pod of each controller, and the first that has none. */
  onePerController(): Pod[] {
    return inOrder([...this.byController.values()].map(({ items }) => items[0]).filter((first) => first !== undefined));
  }

  protected count(member: Member<Pod>, sign: 1 | -1): void {
    const uid = controllerOf(member.object)?.uid;
    const siblings = getOrCreate(this.byController, uid, () => new SortedList<Member<Pod>>(byRank));
    siblings.count(member, sign);
    if (siblings.size === 0) this.byController.delete(uid);
    if (!isHealthy(member.object)) this.unhealthy.count(member, sign);
  }
}
