import { clockTime, span } from '../format.ts';
import { useStore } from '../store.ts';

/** A coming moment, with a countdown from the cursor. */
export function Due({ time }: { time: number }) {
  const left = useStore(({ status }) => span(Math.max(0, time - (status?.time ?? 0))));
  return (
    <span className="whitespace-nowrap tabular-nums">
      at {clockTime(time)}, in {left}
    </span>
  );
}
