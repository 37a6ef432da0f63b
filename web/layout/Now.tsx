import { Check, CircleDashed, Play, TriangleAlert, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useShallow } from 'zustand/shallow';
import type { ViewResult } from '../../engine/dashboard/index.ts';
import { engine, useView } from '../engine.ts';
import { counted } from '../format.ts';
import { isEmbedded, useStore } from '../store.ts';
import { callAttention } from '../ui/attention.ts';
import { Boundary } from '../ui/Boundary.tsx';
import { Button } from '../ui/Button.tsx';
import { lazy } from '../ui/lazy.tsx';
import { Markdown } from '../ui/Markdown.tsx';

const LessonEnd = lazy(() => import('../course/LessonEnd.tsx'));
const Obstacle = lazy(() => import('../why/Obstacle.tsx'));
const Verdict = lazy(() => import('../why/Verdict.tsx'));

/** What is happening at the cursor, and whatever should be known before trusting the run. */
export function Now() {
  const { note, noteCount = 0, state, notices = [], expectations } = useView('narration') ?? {};
  const [pausesAtNotes = false, isWaiting, stopped, diverged] = useStore(
    useShallow(({ status }) => {
      const { pausesAtNotes: pauses, playing, cursor } = status ?? {};
      return [pauses, pauses && !playing && cursor === note?.at, status?.stopped, status?.diverged] as const;
    }),
  );
  // Once the run has come to its end the verdict stays, so that nothing moves when it is rewound or played on.
  const [hasEnded, setEnded] = useState(false);
  const isAtEnd = useStore(({ status }) => status !== undefined && status.time >= status.duration);
  if ((isAtEnd || stopped) && !hasEnded) setEnded(true);
  const lesson = useStore(({ entry }) => (entry?.startsWith('lessons/') ? entry : undefined));
  // A challenge has a panel of its own, and the student finds out what is wrong.
  const isChallenge = useStore(({ status }) => status?.isChallenge ?? false);
  if (isChallenge && !note && !stopped && !diverged && notices.length === 0) return null;
  return (
    <section
      aria-label="What is happening"
      className={`isolate shrink-0 rounded-xl border bg-panel ${isWaiting ? 'border-accent ring-1 ring-accent ring-inset' : ''}`}
    >
      <div
        hidden={isChallenge && !note}
        className="flex min-h-14 items-center gap-x-3 gap-y-1 px-3 py-1.5 max-sm:flex-wrap"
      >
        <div
          aria-live={note?.text ? 'polite' : 'off'}
          className="min-w-0 flex-1 text-[15px] leading-5 max-sm:basis-full 2xl:text-base"
        >
          {note?.text ? <Markdown text={isEmbedded ? note.text : `${note.text} ${note.hint}`} /> : state}
          {note?.holds === false && <p className="text-sm text-warn">This run differs from the script here.</p>}
        </div>
        {isWaiting && (
          <Button
            key={note?.at}
            ref={callAttention}
            look="primary"
            className="h-9 px-3"
            onClick={() => void engine.play()}
          >
            <Play className="fill-current" /> Continue
            <span className="font-normal">
              {note?.number}/{noteCount}
            </span>
          </Button>
        )}
        {lesson && note?.number === noteCount && (
          <Boundary name="The way to the next lesson">
            <LessonEnd entry={lesson} />
          </Boundary>
        )}
        <div className="flex shrink-0 items-end gap-x-3 text-xs text-muted sm:flex-col">
          {expectations && expectations.total > 0 && <Expectations {...expectations} />}
          {noteCount > 0 && (
            <label className="flex h-6 cursor-pointer items-center gap-1.5">
              <input
                type="checkbox"
                checked={pausesAtNotes}
                onChange={({ target }) => void engine.setPausesAtNotes(target.checked)}
              />
              Pause at notes
            </label>
          )}
        </div>
      </div>
      {!isChallenge && (
        <Boundary name="What holds up a workload">
          <Obstacle />
        </Boundary>
      )}
      {hasEnded && !isChallenge && (
        <Boundary name="The verdict">
          <Verdict />
        </Boundary>
      )}
      {stopped && <Caution>{stopped}</Caution>}
      {diverged && (
        <Caution>
          This link was made by a kubesim that came to another outcome, so its sender may have seen something else.
        </Caution>
      )}
      {notices.length === 1 && !isChallenge && <Caution>{notices[0]}</Caution>}
      {notices.length > (isChallenge ? 0 : 1) && (
        <Caution>
          <details>
            <summary className="cursor-pointer">
              {isChallenge
                ? `${counted(notices.length, 'note')} on what is simulated, which may give the answer away`
                : `${notices.length} things here are not modelled`}
            </summary>
            <ul className="list-disc pl-4">
              {notices.map((notice) => (
                <li key={notice}>{notice}</li>
              ))}
            </ul>
          </details>
        </Caution>
      )}
    </section>
  );
}

function Expectations({ total, met, unmet, firstReason }: ViewResult<'narration'>['expectations']) {
  const all = counted(total, 'expectation');
  const [Icon, tone] = unmet > 0 ? [X, 'text-bad'] : met === total ? [Check, 'text-good'] : [CircleDashed, ''];
  return (
    <button
      type="button"
      title={firstReason ?? (isEmbedded ? undefined : 'See them among the steps')}
      className={`flex h-6 cursor-pointer items-center gap-1 hover:underline ${tone}`}
      onClick={() => useStore.setState({ drawer: 'steps' })}
    >
      <Icon className="size-3.5" />
      {unmet + met === 0 ? `${all} to check` : `${unmet || met} of ${all} ${unmet > 0 ? 'unmet' : 'met'}`}
    </button>
  );
}

function Caution({ children }: { children: ReactNode }) {
  return (
    <div role="note" className="flex gap-2 border-t px-3 py-1.5 wrap-anywhere text-warn [[hidden]+&]:border-t-0">
      <TriangleAlert className="mt-0.5 size-4 shrink-0" />
      {children}
    </div>
  );
}
