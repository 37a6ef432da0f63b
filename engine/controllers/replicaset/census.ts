import { matches } from '../../model/labels.ts';
import { type Key, keyOf } from '../../model/meta.ts';
import { availableAt, isActive, isReady } from '../../model/pods.ts';
import type { Draft, Pod, ReplicaSet, ReplicationController } from '../../model/types/index.ts';
import type { Shortfall } from '../shared/availability.ts';
import { MOST_NAMED } from '../shared/explain.ts';
import { byRank } from '../shared/selection.ts';
import { Sorted } from '../shared/sorted.ts';

export type Replicated = ReplicaSet | ReplicationController;

/** What a sync needs to know of a set's active pods. */
export interface Count {
  active: number;
  fullyLabeled: number;
  /** Of the pods as they were counted, at that time or a later one. */
  shortfallAt(time: number): Shortfall;
}

interface Unavailable {
  key: Key;
  pod: Pod;
  /** Orders the pods by when they joined the unavailable. */
  rank: number;
  /** When it will be available. Infinity while it is not Ready. */
  due: number;
}

/** A set's active pods, kept sorted as their events come, so that the sync of a large set need not visit them all. */
export class Census {
  readonly active = new Map<Key, Pod>();
  /** What new pods are made from. The API server is quicker with a draft that it has met. */
  draft: Draft<Pod> | undefined;
  private readonly unavailable = new Map<Key, { rank: number; leave: () => void }>();
  private readonly unready = new Sorted<Unavailable>(byRank);
  private readonly young = new Sorted<Unavailable>((a, b) => a.due - b.due || byRank(a, b));
  private ranks = 0;
  private readonly mislabeled = new Set<Key>();

  constructor(
    private readonly set: Replicated,
    pods: readonly Pod[],
  ) {
    for (const pod of pods) this.note(keyOf(pod), pod);
  }

  /** Whether it was taken by the rules that this version of the set has. */
  holdsFor({ metadata, spec }: Replicated): boolean {
    const { selector, template, minReadySeconds } = this.set.spec;
    const isSame = spec.selector === selector && spec.template === template && spec.minReadySeconds === minReadySeconds;
    return isSame && metadata.uid === this.set.metadata.uid;
  }

  note(key: Key, pod: Pod | undefined): void {
    const rank = this.takeOut(key) ?? this.ranks++;
    if (!pod || !isActive(pod)) {
      this.active.delete(key);
      this.mislabeled.delete(key);
      return;
    }
    const { template, minReadySeconds } = this.set.spec;
    const [wanted, { labels }] = [template.metadata?.labels, pod.metadata];
    if (labels !== wanted && !matches({ matchLabels: wanted }, labels)) this.mislabeled.add(key);
    this.active.set(key, pod);
    const ready = isReady(pod);
    if (ready && !minReadySeconds) return;
    const entry = { key, pod, rank, due: availableAt(pod, minReadySeconds) };
    this.unavailable.set(key, { rank, leave: (ready ? this.young : this.unready).add(entry) });
  }

  count(now: number): Count {
    const { items } = this.young;
    while (items[0] && items[0].due <= now) this.takeOut(items[0].key);
    const young = [...items];
    const unready = this.unready.items.length;
    const someUnready = this.unready.items.slice(0, MOST_NAMED).map(({ pod }) => pod);
    return {
      active: this.active.size,
      fullyLabeled: this.active.size - this.mislabeled.size,
      shortfallAt(time) {
        const first = young.findIndex(({ due }) => due > time);
        return { unready, someUnready, young: first < 0 ? 0 : young.length - first, next: young[first]?.pod };
      },
    };
  }

  /** Gives the rank that the pod had among the unavailable, if it was one. */
  private takeOut(key: Key): number | undefined {
    const known = this.unavailable.get(key);
    known?.leave();
    this.unavailable.delete(key);
    return known?.rank;
  }
}
