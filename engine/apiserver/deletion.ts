import { SECOND } from '../kernel/task.ts';
import { copyOfMeta, isDeleting, unlessEmpty, withMeta, withParts } from '../model/meta.ts';
import type { DeleteOptions } from '../model/request.ts';
import { timeOf, timestamp } from '../model/time.ts';
import type { ApiObject } from '../model/types/index.ts';
import type { Context } from './context.ts';
import type { Kind } from './kinds/kind.ts';

const MAX_GRACE_SECONDS = 100_000_000_000;
const FINALIZERS = { Foreground: 'foregroundDeletion', Orphan: 'orphan', Background: undefined };

/** The object as a delete call leaves it. */
export function markedForDeletion(
  rules: Kind,
  old: ApiObject,
  options: DeleteOptions,
  { release, flags, scope: { now } }: Context,
): ApiObject {
  const { deletionTimestamp, deletionGracePeriodSeconds: given = 0, generation } = old.metadata;
  const asked = options.gracePeriodSeconds && usable(options.gracePeriodSeconds);
  if (given > 0 && (asked === undefined || asked >= given)) return old;
  const collects = release.has('garbageCollector') && flags.apiServer['enable-garbage-collector'];
  const finalizers = collects ? finalizersFor(rules, old, options) : old.metadata.finalizers;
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
  const own = rules.gracePeriod?.(old);
  const grace = own === undefined ? 0 : (asked ?? usable(own));
  const metadata = copyOfMeta(old.metadata);
  metadata.finalizers = finalizers;
  metadata.deletionTimestamp = timestamp(now + grace * SECOND);
  metadata.deletionGracePeriodSeconds = grace;
  metadata.generation = generation && generation + 1;
  const marked = withParts(old, metadata, old.spec, old.status);
  return rules.prepareForDelete?.(marked) ?? marked;
}

/** Whether the object is deleted and nothing holds it any longer. */
export const isGone = (rules: Kind, object: ApiObject): boolean =>
  isDeleting(object) &&
  !object.metadata.deletionGracePeriodSeconds &&
  !object.metadata.finalizers?.length &&
  !rules.isHeld?.(object);

/** A negative grace period means one second. The cap keeps the deadline a date that can be written. */
const usable = (seconds: number): number => (seconds < 0 ? 1 : Math.min(seconds, MAX_GRACE_SECONDS));

function finalizersFor(rules: Kind, object: ApiObject, { propagation }: DeleteOptions): string[] | undefined {
  const { apiVersion, metadata } = object;
  const { finalizers = [] } = metadata;
  const others = finalizers.filter((name) => name !== FINALIZERS.Foreground && name !== FINALIZERS.Orphan);
  if (rules.expires || (!propagation && others.length < finalizers.length)) return metadata.finalizers;
  const wanted = FINALIZERS[propagation ?? (rules.orphansByDefault?.(apiVersion) ? 'Orphan' : 'Background')];
  return unlessEmpty(wanted ? [...others, wanted] : others);
}
