import { matches } from '../../model/labels.ts';
import { availableAt, isReady } from '../../model/pods.ts';
import type { Draft, Pod, ReplicaSet, ReplicationController } from '../../model/types/index.ts';
import type { Unavailability } from '../shared/availability.ts';
import { byRank, Counter, type Member } from '../shared/counter.ts';
import { MOST_NAMED } from '../shared/explain.ts';
import { SortedList } from '../shared/sorted-list.ts';

export type Replicated = ReplicaSet | ReplicationController;

/** The pods of a set that are neither finished nor terminating. */
export class ActivePods extends Counter<Pod> {
  fullyLabeled = 0;
  /** What new pods are made from. The API server is quicker with a draft that it has seen before. */
  draft: Draft<Pod> | undefined;
  private readonly unready = new SortedList<Member<Pod>>(byRank);
  /** Kept only with `minReadySeconds`. The first to have become Ready comes first. */
  private readonly ready = new SortedList<Member<Pod>>(
    (a, b) => availableAt(a.object) - availableAt(b.object) || byRank(a, b),
  );

  constructor(private readonly owner: Replicated) {
    super();
  }

  /** Whether this version of the set counts its pods by the same rules. */
  isFor({ metadata, spec }: Replicated): boolean {
    const { selector, template, minReadySeconds } = this.owner.spec;
    const isSame = spec.selector === selector && spec.template === template && spec.minReadySeconds === minReadySeconds;
    return isSame && metadata.uid === this.owner.metadata.uid;
  }

  all(): Pod[] {
    return Array.from(this.members.values(), ({ object }) => object);
  }

  unavailabilityAt(now: number): Unavailability {
    const { items } = this.ready;
    const available =
      items.findLastIndex(({ object }) => availableAt(object, this.owner.spec.minReadySeconds) <= now) + 1;
    return {
      unready: this.unready.items.length,
      someUnready: this.unready.items.slice(0, MOST_NAMED).map(({ object }) => object),
      notYetAvailable: items.length - available,
      next: items[available]?.object,
    };
  }

  protected count(member: Member<Pod>, sign: 1 | -1): void {
    const { template, minReadySeconds } = this.owner.spec;
    const [wanted, { labels }] = [template.metadata?.labels, member.object.metadata];
    if (labels === wanted || matches({ matchLabels: wanted }, labels)) this.fullyLabeled += sign;
    if (!isReady(member.object)) this.unready.count(member, sign);
    else if (minReadySeconds) this.ready.count(member, sign);
  }
}
