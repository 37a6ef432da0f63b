import { memo, type ReactNode, useState } from 'react';
import type { ViewParams, ViewResult } from '../../engine/dashboard/index.ts';
import { toast } from '../actions.ts';
import { engine, useView } from '../engine.ts';
import { clockTime } from '../format.ts';
import { changeSteps } from '../steps/change.ts';
import { Output, Verdict } from '../steps/Output.tsx';
import type { Entry } from './tabs.ts';

/** A command with its answer. */
export const Exchange = memo(function Exchange({ entry }: { entry: Entry }) {
  const { command } = entry;
  if (entry.type === 'step') return <StepAnswer command={command} at={entry.at} />;
  if (entry.type === 'peek')
    return entry.glimpse ? <Glimpse command={command} glimpse={entry.glimpse} /> : <Following command={command} />;
  return (
    <Frame command={command}>
      <pre className={entry.isError ? 'text-bad' : ''}>{entry.text}</pre>
    </Frame>
  );
});

function Frame({ command, remarks, children }: { command: string; remarks?: ReactNode; children?: ReactNode }) {
  return (
    <article aria-label={command.split('\n')[0]}>
      <div className="flex flex-wrap items-baseline gap-x-4">
        <p className="font-semibold whitespace-pre-wrap wrap-anywhere">
          <span className="text-accent">$</span> {command}
        </p>
        <div className="flex flex-wrap gap-x-3 font-sans text-muted">{remarks}</div>
      </div>
      {children}
    </article>
  );
}

function StepAnswer({ command, at }: { command: string; at: number }) {
  const run = useView('typedStep', { at, command });
  if (!run) return <Frame command={command} remarks={run === null && 'This step has been undone or changed.'} />;
  const { step, index, position, phase, output, met } = run;
  const remarks = (
    <>
      <span>{clockTime(at)}</span>
      {phase === 'running' && (
        <button type="button" className="link" onClick={() => void engine.interrupt(index)}>
          Interrupt (Ctrl+C)
        </button>
      )}
      {Boolean(output.exitCode) && (
        <span>{output.exitCode === 130 ? 'interrupted' : `exit code ${output.exitCode}`}</span>
      )}
      {step.expect !== undefined && <Verdict met={met} />}
      {step.expect === undefined && output.expect !== undefined && (
        <Expect change={{ type: 'set', position, step: { ...step, expect: output.expect } }} />
      )}
    </>
  );
  return (
    <Frame command={command} remarks={remarks}>
      <Output {...output} />
    </Frame>
  );
}

function Following({ command }: { command: string }) {
  const glimpse = useView('glimpse', command);
  return glimpse ? <Glimpse command={command} glimpse={glimpse} follows /> : <Frame command={command} />;
}

function Glimpse({
  command,
  glimpse,
  follows,
}: {
  command: string;
  glimpse: ViewResult<'glimpse'>;
  follows?: boolean;
}) {
  const { time, expect, exitCode } = glimpse;
  const [expectedAt, setExpectedAt] = useState<number>();
  const remarks = (
    <>
      <span>
        as of {clockTime(time)}
        {follows && ', following the time cursor'}
      </span>
      {Boolean(exitCode) && <span>exit code {exitCode}</span>}
      {expectedAt === time && <span>Added to the steps as an expectation</span>}
      {expectedAt !== time && expect !== undefined && (
        <Expect change={{ type: 'observe', time, run: command, expect }} onDone={() => setExpectedAt(time)} />
      )}
    </>
  );
  return (
    <Frame command={command} remarks={remarks}>
      <Output {...glimpse} />
    </Frame>
  );
}

function Expect({ change, onDone }: { change: ViewParams<'changedSteps'>; onDone?: () => void }) {
  async function add(): Promise<void> {
    const error = await changeSteps(change);
    if (error) toast({ tone: 'error', text: error });
    else onDone?.();
  }
  return (
    <button
      type="button"
      className="link"
      title="Every replay must then print this, at this moment"
      onClick={() => void add()}
    >
      Expect this output
    </button>
  );
}
