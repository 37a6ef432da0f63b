import type { Change } from '../../client/informer.ts';
import type { Task } from '../../kernel/task.ts';
import { matches, selectorOf } from '../../model/labels.ts';
import { controllerOf, type Key, keyOf } from '../../model/meta.ts';
import type { ApiObject, ObjectOf, Pod } from '../../model/types/index.ts';
import type { ControllerContext } from '../context.ts';
import type { Counter } from './counter.ts';
import type { Filters, Ownership, OwnerKind } from './ownership.ts';

/** `isFor` tells whether a version of the owner counts its pods by the same rules. */
type Totals<Owner> = Counter<Pod> & { isFor(owner: Owner): boolean };

/** The totals over each owner's pods. They are dropped whenever pods may have to be adopted or released. */
export class ClaimedPods<Kind extends OwnerKind, T extends Totals<ObjectOf<Kind>>> {
  private readonly totals = new Map<Key, T>();

  constructor(
    private readonly context: ControllerContext,
    private readonly ownership: Ownership<Kind, 'Pod'>,
    private readonly create: (owner: ObjectOf<Kind>) => T,
  ) {}

  /** For what `ownership.watch` tells. */
  observe(owner: ObjectOf<Kind>, change: Change<Pod> | undefined): void {
    if (change && needsNoClaim(owner, change)) this.totals.get(keyOf(owner))?.touch(change.key);
    else this.forget(keyOf(owner));
  }

  get(key: Key): T | undefined {
    return this.totals.get(key);
  }

  forget(key: Key): void {
    this.totals.delete(key);
  }

  /** Upstream's claimPods. */
  *claim(owner: ObjectOf<Kind>, filters: Filters<Pod>): Task<T> {
    const { scope, informers } = this.context;
    const { among, requires } = filters;
    const known = this.totals.get(keyOf(owner));
    if (known?.isFor(owner)) {
      const cache = informers.of('Pod');
      let mustRelease = false;
      known.refresh((key) => {
        const pod = cache.get(key);
        if (!pod || among?.(pod) === false || controllerOf(pod)?.uid !== owner.metadata.uid) return undefined;
        if (requires?.(pod) === false) mustRelease = true;
        return pod;
      });
      if (!mustRelease) return known;
      this.forget(keyOf(owner));
    }
    const { now } = scope;
    const pods = this.create(owner);
    for (const pod of yield* this.ownership.claim(owner, filters)) pods.set(keyOf(pod), pod);
    // If adopting or releasing pods took time, events have been missed meanwhile, so the count is not kept.
    if (this.ownership.byControllerRef && scope.now === now) this.totals.set(keyOf(owner), pods);
    else this.forget(keyOf(owner));
    return pods;
  }
}

/** Whether the change leaves nothing to adopt or release. */
const needsNoClaim = (owner: ApiObject, { old, last }: Change<Pod>): boolean =>
  old ? old.metadata.labels === last.metadata.labels : matches(selectorOf(owner), last.metadata.labels);
