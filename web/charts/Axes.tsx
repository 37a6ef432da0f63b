import { memo } from 'react';
import { LineChart, XAxis, YAxis } from 'recharts';
import { clockTime, grouped } from '../format.ts';
import { HEADROOM, type Layout, MARGIN, type Range } from './layout.ts';
import { FONT_SIZE, MUTED } from './looks.ts';

type Props = Range & Pick<Layout, 'width' | 'height' | 'left' | 'seriesHeight' | 'most' | 'ticks'>;

const TICK = { fill: MUTED, fontSize: FONT_SIZE };

/** A recharts chart is slow to render, so this one has only the axes, which seldom change. */
export const Axes = memo(
  function Axes({ from, to, width, height, left, seriesHeight, most, ticks }: Props) {
    return (
      <LineChart
        width={width}
        height={height}
        margin={{ ...MARGIN, bottom: 0 }}
        data={[{ time: to }]}
        accessibilityLayer={false}
      >
        <XAxis
          dataKey="time"
          type="number"
          domain={[from, to]}
          allowDataOverflow
          ticks={ticks}
          interval={0}
          tickFormatter={clockTime}
          tick={TICK}
          tickSize={3}
          height={MARGIN.bottom}
          stroke="var(--color-line)"
        />
        <YAxis
          type="number"
          domain={[0, most]}
          allowDataOverflow
          width={left}
          padding={{ top: HEADROOM, bottom: height - MARGIN.top - MARGIN.bottom - seriesHeight }}
          ticks={seriesHeight > 70 && most % 2 === 0 ? [0, most / 2, most] : [0, most]}
          interval={0}
          tickFormatter={(count: number) => grouped(count, { notation: 'compact' })}
          tick={seriesHeight > 0 && TICK}
          tickSize={2}
          tickLine={false}
          axisLine={false}
        />
      </LineChart>
    );
  },
  (before, after) => JSON.stringify(before) === JSON.stringify(after),
);
