import { SECOND } from '../kernel/task.ts';
import type { Release } from '../config/releases.ts';
import { isDeleting, isKind, unlessEmpty, withMeta } from '../model/meta.ts';
import { isFinished } from '../model/pods.ts';
import { timeOf, timestamp } from '../model/time.ts';
import type { ApiObject } from '../model/types/index.ts';

export interface DeleteOptions {
  gracePeriodSeconds?: number;
  /** Without it, Jobs, ReplicationControllers and the beta workloads orphan their dependents. */
  propagation?: 'Background' | 'Foreground' | 'Orphan';
  /** A precondition: a newer object of the same name is refused with a Conflict. */
  uid?: string;
  dryRun?: boolean;
}

const MAX_GRACE_SECONDS = 100_000_000_000;
const FINALIZERS = { Foreground: 'foregroundDeletion', Orphan: 'orphan', Background: undefined };
const ORPHANING = /^(Job |ReplicationController |CronJob .*beta|(Deployment|\w+Set) .*beta)/;

/** The object as a delete call leaves it. */
export function markedForDeletion(old: ApiObject, options: DeleteOptions, release: Release, now: number): ApiObject {
  const { deletionTimestamp, deletionGracePeriodSeconds: given = 0, generation } = old.metadata;
  const asked = options.gracePeriodSeconds && usable(options.gracePeriodSeconds);
  if (given > 0 && (asked === undefined || asked >= given)) return old;
  const finalizers = release.has('garbageCollector') ? finalizersFor(old, options) : old.metadata.finalizers;
  if (deletionTimestamp && given === 0) return withMeta(old, { finalizers });
  if (deletionTimestamp) {
    const deadline = timeOf(deletionTimestamp) + ((asked ?? 0) - given) * SECOND;
    return withMeta(old, {
      finalizers,
      deletionTimestamp: timestamp(Math.max(deadline, now)),
      // An overdue pod keeps a second, so that only a forced delete skips its kubelet.
      deletionGracePeriodSeconds: deadline < now && asked ? 1 : asked,
    });
  }
  const isRunning = isKind(old, 'Pod') && old.spec.nodeName && !isFinished(old);
  const grace = isRunning ? (asked ?? usable(old.spec.terminationGracePeriodSeconds ?? 0)) : 0;
  const marked = withMeta(old, {
    finalizers,
    deletionTimestamp: timestamp(now + grace * SECOND),
    deletionGracePeriodSeconds: old.kind === 'Namespace' ? undefined : grace,
    generation: generation && generation + 1,
  });
  return isKind(marked, 'Namespace') ? { ...marked, status: { ...marked.status, phase: 'Terminating' } } : marked;
}

/** Whether the object is deleted and nothing holds it any longer. */
export const isGone = (object: ApiObject): boolean =>
  isDeleting(object) &&
  !object.metadata.deletionGracePeriodSeconds &&
  !object.metadata.finalizers?.length &&
  !(isKind(object, 'Namespace') && object.spec.finalizers?.length);

/** A negative grace period means one second. The cap keeps the deadline a date that can be written. */
const usable = (seconds: number): number => (seconds < 0 ? 1 : Math.min(seconds, MAX_GRACE_SECONDS));

function finalizersFor(
  { kind, apiVersion, metadata }: ApiObject,
  { propagation }: DeleteOptions,
): string[] | undefined {
  const { finalizers = [] } = metadata;
  const others = finalizers.filter((name) => name !== FINALIZERS.Foreground && name !== FINALIZERS.Orphan);
  if (kind === 'Event' || (!propagation && others.length < finalizers.length)) return metadata.finalizers;
  const wanted = FINALIZERS[propagation ?? (ORPHANING.test(`${kind} ${apiVersion}`) ? 'Orphan' : 'Background')];
  return unlessEmpty(wanted ? [...others, wanted] : others);
}
