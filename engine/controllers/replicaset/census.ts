import { matches } from '../../api/labels.ts';
import { type Key, keyOf } from '../../api/meta.ts';
import { isActive, isAvailable, isReady } from '../../api/pods.ts';
import type { Draft, Pod, ReplicaSet, ReplicationController } from '../../api/types/index.ts';

export type Replicated = ReplicaSet | ReplicationController;

/** What a sync needs to know of a set's active pods. */
export interface Count {
  active: number;
  fullyLabeled: number;
  /** Not Ready, or not yet for minReadySeconds. */
  unavailable: Pod[];
}

/** A set's active pods, kept sorted as their events come, so that the sync of a large set need not visit them all. */
export class Census {
  readonly active = new Map<Key, Pod>();
  /** What new pods are made from. The API server is quicker with a draft that it has met. */
  draft: Draft<Pod> | undefined;
  private readonly unavailable = new Map<Key, Pod>();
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
    if (!pod || !isActive(pod)) {
      for (const group of [this.active, this.unavailable, this.mislabeled]) group.delete(key);
      return;
    }
    const { template, minReadySeconds } = this.set.spec;
    const [wanted, { labels }] = [template.metadata?.labels, pod.metadata];
    if (labels !== wanted && !matches({ matchLabels: wanted }, labels)) this.mislabeled.add(key);
    if (minReadySeconds || !isReady(pod)) this.unavailable.set(key, pod);
    else this.unavailable.delete(key);
    this.active.set(key, pod);
  }

  count(now: number): Count {
    const { minReadySeconds } = this.set.spec;
    for (const [key, pod] of minReadySeconds ? this.unavailable : []) {
      if (isAvailable(pod, minReadySeconds, now)) this.unavailable.delete(key);
    }
    const active = this.active.size;
    return { active, fullyLabeled: active - this.mislabeled.size, unavailable: [...this.unavailable.values()] };
  }
}
