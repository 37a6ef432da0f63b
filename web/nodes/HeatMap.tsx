import { type MouseEvent, useEffect, useRef, useState } from 'react';
import { inspect } from '../actions.ts';
import { useView } from '../engine.ts';
import { grouped } from '../format.ts';
import { useTheme } from '../theme.ts';

/** Each has its own shape as well as its colour. `fill` is the share of the cell's height that is painted. */
const HEATS = [
  { heat: 'settled', label: 'settled', mark: '■', colour: 'var(--color-stage-available)', fill: 1 },
  { heat: 'changing', label: 'changing', mark: '▄', colour: 'var(--color-stage-running)', fill: 0.6 },
  { heat: 'empty', label: 'empty', mark: '▁', colour: 'var(--color-stage-pending)', fill: 0.2 },
  { heat: 'down', label: 'in trouble', mark: '▲', colour: 'var(--color-stage-failing)', fill: 0 },
] as const;
const WIDTH = 1000;
const HEIGHT = 360;
const LARGEST_CELL = 60;

/** A cell for each node. The list beside it is the way to the same nodes from the keyboard. */
export function HeatMap() {
  const heats = useView('nodeHeat');
  const names = useView('nodeNames');
  const isDark = useTheme((theme) => theme.isDark);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [pointed, point] = useState<string>();
  const count = heats?.length ?? 0;
  let cell = LARGEST_CELL;
  while (Math.floor(WIDTH / cell) * Math.floor(HEIGHT / cell) < count) cell--;
  const columns = Math.floor(WIDTH / cell);

  useEffect(() => {
    const pen = canvas.current?.getContext('2d');
    if (!pen) return;
    pen.clearRect(0, 0, WIDTH, HEIGHT);
    const side = cell * 0.85;
    for (const { heat, colour, fill } of HEATS) {
      // Only the style engine knows which of a token's two colours holds.
      pen.canvas.style.color = colour;
      pen.fillStyle = getComputedStyle(pen.canvas).color;
      heats?.forEach((other, index) => {
        if (other !== heat) return;
        const [x, bottom] = [(index % columns) * cell, Math.floor(index / columns) * cell + side];
        if (fill > 0) pen.fillRect(x, bottom, side, -side * fill);
        else pen.fill(new Path2D(`M${x} ${bottom}h${side}l${-side / 2} ${-side}z`));
      });
    }
  }, [heats, cell, columns, isDark]);

  function nodeAt({ currentTarget, nativeEvent: { offsetX, offsetY } }: MouseEvent): string | undefined {
    const column = Math.floor((offsetX * WIDTH) / currentTarget.clientWidth / cell);
    const row = Math.floor((offsetY * HEIGHT) / currentTarget.clientHeight / cell);
    return column < columns ? names?.[row * columns + column] : undefined;
  }

  return (
    <figure aria-label="Heat map of the nodes" className="min-w-0">
      <canvas
        ref={canvas}
        width={WIDTH}
        height={HEIGHT}
        title={pointed}
        className={`w-full max-w-md ${pointed ? 'cursor-pointer' : ''}`}
        onMouseMove={(event) => point(nodeAt(event))}
        onClick={(event) => {
          const key = nodeAt(event);
          if (key) inspect({ kind: 'Node', key });
        }}
      />
      <figcaption className="mt-1 flex flex-wrap gap-x-3 text-xs text-muted">
        Nodes:
        {HEATS.map(({ heat, label, mark, colour }) => (
          <span key={heat}>
            <span aria-hidden style={{ color: colour }}>
              {mark}
            </span>{' '}
            {heats && grouped(heats.filter((other) => other === heat).length)} {label}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
