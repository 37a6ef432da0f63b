import { type ReactNode, useMemo } from 'react';
import type { ViewResult } from '../../engine/dashboard/index.ts';
import { clockTime, grouped } from '../format.ts';
import { Bands, peakOf } from './Bands.tsx';
import { Card, Overlay, useSize } from './Card.tsx';
import { type Axis, axisOf, MARGIN, type Range, scaleOf } from './layout.ts';
import { TrafficLegend } from './Legend.tsx';
import { type LossMark, OUTCOMES, type StepMark, TRAFFIC_TITLE, type TrafficData } from './looks.ts';
import { Picture } from './Plot.tsx';
import { type Handlers, Pointer, REACH, type Spot, type Under } from './Pointer.tsx';
import { useHatch } from './shapes.tsx';
import { lossName, trafficHeadline } from './words.ts';

interface Props extends Handlers {
  data: TrafficData;
  /** While the cursor is in the past: what the heading says. */
  past?: ViewResult<'pastTraffic'>;
  range: Range;
  steps?: StepMark[];
  className?: string;
  tools?: ReactNode;
  children?: ReactNode;
  onPick?: (loss: LossMark) => void;
}

const MOST_LINES = 9;

/** Requests a second, stacked by pod and outcome. Like `Chart`, it knows only its props. */
export function TrafficChart({
  data,
  past,
  range,
  steps = [],
  className = '',
  tools,
  children,
  onPick,
  ...handlers
}: Props) {
  const hatch = useHatch();
  const [frame, size] = useSize();
  const layout = useMemo(
    () => size && { ...axisOf(range, size), ...scaleOf(peakOf(data.bands), size.height - MARGIN.top - MARGIN.bottom) },
    [data, range, size],
  );
  const finding = trafficHeadline(past ?? data);
  return (
    <Card title={TRAFFIC_TITLE} by={past?.until} isBad={(past ?? data).lost > 0} {...{ finding, className, tools }}>
      <div ref={frame} className="relative min-h-0 flex-1 overflow-hidden select-none">
        {layout && (
          <>
            <Picture {...{ range, steps, layout, hatch }} label={`${TRAFFIC_TITLE}: ${finding}.`}>
              <Bands {...{ data, layout, hatch }} />
            </Picture>
            <Overlay left={layout.left}>{children}</Overlay>
            {onPick && <Losses losses={data.losses} {...{ layout, onPick }} />}
            <Pointer {...{ steps, layout }} {...handlers} under={(spot) => under(spot, data, layout, onPick)} />
          </>
        )}
      </div>
      <TrafficLegend {...{ data, hatch }} canAsk={onPick !== undefined} />
    </Card>
  );
}

function under(spot: Spot, { bands, losses }: TrafficData, layout: Axis, onPick: Props['onPick']): Under {
  const { left, right, x } = layout;
  const rates = bands.flatMap(({ outcome, pod, rates: all }) => {
    const rate = all[Math.floor(((spot.x - left) * all.length) / (right - left))];
    const amount = rate === undefined ? undefined : grouped(rate, { maximumSignificantDigits: 3 });
    return rate ? `${OUTCOMES[outcome].label}: ${amount} a second${pod ? `, ${pod}` : ''}` : [];
  });
  const [loss] = losses
    .filter(({ from, to }) => spot.x > x(from) - 2 * REACH && spot.x < x(to) + 2 * REACH)
    .toSorted((a, b) => Math.abs(x(a.from) - spot.x) - Math.abs(x(b.from) - spot.x));
  const pick = loss && onPick && (() => onPick(loss));
  return {
    title: clockTime(layout.timeAt(spot.x)),
    lines: [...rates.toReversed().slice(0, MOST_LINES), ...(rates.length > MOST_LINES ? ['…'] : [])],
    warning: loss && lossName(loss),
    pick,
    keepsTime: pick !== undefined,
  };
}

/** The marks of the losses, for the keyboard and for screen readers. */
function Losses({ losses, layout, onPick }: { losses: LossMark[]; layout: Axis; onPick: (loss: LossMark) => void }) {
  if (losses.length === 0) return undefined;
  return (
    <ul aria-label="Losses">
      {losses.map((loss, place) => (
        <li key={place} className="absolute top-0.5" style={{ left: layout.x(loss.from) - 10 }}>
          <button
            type="button"
            aria-label={`${lossName(loss)}: why?`}
            className="block size-5 rounded"
            onClick={() => onPick(loss)}
          />
        </li>
      ))}
    </ul>
  );
}
