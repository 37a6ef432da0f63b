import { type PointerEvent, type ReactNode, useRef, useState } from 'react';
import { clockTime } from '../format.ts';
import { type Layout, MARGIN } from './layout.ts';
import type { ChartData, Lane, StepMark } from './looks.ts';
import { callouts, laneName, lanePlace, numbersAt, story } from './words.ts';

export interface Handlers {
  onHover?: (time: number | undefined) => void;
  onSeek?: (time: number) => void;
  onPick?: (lane: Lane) => void;
}

interface Props extends Handlers {
  data: ChartData;
  steps: StepMark[];
  layout: Layout;
}

/** In the plot, and in the window. */
interface Spot {
  x: number;
  y: number;
  clientX: number;
  clientY: number;
}

/** Pixels within which the pointer is on a thing, and a press is a click. */
const REACH = 5;
const MOST_STEPS = 4;

/** Lies over a plot and answers the pointer. Its state is its own, so that the plot is not redrawn as the pointer moves. */
export function Pointer({ data, steps, layout, onHover, onSeek, onPick }: Props) {
  const [spot, setSpot] = useState<Spot>();
  const press = useRef<{ x: number; isDrag: boolean }>(undefined);
  const { left, lanesTop, row, timeAt } = layout;
  const indexAt = ({ y }: Spot): number => Math.floor((y - lanesTop) / row);

  function podAt(at: Spot): Lane | undefined {
    const lane = data.lanes[indexAt(at)];
    const isOnBar = lane?.bars.some(({ from, to }) => at.x > layout.x(from) - REACH && at.x < layout.x(to) + REACH);
    return at.x < left || isOnBar ? lane : undefined;
  }
  function move(event: PointerEvent): void {
    const at = spotOf(event);
    if (press.current && Math.abs(at.x - press.current.x) > REACH) press.current.isDrag = true;
    const isDrag = press.current?.isDrag;
    if (isDrag) onSeek?.(timeAt(at.x));
    setSpot(isDrag ? undefined : at);
    onHover?.(isDrag || at.x < left ? undefined : timeAt(at.x));
  }
  function release(event: PointerEvent): void {
    const at = spotOf(event);
    const pod = podAt(at);
    if (press.current && at.x >= left) onSeek?.(timeAt(at.x));
    if (press.current && !press.current.isDrag && pod) onPick?.(pod);
    press.current = undefined;
  }
  function leave(): void {
    press.current = undefined;
    setSpot(undefined);
    onHover?.(undefined);
  }
  const lane = spot && data.lanes[indexAt(spot)];
  return (
    <div
      className={`absolute inset-0 touch-pan-y ${spot && onPick && podAt(spot) ? 'cursor-pointer' : 'cursor-crosshair'}`}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        press.current = { x: spotOf(event).x, isDrag: false };
      }}
      onPointerMove={move}
      onPointerUp={release}
      onPointerLeave={leave}
    >
      {spot && lane && (
        <div
          className="absolute inset-x-1 rounded bg-ink/8"
          style={{ top: lanesTop + indexAt(spot) * row, height: row }}
        />
      )}
      {spot && <Tooltip {...{ data, steps, layout, spot, lane }} />}
    </div>
  );
}

function spotOf({ currentTarget, clientX, clientY }: PointerEvent): Spot {
  const { left, top } = currentTarget.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top, clientX, clientY };
}

function Tooltip({ data, steps, layout, spot, lane }: Props & { spot: Spot; lane: Lane | undefined }): ReactNode {
  const time = layout.timeAt(spot.x);
  const near = steps.filter(
    ({ at, acts }) => Math.abs(layout.x(at) - spot.x) <= REACH && (acts || spot.y < 2 * MARGIN.top),
  );
  const numbers = time <= data.until && spot.x >= layout.left ? numbersAt(data, time) : [];
  const lines = lane ? story(lane, spot.x < layout.left ? Infinity : time) : numbers;
  if (!lane && near.length + lines.length === 0) return undefined;
  const { clientX, clientY } = spot;
  const place = {
    ...(clientX < innerWidth / 2 ? { left: clientX + 14 } : { right: innerWidth - clientX + 14 }),
    ...(clientY < innerHeight / 2 ? { top: clientY + 14 } : { bottom: innerHeight - clientY + 14 }),
  };
  return (
    <div
      role="tooltip"
      style={place}
      className="pointer-events-none fixed z-30 max-w-80 rounded-lg border bg-panel px-2.5 py-1.5 text-xs wrap-anywhere tabular-nums shadow-lg"
    >
      {near.slice(0, MOST_STEPS).map(({ at, label }, index) => (
        <p key={index} className="mb-1">
          ◆ {clockTime(at)} <code>{label}</code>
        </p>
      ))}
      {lines.length > 0 && <p className="font-semibold">{lane ? laneName(lane) : clockTime(time)}</p>}
      {lane && <p className="text-muted">{lanePlace(lane)}</p>}
      {lines.map((line, index) => (
        <p key={index}>{line}</p>
      ))}
      {lane?.isFlagged && <p className="font-semibold text-bad">{callouts(data.kind, lane)[0]}</p>}
    </div>
  );
}
