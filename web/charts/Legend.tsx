import type { ReactNode } from 'react';
import { clockTime } from '../format.ts';
import { BARS, type ChartData, looksOf, MARKS, STACK } from './looks.ts';
import { box, Fill, Marks } from './shapes.tsx';

/** Of what is on the chart, and no more. */
export function Legend({ data, hatch, note }: { data: ChartData; hatch: string; note: string | undefined }) {
  const { lanes, census = [], foldedUntil } = data;
  const stages = STACK.filter((stage) => census.some((sample) => sample[stage] > 0));
  const bars = looksOf(BARS, [...stages, ...lanes.flatMap((lane) => lane.bars.map(({ kind }) => kind))]);
  const marks = looksOf(
    MARKS,
    lanes.flatMap((lane) => lane.marks.map(({ kind }) => kind)),
  );
  return (
    <ul aria-label="Legend" className="flex min-h-5 flex-wrap gap-x-2 px-3 pb-1 text-[11px] leading-4 text-muted">
      {bars.map(([kind, look]) => (
        <Item key={kind} label={look.label}>
          <Fill d={box(0.5, 11.5, 7, 10 * (look.height ?? 1))} look={look} hatch={hatch} />
        </Item>
      ))}
      {marks.map(([kind, look]) => (
        <Item key={kind} label={look.label}>
          <Marks look={look} places={[[6, 7]]} scale={0.9} />
        </Item>
      ))}
      {lanes.some(({ revision }) => revision !== undefined) && data.kind === 'lifecycles' && (
        <li data-exported>A, B: pod templates</li>
      )}
      {note && (
        <li data-exported className="font-semibold">
          {note}
        </li>
      )}
      {foldedUntil > 0 && <li data-exported>Pods gone before {clockTime(foldedUntil)} have no lane.</li>}
    </ul>
  );
}

function Item({ label, children }: { label: string; children: ReactNode }) {
  return (
    <li className="flex items-center gap-0.75">
      <svg aria-hidden width={12} height={14}>
        {children}
      </svg>
      <span data-exported>{label}</span>
    </li>
  );
}
