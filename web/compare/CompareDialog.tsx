import { useState } from 'react';
import { useStore } from '../store.ts';
import { useScenario } from '../sweep/useScenario.ts';
import { Choice } from '../ui/Choice.tsx';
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
        <Choice
          legend="What to compare"
          labels={MODES.map(({ label }) => label)}
          chosen={mode?.label}
          onChoose={(label) => {
            setChosen(label);
            useStore.setState({ recording: undefined });
          }}
        />
        {/* Its controls join this row, and what is `basis-full` goes below. */}
        {scenario && mode && <mode.Pair scenario={scenario} worker={worker} />}
      </div>
    </Dialog>
  );
}
