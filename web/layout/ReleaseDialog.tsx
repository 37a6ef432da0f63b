import { useEffect, useState } from 'react';
import type { Configuration } from '../../engine/dashboard/index.ts';
import { engine } from '../engine.ts';
import { useStore } from '../store.ts';
import { Choice } from '../ui/Choice.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Differences } from './Differences.tsx';
import { GatesAndFlags } from './GatesAndFlags.tsx';

const [DIFFERENCES, OPTIONS] = ['Differences', 'Gates and flags'];

export default function ReleaseDialog() {
  const release = useStore(({ status }) => status?.kubernetes) ?? '';
  const settings = useStore(({ status }) => status?.settings);
  const [tab, setTab] = useState(DIFFERENCES);
  const [shown, setShown] = useState<Configuration>();
  const [problem, setProblem] = useState<string>();
  useEffect(() => {
    engine.configuration().then(setShown, (error: Error) => setProblem(error.message));
  }, [release, settings]);
  return (
    <Dialog title={`What differs on Kubernetes ${release}`} className="h-200 w-3xl">
      <div className="flex pt-0.5">
        <Choice legend="What to show" labels={[DIFFERENCES, OPTIONS]} chosen={tab} onChoose={setTab} />
      </div>
      {problem && (
        <p role="alert" className="text-bad">
          {problem}
        </p>
      )}
      {shown && tab === DIFFERENCES && <Differences release={release} table={shown.differences} />}
      {shown && tab === OPTIONS && <GatesAndFlags options={shown.options} />}
    </Dialog>
  );
}
