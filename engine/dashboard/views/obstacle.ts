import { WORKLOAD_KINDS } from '../../analysis/timeline.ts';
import type { Waiting } from '../../journal/entries.ts';
import type { Objects } from '../../model/collection.ts';
import { dependentsOf, ownerOf } from '../../model/family.ts';
import { isDeleting, targetOf } from '../../model/meta.ts';
import type { ApiObject } from '../../model/types/index.ts';
import { waitsOf } from '../../simulation/why/waits.ts';
import type { Session } from '../session.ts';

/** The first workload that cannot make its pods, and why. No pod is on screen to show that. */
export function obstacle(session: Session) {
  const moment = session.moment();
  const { objects } = moment;
  const { release } = session.simulation.connection;
  const blocked = new Map<ApiObject, string>();
  for (const object of [...WORKLOAD_KINDS].flatMap((kind) => objects.of(kind).all())) {
    const wait = waitsOf(object, moment, release).find((waiting) => keepsPodsAway(waiting, object, objects));
    if (wait && !isDeleting(object)) blocked.set(ownerOf(object, objects) ?? object, wait.because);
  }
  const [first] = blocked;
  return first && { target: targetOf(first[0]), because: first[1], others: blocked.size - 1 };
}

/** A wait that only passes the question on to other objects is explained by those. */
const keepsPodsAway = ({ isRefused, on, cures }: Waiting, object: ApiObject, objects: Objects): boolean =>
  isRefused ?? ((on === undefined || cures !== undefined) && !hasPods(object, objects));

const hasPods = (object: ApiObject, objects: Objects): boolean =>
  dependentsOf(object, objects).some((dependent) => dependent.kind === 'Pod' || hasPods(dependent, objects));
