import type { Target } from '../../model/meta.ts';
import { faultsOf } from '../../simulation/components.ts';
import { explain } from '../../simulation/why/explain.ts';
import { compareText } from '../../util/json.ts';
import type { Session } from '../session.ts';

const MOST_PER_QUEUE = 20;

/** What the step `why` prints. */
export const reasonsToWait = (session: Session, target: Target) =>
  explain(session.moment(), session.simulation.connection.release, target);

interface QueueItem {
  target: Target;
  because?: string;
  /** When it is looked at again, in milliseconds from the start of the run. */
  due?: number;
  timer?: { reason: string; delay: number; failures: number };
  /** The journal entry that it has waited since. */
  entry: number;
}

/** For each controller, the objects that it waits for or has a timer for. The first is due first. */
export function queues(session: Session) {
  const { facts, now, time } = session.moment();
  const byActor = new Map<string, Map<string, QueueItem>>();
  const toRunTime = (due = 0): number | undefined => (due > now ? due - now + time : undefined);
  function file(actor: string, item: QueueItem): void {
    const name = actor.startsWith('kubelet') ? 'kubelets' : actor;
    const items = byActor.get(name) ?? new Map<string, QueueItem>();
    const id = `${item.target.kind}/${item.target.key}`;
    byActor.set(name, items.set(id, { ...items.get(id), ...item }));
  }
  for (const { actor, target, waiting, id } of facts.waits.all())
    file(actor, { target, because: waiting?.because, due: toRunTime(waiting?.until), entry: id });
  for (const wakeup of facts.wakeups.all()) {
    const { actor, target, reason, failures, id } = wakeup;
    const due = toRunTime(wakeup.due);
    // A retry's timer outlives the failure, when something else has made the sync succeed meanwhile.
    if (due !== undefined && (failures === 0 || facts.waits.of(target)?.has(actor)))
      file(actor, { target, due, timer: { reason, failures, delay: due - wakeup.time }, entry: id });
  }
  const busy = [...byActor].map(([actor, items]) => ({
    actor,
    count: items.size,
    items: [...items.values()].toSorted((a, b) => urgencyOf(a) - urgencyOf(b)).slice(0, MOST_PER_QUEUE),
  }));
  return {
    faults: faultsOf(facts.controlPlane).map(({ because }) => because),
    busy: busy.toSorted((a, b) => compareText(a.actor, b.actor)),
  };
}

const urgencyOf = ({ due = Number.MAX_SAFE_INTEGER }: QueueItem): number => due;
