import { useState } from 'react';
import { useStore } from '../store.ts';
import { useScenario } from '../sweep/useScenario.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { AnEdit, TwoReleases, TwoSeeds } from './pairs.tsx';
import { RealCluster } from './RealCluster.tsx';
import { useOwnWorker } from './useOwnWorker.ts';

const MODES = [
  { label: 'Two releases', Pair: TwoReleases },
  { label: 'Two seeds', Pair: TwoSeeds },
  { label: 'An edit', Pair: AnEdit },
  { label: 'A real cluster', Pair: RealCluster },
];

export default function CompareDialog() {
  const scenario = useScenario();
  const worker = useOwnWorker();
  const recording = useStore((state) => state.recording);
  const [chosen, setChosen] = useState(MODES[0]?.label);
  const mode = MODES.find(({ label, Pair }) => (recording ? Pair === RealCluster : label === chosen));
  return (
    <Dialog title="Compare two runs" className="h-240 w-440">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2 pt-0.5">
        <fieldset className="flex rounded-lg bg-sunken p-0.5">
          <legend className="sr-only">What to compare</legend>
          {MODES.map(({ label }) => (
            <label
              key={label}
              className="relative grid min-h-7 place-items-center rounded-md px-2.5 text-center leading-tight font-medium text-muted outline-accent has-checked:bg-panel has-checked:text-ink has-checked:shadow has-focus-visible:outline-2"
            >
              <input
                type="radio"
                name="comparison"
                className="absolute inset-0 size-full cursor-pointer opacity-0"
                checked={label === mode?.label}
                onChange={() => {
                  setChosen(label);
                  useStore.setState({ recording: undefined });
                }}
              />
              {label}
            </label>
          ))}
        </fieldset>
        {/* Its controls join this row, and what is `basis-full` goes below. */}
        {scenario && mode && <mode.Pair scenario={scenario} worker={worker} />}
      </div>
    </Dialog>
  );
}
