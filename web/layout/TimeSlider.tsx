import { MapPin } from 'lucide-react';
import { memo, useLayoutEffect, useRef, useState } from 'react';
import { goTo } from '../actions.ts';
import { noteDrag, useView } from '../engine.ts';
import { clockTime } from '../format.ts';
import { useStore } from '../store.ts';

/** Milliseconds that a key moves the cursor by. The slider's own step is one, so that dragging is smooth. */
const KEY_STEPS = new Map([
  ['ArrowLeft', -1000],
  ['ArrowDown', -1000],
  ['ArrowRight', 1000],
  ['ArrowUp', 1000],
]);

export function TimeSlider() {
  const { time = 0, cursor = 0, frontier = 0, duration = 0, isBehind } = useStore((state) => state.status) ?? {};
  // While it is held, the thumb follows the pointer, and waits neither for the worker nor for React.
  const [isHeld, hold] = useState(false);
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    // React follows only `value`, and would miss a move back to the last value that it knows.
    if (input.current && !isHeld) input.current.value = String(cursor);
  });
  const sharedTime = useStore(({ work }) => work?.sharedTime);
  const share = (moment: number): string => `${(100 * moment) / (duration || 1)}%`;
  return (
    <div className="flex min-w-48 flex-1 items-center gap-3">
      <div className="relative flex h-7 flex-1 items-center">
        <div className="absolute inset-x-2 h-1.5 rounded-full bg-line">
          {/* The bars slide, because a new width would have the page laid out again. */}
          <div className="relative h-full overflow-hidden rounded-full *:absolute *:right-full *:size-full *:rounded-full *:will-change-transform">
            <div className="bg-accent/30" style={{ translate: share(frontier) }} />
            <div className="bg-accent" style={{ translate: share(time) }} />
          </div>
          <StepMarks duration={duration} />
        </div>
        <input
          ref={input}
          type="range"
          aria-label="Time"
          aria-valuetext={clockTime(cursor)}
          className="scrubber absolute inset-0 w-full contain-layout contain-size"
          max={duration}
          onPointerDown={() => hold(true)}
          onLostPointerCapture={() => hold(false)}
          onPointerUp={() => hold(false)}
          onChange={({ target }) => {
            goTo(target.valueAsNumber);
            if (isHeld) noteDrag();
            else target.value = String(cursor);
          }}
          onKeyDown={(event) => {
            const step = KEY_STEPS.get(event.key);
            if (step === undefined) return;
            event.preventDefault();
            goTo(cursor + step * (event.shiftKey ? 10 : 1));
          }}
        />
        {sharedTime !== undefined && sharedTime <= duration && (
          <div className="pointer-events-none absolute inset-x-2 top-0">
            <button
              type="button"
              aria-label={`Shared moment, ${clockTime(sharedTime)}`}
              title={`Go to ${clockTime(sharedTime)}, the moment that was shared`}
              className="pointer-events-auto absolute -top-4.5 z-10 grid size-6 -translate-x-1/2 cursor-pointer place-items-end justify-center"
              style={{ left: share(sharedTime) }}
              onClick={() => goTo(sharedTime)}
            >
              <MapPin className="size-4.5 fill-panel text-warn" />
            </button>
          </div>
        )}
        {isBehind && (
          <p className="appears-late absolute -top-8 z-30 right-0 rounded-md bg-ink px-2 py-0.5 text-xs whitespace-nowrap text-panel tabular-nums">
            Simulating… {clockTime(time)} of {clockTime(cursor)}{' '}
            <button type="button" className="ml-1 cursor-pointer underline" onClick={() => goTo(time)}>
              Stop here
            </button>
          </p>
        )}
      </div>
      <p className="whitespace-nowrap text-muted tabular-nums">
        {/* Unseen zeros keep the clock's room, so that it too can change without a layout of the page. */}
        <span
          data-zeros={clockTime(time).replace(/\d/g, '0')}
          className="relative inline-block text-base font-semibold text-ink before:invisible before:content-[attr(data-zeros)]"
        >
          <span
            role="timer"
            aria-label="Now"
            aria-busy={isBehind}
            data-time={time}
            className="absolute inset-0 contain-strict"
          >
            {clockTime(time)}
          </span>
        </span>{' '}
        / {clockTime(duration)}
      </p>
    </div>
  );
}

const StepMarks = memo(function StepMarks({ duration }: { duration: number }) {
  return useView('stepTimes')
    ?.filter((at) => at <= duration)
    .map((at) => (
      <span
        key={at}
        className="absolute top-1/2 size-2 -translate-1/2 rotate-45 border border-panel bg-ink"
        style={{ left: `${(100 * at) / (duration || 1)}%` }}
      />
    ));
});
