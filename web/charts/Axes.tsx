import { memo } from 'react';
import { Line, LineChart, XAxis, YAxis } from 'recharts';
import { clockTime } from '../format.ts';
import { HEADROOM, type Layout, MARGIN, type Range } from './layout.ts';
import { type ChartData, FONT_SIZE, MUTED, SERIES } from './looks.ts';

type Props = Range &
  Pick<Layout, 'width' | 'height' | 'left' | 'seriesHeight' | 'most' | 'ticks'> & { counts: ChartData['counts'] };

const TICK = { fill: MUTED, fontSize: FONT_SIZE };

const compact = new Intl.NumberFormat('en', { notation: 'compact' });

/** The axes and the counts. recharts is slow to render, so it does so only when what it draws has changed. */
export const Axes = memo(
  function Axes({ from, to, width, height, left, seriesHeight, most, ticks, counts }: Props) {
    const last = counts?.at(-1);
    return (
      <LineChart
        width={width}
        height={height}
        margin={{ ...MARGIN, bottom: 0 }}
        data={[...(counts ?? []), { ...last, time: to }]}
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
          tickFormatter={(count: number) => compact.format(count)}
          tick={seriesHeight > 0 && TICK}
          tickSize={2}
          tickLine={false}
          axisLine={false}
        />
        {last &&
          SERIES.map(({ key, colour, width: strokeWidth, dashes, opacity }) => (
            <Line
              key={key}
              dataKey={key}
              type="stepAfter"
              stroke={colour}
              strokeWidth={strokeWidth}
              strokeDasharray={dashes}
              strokeOpacity={opacity}
              dot={false}
              activeDot={false}
              isAnimationActive={false}
            />
          ))}
      </LineChart>
    );
  },
  (before, after) => JSON.stringify(before) === JSON.stringify(after),
);
