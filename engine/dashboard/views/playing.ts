import { isChange } from '../../history/entries.ts';
import type { Session } from '../session.ts';

const MOST_MARKS = 200;

/** When steps start, thinned out to what a slider can show. */
export function stepTimes({ simulation }: Session): number[] {
  const times = [...new Set(simulation.steps.map(({ at }) => at))].toSorted((a, b) => b - a);
  return times.filter((_, index) => index % Math.ceil(times.length / MOST_MARKS) === 0);
}

export const stepTime = ({ simulation }: Session, index: number) => simulation.steps[index]?.at;

/** The nearest time before or after `from` at which an object, a process or a machine changed, as far as it has been played. */
export function changeTime(session: Session, { from, direction }: { from: number; direction: -1 | 1 }) {
  const { entries } = direction < 0 ? session.journal : session.simulation.journal;
  return entries[direction < 0 ? 'findLast' : 'find'](
    (entry) =>
      Math.sign(entry.time - from) === direction &&
      (isChange(entry) ? entry.object.kind !== 'Event' : entry.type === 'process' || entry.type === 'machine'),
  )?.time;
}
