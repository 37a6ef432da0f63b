import { type Layout, shorten, textWidth } from './layout.ts';
import { BAD, BARS, type ChartData, INK, type Lane, looksOf, MARKS, MUTED, PANEL } from './looks.ts';
import { box, Fill, Marks } from './shapes.tsx';
import { callouts, laneName } from './words.ts';

/** From this height, a lane's callout has a line of its own. */
const TWO_LINES = 32;
const GAP = 9;
/** The stages' colours are light enough for this in both themes. */
const ON_BAR = '#0c111b';

const barHeight = ({ row, isNamed }: Layout): number =>
  isNamed ? Math.min(16, row - 2) : Math.max(row - 1, row * 0.75);
const middleOf = ({ lanesTop, row }: Layout, index: number): number =>
  lanesTop + row * index + (row >= TWO_LINES ? row / 2 - 7 : row / 2);

/** However many lanes there are, each kind of bar and of mark is one path. */
export function Lanes({ data, layout, hatch }: { data: ChartData; layout: Layout; hatch: string }) {
  const { x, isNamed } = layout;
  const height = barHeight(layout);
  const bars = data.lanes.flatMap((lane, index) => lane.bars.map((bar) => ({ ...bar, y: middleOf(layout, index) })));
  const marks = data.lanes.flatMap((lane, index) =>
    lane.marks.map((mark) => ({ ...mark, y: middleOf(layout, index) })),
  );
  return (
    <>
      {looksOf(
        BARS,
        bars.map(({ kind }) => kind),
      ).map(([kind, look]) => {
        const own = bars.filter((bar) => bar.kind === kind);
        const d = own.map(({ from, to, y }) => box(x(from), x(to), y, Math.max(1.5, height * (look.height ?? 1))));
        return <Fill key={kind} d={d.join('')} look={look} hatch={hatch} />;
      })}
      {looksOf(
        MARKS,
        marks.map(({ kind }) => kind),
      ).map(([kind, look]) => (
        <Marks
          key={kind}
          look={look}
          places={marks.filter((mark) => mark.kind === kind).map(({ at, y }) => [x(at), y])}
          scale={Math.min(1.15, Math.max(0.4, height / 12))}
        />
      ))}
      {isNamed ? (
        data.lanes.map((lane, index) => (
          <LaneWords key={lane.uid} kind={data.kind} lane={lane} layout={layout} y={middleOf(layout, index)} />
        ))
      ) : (
        <Groups lanes={data.lanes} layout={layout} />
      )}
    </>
  );
}

function LaneWords({ kind, lane, layout, y }: { kind: ChartData['kind']; lane: Lane; layout: Layout; y: number }) {
  const { x, left } = layout;
  const callout = placeCallout(callouts(kind, lane), lane, layout, y);
  const { letter = '' } = lane;
  const taken = [...lane.marks.map(({ at }) => x(at) - 5), ...(callout?.isOver ? [callout.x] : [])];
  return (
    <>
      <text x={12} y={y} fill={MUTED} fontWeight={700}>
        {letter}
      </text>
      <text x={left - 8} y={y} textAnchor="end" fill={INK}>
        {shorten(laneName(lane), left - 16 - (letter ? textWidth(letter) + 8 : 0))}
      </text>
      {lane.bars.map((bar) => {
        const { label, mark, height, dashes } = BARS[bar.kind];
        const start = x(bar.from) + 3;
        if (!mark || height || dashes || (callout?.isOver && start > callout.x)) return undefined;
        const room = Math.min(x(bar.to), ...taken.filter((edge) => edge > start - 14)) - start;
        const text = [`${mark} ${label}`, mark].find((words) => textWidth(words) + 4 <= room);
        return (
          text && (
            <text key={bar.from} x={start} y={y} fill={ON_BAR} fontSize={10}>
              {text}
            </text>
          )
        );
      })}
      {callout?.isOver && (
        <rect x={callout.x - 4} y={y - 6} width={callout.width + 8} height={12} rx={6} fill={PANEL} />
      )}
      {callout && (
        <text
          x={callout.x + (callout.isOver ? callout.width / 2 : callout.anchor === 'end' ? callout.width : 0)}
          y={callout.y}
          textAnchor={callout.anchor}
          fill={lane.isFlagged ? BAD : callout.isOver ? INK : MUTED}
          fontWeight={lane.isFlagged ? 600 : undefined}
          stroke={PANEL}
          strokeWidth={3}
          paintOrder="stroke"
        >
          {callout.text}
        </text>
      )}
    </>
  );
}

/** The fullest wording that fits: below the lane, after it, before it, or else over its end. */
function placeCallout(texts: string[], lane: Lane, { x, row, left, width: edge }: Layout, y: number) {
  const xs = [...lane.bars.flatMap(({ from, to }) => [x(from), x(to)]), ...lane.marks.map(({ at }) => x(at))];
  const [start, end] = [Math.min(...xs), Math.max(...xs)];
  const barsEnd = Math.max(start, ...lane.bars.map(({ to }) => x(to)));
  if (xs.length === 0) return undefined;
  for (const text of texts) {
    const width = textWidth(text);
    const at = (place: number, anchor: 'start' | 'middle' | 'end') => ({
      text,
      width,
      x: place,
      y,
      anchor,
      isOver: anchor === 'middle',
    });
    if (lane.isFlagged && row >= TWO_LINES && width < edge - 16)
      return { ...(start + width < edge ? at(start, 'start') : at(edge - width - 12, 'end')), y: y + 17 };
    // A deadline may lie far beyond the bars, with room before it.
    const after = barsEnd + 2 * GAP + width < end ? barsEnd : end;
    if (after + GAP + width < edge) return at(after + GAP, 'start');
    if (start - GAP - width > left) return at(start - GAP - width, 'end');
    if (end - start > width + 4 * GAP || text === texts.at(-1)) return at(end - GAP - 4 - width, 'middle');
  }
  return undefined;
}

/** Thin lanes are named by the run: pods of one workload and template. */
function Groups({ lanes, layout: { left, lanesTop, row } }: { lanes: Lane[]; layout: Layout }) {
  const labels = lanes.map(({ workload, letter }) => {
    const name = workload?.key.split('/').at(-1) ?? 'Pods';
    return letter ? `${name} ${letter}` : name;
  });
  const starts = [...labels.keys()].filter((index) => labels[index] !== labels[index - 1]);
  return starts.map((start, index) => {
    const count = (starts[index + 1] ?? lanes.length) - start;
    const top = lanesTop + start * row;
    return (
      <g key={start}>
        <path d={`M${left - 5} ${top + 0.5}v${count * row - 1.5}`} stroke={MUTED} />
        {count * row >= 10 && (
          <text x={left - 10} y={top + (count * row) / 2} textAnchor="end" fill={INK}>
            {shorten(`${labels[start]} ×${count}`, left - 18)}
          </text>
        )}
      </g>
    );
  });
}
