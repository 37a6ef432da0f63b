import { memo } from 'react';
import type { SweptRelease } from '../../engine/dashboard/sweeping.ts';
import { toast } from '../actions.ts';
import { counted } from '../format.ts';
import { preview } from '../opening.ts';
import { useStore } from '../store.ts';

/** One cell for each release, filled as far as its seeds meet the expectations. */
export const Cells = memo(function Cells({ releases }: { releases: SweptRelease[] }) {
  return (
    <ul aria-label="Releases" className="grid grid-cols-5 gap-1.5 sm:grid-cols-11">
      {releases.map((release) => (
        <Cell key={release.kubernetes} {...release} />
      ))}
    </ul>
  );
});

function Cell({ kubernetes, runs, met, metSeeds, unmetSeeds, unsupported, flipped }: SweptRelease) {
  const isOpen = useStore(({ status }) => status?.kubernetes === kubernetes);
  const [[metSeed], [unmetSeed]] = [metSeeds, unmetSeeds];
  const isMixed = metSeed !== undefined && unmetSeed !== undefined;
  const result = unsupported === undefined ? `met on ${met} of ${counted(runs, 'seed')}` : 'cannot be applied';
  const isPending = runs === 0 && unsupported === undefined;
  return (
    <li
      className={`relative flex h-17 flex-col overflow-hidden rounded-lg border ${unsupported === undefined ? 'bg-sunken' : 'border-dashed'} ${isOpen ? 'border-ink' : ''}`}
    >
      <div className="absolute inset-x-0 bottom-0 bg-accent/30" style={{ height: `${(100 * met) / (runs || 1)}%` }} />
      <button
        type="button"
        disabled={isPending}
        aria-label={`${kubernetes}: ${isPending ? 'waiting' : result}`}
        aria-current={isOpen}
        title={unsupported ?? `Watch seed ${metSeed ?? unmetSeed}, on which it is ${met > 0 ? 'met' : 'unmet'}`}
        className="relative flex-1 cursor-pointer rounded-lg leading-tight -outline-offset-2 hover:bg-ink/5"
        onClick={() => void watch(kubernetes, metSeed ?? unmetSeed ?? 1)}
      >
        <span className={`block font-semibold ${runs === 0 ? 'text-muted' : ''}`}>{kubernetes}</span>
        <span className={`text-xs tabular-nums ${met === 0 ? 'text-muted' : ''}`}>
          {isPending ? '…' : runs === 0 ? 'n/a' : `${met}/${runs}`}
        </span>
      </button>
      {isMixed && (
        <button
          type="button"
          aria-label={`${kubernetes}: unmet on seed ${unmetSeed}`}
          title={`Watch seed ${unmetSeed}, on which it is unmet`}
          className="relative h-6 cursor-pointer text-xs underline -outline-offset-2 hover:bg-ink/5"
          onClick={() => void watch(kubernetes, unmetSeed)}
        >
          unmet
        </button>
      )}
      {flipped && <span aria-hidden className="pointer-events-none absolute inset-y-0 left-0 w-1 bg-warn" />}
    </li>
  );
}

async function watch(kubernetes: string, seed: number): Promise<void> {
  if (!(await preview({ kubernetes, seed }))) return;
  const actions = [{ label: 'Back to the sweep', perform: () => useStore.setState({ dialog: 'sweep' }) }];
  toast({
    tone: 'info',
    text: `This is a copy, on ${kubernetes} with seed ${seed}. Your scenario is unchanged.`,
    actions,
  });
}
