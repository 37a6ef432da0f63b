import { memo } from 'react';
import type { PodSight } from '../../engine/dashboard/index.ts';
import { inspect } from '../actions.ts';
import { useStore } from '../store.ts';
import { STAGES } from '../ui/stages.ts';

const GONE = { label: 'Deleted', mark: '?', colour: 'var(--color-stage-pending)' };
const LONGEST_NAME = 14;

/** The end of a long name is what tells one replica from another. */
const shorten = (name: string): string =>
  name.length > LONGEST_NAME ? `${name.split('-')[0]?.slice(0, 7)}…${name.slice(-5)}` : name;

/** Each view from the worker is a fresh copy, in which most pods are as they were. */
export const PodChip = memo(Chip, (before, after) => JSON.stringify(before) === JSON.stringify(after));

/** Without its name, it is only a mark, for a crowded node. */
function Chip({ pod, shows }: { pod: PodSight; shows: 'mark' | 'short name' | 'name' }) {
  const { label, mark, colour } = pod.stage ? STAGES[pod.stage] : GONE;
  const isInspected = useStore(
    ({ inspected }) => inspected?.target?.kind === 'Pod' && inspected.target.key === pod.target.key,
  );
  const said = pod.stage === 'ready' || pod.stage === 'available' ? label : pod.status;
  const description = `${pod.name}: ${said}${pod.truth ? ` in the API, but ${pod.truth}` : ''}`;
  return (
    <button
      type="button"
      aria-label={description}
      title={description}
      style={{
        borderColor: colour,
        background: pod.truth ? undefined : `color-mix(in srgb, ${colour} 22%, transparent)`,
      }}
      className={`flex h-6 max-w-full min-w-6 cursor-pointer items-center justify-center gap-1 rounded-md border text-xs whitespace-nowrap hover:shadow ${shows === 'mark' ? '' : 'px-1.5'} ${pod.truth ? 'border-2 border-dashed' : ''} ${isInspected ? 'ring-2 ring-accent' : ''}`}
      onClick={() => inspect(pod.target)}
    >
      <b>{mark}</b>
      {shows !== 'mark' && <span className="truncate">{shows === 'name' ? pod.name : shorten(pod.name)}</span>}
      {shows !== 'mark' && pod.truth && <b className="text-warn">{pod.truth}</b>}
    </button>
  );
}

export function PodChips({ pods, isCrowded }: { pods: PodSight[]; isCrowded: boolean }) {
  return (
    <div className="flex min-h-6 flex-wrap content-start gap-1">
      {pods.map((pod) => (
        <PodChip key={pod.uid} pod={pod} shows={isCrowded ? 'mark' : 'short name'} />
      ))}
    </div>
  );
}
