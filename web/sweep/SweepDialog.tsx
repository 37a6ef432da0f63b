import type { Scenario } from '../../engine/dashboard/index.ts';
import { showDialog } from '../actions.ts';
import { counted } from '../format.ts';
import { useStore } from '../store.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Cells } from './Cells.tsx';
import { Findings } from './Findings.tsx';
import { Progress } from './Progress.tsx';
import { useScenario } from './useScenario.ts';
import { cancelSweep, startSweep, useSweep } from './useSweep.ts';

const SEED_COUNTS = [1, 10, 50, 200];

export default function SweepDialog() {
  const scenario = useScenario();
  const hasExpectations = scenario?.steps?.some(({ expect }) => expect !== undefined);
  return (
    <Dialog title="Sweep: which releases show it?" className={hasExpectations === false ? 'w-xl' : 'h-160 w-4xl'}>
      {scenario && (hasExpectations ? <Sweep scenario={scenario} /> : <NothingToCount />)}
    </Dialog>
  );
}

function Sweep({ scenario }: { scenario: Scenario }) {
  const { releases, warnings, caveat, runs, seeds, phase, error } = useSweep(scenario);
  const applied = releases.filter(({ unsupported }) => unsupported === undefined);
  const seedsDone = applied[0]?.runs ?? 0;
  const all = scenario.steps?.filter(({ expect }) => expect !== undefined) ?? [];
  const checks = all.some(({ symptom }) => symptom) ? all.filter(({ symptom }) => symptom) : all;
  const states = {
    running: seedsDone === 0 ? 'Playing every release…' : `Refining: ${seedsDone} of ${counted(seeds, 'seed')}`,
    done: `Done: ${counted(runs, 'run')}`,
    cancelled: `Stopped after ${seedsDone} of ${counted(seeds, 'seed')}`,
  };
  return (
    <>
      <details>
        <summary className="cursor-pointer">
          On each release, the share of seeds on which{' '}
          <span className="link">
            {checks.length === 1 ? 'the expectation' : `all ${checks.length} expectations`}
            {checks.length < all.length && ' of the symptom'}
          </span>{' '}
          {checks.length === 1 ? 'is' : 'are'} met. Choose a release to watch its run.
        </summary>
        <ul className="mt-2 grid gap-1 rounded-lg bg-sunken p-3 font-mono text-xs wrap-anywhere">
          {checks.map(({ at, run, expect }, index) => (
            <li key={index}>
              {at} {run} <b>→ {expect}</b>
            </li>
          ))}
        </ul>
      </details>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <label className="flex items-center gap-1.5 text-muted">
          Seeds
          <select className="field" value={seeds} onChange={({ target }) => startSweep(scenario, Number(target.value))}>
            {SEED_COUNTS.map((count) => (
              <option key={count}>{count}</option>
            ))}
          </select>
        </label>
        <output className="mr-auto text-muted tabular-nums">{states[phase]}</output>
        {phase === 'running' && (
          <>
            <span className="text-muted tabular-nums">{counted(runs, 'run')}</span>
            <Progress label="Sweep" share={seedsDone / seeds} />
          </>
        )}
        {phase !== 'done' && (
          <Button onClick={phase === 'running' ? cancelSweep : () => startSweep(scenario, seeds)}>
            {phase === 'running' ? 'Cancel' : 'Start again'}
          </Button>
        )}
      </div>
      {error !== undefined && (
        <p role="alert" className="text-bad">
          The sweep broke down: {error}
        </p>
      )}
      {warnings.map((warning) => (
        <p key={warning} role="note" className="wrap-anywhere text-warn">
          <b>Warning:</b> {warning}
        </p>
      ))}
      <Cells releases={releases} />
      <Findings releases={releases} isFinal={phase === 'done'} />
      <p className="mt-auto text-xs text-muted">{caveat}</p>
    </>
  );
}

function NothingToCount() {
  return (
    <>
      <p>
        A sweep plays this scenario on every release and many seeds, and counts the runs in which its expectations are
        met. <b>This scenario has no expectation yet.</b>
      </p>
      <ol className="grid list-decimal gap-1 pl-5">
        <li>Go to a moment that shows the symptom.</li>
        <li>
          In the terminal, run a command that prints it, such as{' '}
          <code className="text-xs">kubectl get pods | grep -c Terminating</code>.
        </li>
        <li>Turn its output into an expectation with the button beside it, and sweep.</li>
      </ol>
      <div className="flex flex-wrap gap-2">
        <Button look="primary" onClick={() => useStore.setState({ dialog: undefined, drawer: 'terminal' })}>
          Open the terminal
        </Button>
        <Button onClick={() => showDialog('gallery')}>Try a report from the gallery</Button>
      </div>
    </>
  );
}
