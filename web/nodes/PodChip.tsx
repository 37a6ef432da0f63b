import { memo } from 'react';
import type { PodSummary } from '../../engine/dashboard/index.ts';
import { inspect } from '../actions.ts';
import { useStore } from '../store.ts';
import { STAGES } from '../ui/stages.ts';

const GONE = { label: 'Deleted', mark: '?' };
const LONGEST_NAME = 14;

/** The end of a long name is what tells one replica from another. */
const shorten = (name: string): string =>
  name.length > LONGEST_NAME ? `${name.split('-')[0]?.slice(0, 7)}…${name.slice(-5)}` : name;

interface Props {
  pod: PodSummary;
  /** Without its name, it is only a mark, for a crowded node. */
  shows: 'mark' | 'short name' | 'name';
}

const useInspectedPod = (): string | undefined =>
  useStore(({ inspected }) => (inspected?.target?.kind === 'Pod' ? inspected.target.key : undefined));

export function PodChip(props: Props) {
  return <Chip {...props} isInspected={useInspectedPod() === props.pod.target.key} />;
}

export function PodChips({ pods, isCrowded }: { pods: PodSummary[]; isCrowded: boolean }) {
  const inspected = useInspectedPod();
  const shows = isCrowded ? 'mark' : 'short name';
  return (
    <div className="flex min-h-6 flex-wrap content-start gap-1">
      {pods.map((pod) => (
        <KeptChip key={pod.uid} pod={pod} shows={shows} isInspected={inspected === pod.target.key} />
      ))}
    </div>
  );
}

/** Each view from the worker is a fresh copy, in which most pods are as they were. */
const KeptChip = memo(
  Chip,
  (a, b) =>
    a.shows === b.shows &&
    a.isInspected === b.isInspected &&
    a.pod.stage === b.pod.stage &&
    a.pod.status === b.pod.status &&
    a.pod.truth === b.pod.truth,
);

function Chip({ pod, shows, isInspected }: Props & { isInspected: boolean }) {
  const { label, mark } = pod.stage ? STAGES[pod.stage] : GONE;
  const said = pod.stage === 'ready' || pod.stage === 'available' ? label : pod.status;
  const description = `${pod.name}: ${said}${pod.truth ? ` in the API, but ${pod.truth}` : ''}`;
  return (
    <button
      type="button"
      aria-label={description}
      title={description}
      data-stage={pod.stage}
      className={`chip ${shows === 'mark' ? 'font-bold' : 'flex gap-1 px-1.5'} ${pod.truth ? 'border-2 border-dashed bg-transparent' : ''} ${isInspected ? 'ring-2 ring-accent' : ''}`}
      onClick={() => inspect(pod.target)}
    >
      {shows === 'mark' ? mark : <b>{mark}</b>}
      {shows !== 'mark' && <span className="truncate">{shows === 'name' ? pod.name : shorten(pod.name)}</span>}
      {shows !== 'mark' && pod.truth && <b className="text-warn">{pod.truth}</b>}
    </button>
  );
}
