import { type ReactNode, startTransition, useId, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { clockTime } from '../format.ts';
import { type Layout, layOut, MARGIN, type Range, roomIn, type Size } from './layout.ts';
import { Legend } from './Legend.tsx';
import { type ChartData, type StepMark, type Tally, TITLES } from './looks.ts';
import { Plot } from './Plot.tsx';
import { type Handlers, Pointer } from './Pointer.tsx';
import { callouts, EMPTY, headline, laneName, lanePlace, story, summary } from './words.ts';

interface Props extends Handlers {
  data: ChartData;
  /** While the cursor is in the past: what the heading says in place of the figures of all that is drawn. */
  past?: Tally;
  range: Range;
  steps?: StepMark[];
  /** It needs a height, or a parent that gives it one. */
  className?: string;
  /** Controls for the header. */
  tools?: ReactNode;
  /** Laid over the plot, from the start of the range to its end: cursors and the like. */
  children?: ReactNode;
  /** Told how many lanes have room for their names. */
  onRoom?: (room: number) => void;
  /** Makes the plot scroll through all its pods. Told which lane should come first. */
  onScroll?: (first: number) => void;
}

const SCROLL_PER_LANE = 20;

/** Any of the three charts. It knows only its props, so it draws a recording as well as the live run. */
export function Chart({
  data,
  past,
  range,
  steps = [],
  className = '',
  tools,
  children,
  onRoom,
  onScroll,
  ...handlers
}: Props) {
  const id = useId();
  const hatch = `hatch${id.replaceAll(/\W/g, '')}`;
  const frame = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<Size>();
  const { kind, total, lanes } = data;
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      const { width = 0, height = 0 } = entry?.contentRect ?? {};
      if (width * height === 0) return;
      // The axes are slow to draw, and must not hold up a frame.
      startTransition(() => {
        setSize({ width: Math.floor(width), height: Math.floor(height) });
        onRoom?.(roomIn(kind, { width, height }));
      });
    });
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, [kind, onRoom]);

  const layout = useMemo(() => size && layOut(data, range, size), [data, range, size]);
  const label = `${TITLES[kind]}: ${summary(data, range.to, past)}`;
  const hidden = onScroll && layout ? Math.max(0, total - roomIn(kind, layout)) : 0;
  const isExcerpt = !onScroll && lanes.length > 0 && lanes.length < total;
  return (
    <section
      aria-labelledby={id}
      className={`relative isolate flex min-h-0 min-w-0 flex-col rounded-xl border bg-panel has-[[role=tooltip]]:z-10 ${className}`}
    >
      <header className="flex min-h-8 items-center gap-x-1 pr-1 pl-3 max-sm:flex-wrap">
        <h2 id={id} data-exported className="font-semibold whitespace-nowrap">
          {TITLES[kind]}
        </h2>
        <p
          data-exported
          className={`ml-1 min-w-12 flex-1 truncate text-xs ${(past ?? data).flagged > 0 ? 'font-semibold text-bad' : 'text-muted'}`}
        >
          {total > 0 && (past ? `${headline(past)} (by ${clockTime(past.until)})` : headline(data))}
        </p>
        {tools}
      </header>
      <div
        ref={frame}
        className={`relative min-h-0 flex-1 overflow-x-hidden select-none ${hidden ? 'overflow-y-scroll' : 'overflow-y-hidden'}`}
        onScroll={({ currentTarget }) => onScroll?.(Math.round(currentTarget.scrollTop / SCROLL_PER_LANE))}
      >
        {layout && (
          <div className="absolute inset-x-0" style={{ height: layout.height + hidden * SCROLL_PER_LANE }}>
            <div className="sticky top-0" style={{ height: layout.height }}>
              <Plot {...{ data, range, steps, layout, hatch, label, isExcerpt }} />
              <div
                className="absolute overflow-hidden"
                style={{ left: layout.left, right: MARGIN.right, top: MARGIN.top - 3, bottom: MARGIN.bottom }}
              >
                {children}
              </div>
              {total === 0 && (
                <p
                  className="absolute inset-x-6 grid place-items-center text-center text-xs text-muted"
                  style={{ top: layout.lanesTop, bottom: MARGIN.bottom }}
                >
                  <span className="max-w-80 rounded bg-panel px-2">{EMPTY[kind]}</span>
                </p>
              )}
              {layout.isNamed && lanes.length > 0 && <Stories data={data} layout={layout} onPick={handlers.onPick} />}
              <Pointer {...{ data, steps, layout }} {...handlers} />
            </div>
          </div>
        )}
      </div>
      <Legend data={data} hatch={hatch} />
    </section>
  );
}

/** The named lanes, for the keyboard and for screen readers. */
function Stories({ data, layout, onPick }: { data: ChartData; layout: Layout } & Pick<Handlers, 'onPick'>) {
  return (
    <ul aria-label="Lanes" className="absolute left-1" style={{ top: layout.lanesTop, width: layout.left - 6 }}>
      {data.lanes.map((lane, place) => (
        // Keyed by place, so that the focus stays while the lanes scroll.
        <li key={place} className="relative" style={{ height: layout.row }}>
          {onPick && (
            <button
              type="button"
              aria-label={`Inspect ${laneName(lane)}`}
              className="block size-full rounded"
              onClick={() => onPick(lane)}
            />
          )}
          <span className="sr-only">
            {[`${laneName(lane)} ${lanePlace(lane)}`, ...story(lane), ...callouts(data.kind, lane).slice(0, 1)].join(
              '; ',
            )}
          </span>
        </li>
      ))}
    </ul>
  );
}
