import { useStore } from '../store.ts';
import type { Range } from './layout.ts';

/** The run's time, with what follows it dimmed, and the time under the pointer. Only these move from frame to frame. */
export function Cursors({ range: { from, to } }: { range: Range }) {
  const time = useStore(({ status }) => status?.time ?? 0);
  const isInPast = useStore(({ status }) => status?.isInPast);
  const hoverTime = useStore((state) => state.hoverTime);
  const at = (moment: number) => ({
    transform: `translateX(min(100% - 2px, ${Math.max(0, (100 * (moment - from)) / (to - from))}%))`,
  });
  const layer = 'absolute inset-0 will-change-transform';
  return (
    <>
      <div className={`${layer} border-l-2 border-accent/70 ${isInPast ? 'bg-panel/65' : ''}`} style={at(time)} />
      {hoverTime !== undefined && <div className={`${layer} border-l border-ink/50`} style={at(hoverTime)} />}
    </>
  );
}
