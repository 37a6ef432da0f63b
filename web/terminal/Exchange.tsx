import { memo, type ReactNode, useState } from 'react';
import type { ViewParams, ViewResult } from '../../engine/dashboard/index.ts';
import { goTo, perform, toast } from '../actions.ts';
import { engine, useView } from '../engine.ts';
import { clockTime } from '../format.ts';
import { changeSteps } from '../steps/change.ts';
import { Output, Verdict } from '../steps/Output.tsx';
import { useStore } from '../store.ts';
import { inTurn, stopFollowing } from './shell.ts';
import { type Entry, useTabs } from './tabs.ts';

/** A command with its answer. */
export const Exchange = memo(function Exchange({ entry }: { entry: Entry }) {
  const { command } = entry;
  if (entry.type === 'step') return <StepAnswer command={command} at={entry.at} />;
  if (entry.type === 'peek')
    return entry.result ? <PeekOutput command={command} result={entry.result} /> : <Following command={command} />;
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

/** A command that lies after the cursor has printed nothing yet. */
function Ahead({ command, time }: { command: string; time: number }) {
  const remarks = (
    <button type="button" className="link" onClick={() => goTo(time)}>
      Still to come, at {clockTime(time)}
    </button>
  );
  return <Frame command={command} remarks={remarks} />;
}

function Interrupt({ onClick }: { onClick: () => void }) {
  return (
    <button type="button" className="link" onClick={onClick}>
      Interrupt (Ctrl+C)
    </button>
  );
}

function StepAnswer({ command, at }: { command: string; at: number }) {
  const run = useView('typedStep', { at, command });
  if (!run) return <Frame command={command} remarks={run === null && 'This step has been undone or changed.'} />;
  const { step, index, position, phase, output, met, override } = run;
  if (phase === 'ahead') return <Ahead command={command} time={at} />;
  const remarks = (
    <>
      <span>{clockTime(at)}</span>
      {phase === 'running' && <Interrupt onClick={() => void engine.interrupt(index)} />}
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
      {override && (
        <button
          type="button"
          className="link font-sans"
          title={override.run}
          onClick={() => void perform(override.run)}
        >
          {override.label}
        </button>
      )}
    </Frame>
  );
}

function Following({ command }: { command: string }) {
  const result = useView('peekOutput', command);
  return result ? <PeekOutput command={command} result={result} follows /> : <Frame command={command} />;
}

function PeekOutput({
  command,
  result,
  follows,
}: {
  command: string;
  result: ViewResult<'peekOutput'>;
  follows?: boolean;
}) {
  const { time, expect, exitCode } = result;
  const [expectedAt, setExpectedAt] = useState<number>();
  const isAhead = useStore(({ status }) => !follows && (status?.time ?? 0) < time);
  if (isAhead) return <Ahead command={command} time={time} />;
  const remarks = (
    <>
      <span>
        as of {clockTime(time)}
        {follows && ', following the time cursor'}
      </span>
      {exitCode === undefined &&
        (follows ? (
          <Interrupt onClick={() => inTurn(() => stopFollowing(useTabs.getState().active))} />
        ) : (
          <span>interrupted</span>
        ))}
      {Boolean(exitCode) && <span>exit code {exitCode}</span>}
      {expectedAt === time && <span>Added to the steps as an expectation</span>}
      {expectedAt !== time && expect !== undefined && (
        <Expect change={{ type: 'observe', time, run: command, expect }} onDone={() => setExpectedAt(time)} />
      )}
    </>
  );
  return (
    <Frame command={command} remarks={remarks}>
      <Output {...result} />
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
