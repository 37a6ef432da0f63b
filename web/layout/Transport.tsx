import { Pause, Play, Redo2, RotateCcw, StepBack, StepForward, Undo2 } from 'lucide-react';
import { useShallow } from 'zustand/shallow';
import { togglePlay } from '../actions.ts';
import { engine } from '../engine.ts';
import { SPEEDS } from '../speeds.ts';
import { isEmbedded, useStore } from '../store.ts';
import { Boundary } from '../ui/Boundary.tsx';
import { Button } from '../ui/Button.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { DrawerButtons } from './Drawer.tsx';
import { TimeSlider } from './TimeSlider.tsx';

export function Transport() {
  const [playing, speed = 1, canUndo, canRedo] = useStore(
    useShallow(({ status }) => [status?.playing, status?.speed, status?.canUndo, status?.canRedo] as const),
  );
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1 px-3 py-2">
      <div data-repeats className="flex items-center gap-0.5 max-sm:w-full max-sm:justify-between">
        <Menu aria-label="Reset" title="Reset" face={<RotateCcw />}>
          <MenuItem label="Restart" detail="From 0:00, with every step kept" onSelect={() => void engine.restart()} />
          <MenuItem
            label="Back to the original"
            detail="The scenario as it was opened. Undo brings your changes back."
            onSelect={() => void engine.revert()}
          />
        </Menu>
        <Button
          look="quiet"
          aria-label="Previous change"
          title="Previous change (,)"
          onClick={() => void engine.stepToChange(-1)}
        >
          <StepBack />
        </Button>
        <Button
          look="primary"
          className="h-9 w-11"
          aria-label={playing ? 'Pause' : 'Play'}
          title="Play or pause (Space)"
          onClick={togglePlay}
        >
          {playing ? <Pause className="fill-current" /> : <Play className="fill-current" />}
        </Button>
        <Button
          look="quiet"
          aria-label="Next change"
          title="Next change (.)"
          onClick={() => void engine.stepToChange(1)}
        >
          <StepForward />
        </Button>
        <select
          aria-label="Speed"
          className="field mx-1 w-20"
          value={speed}
          onChange={({ target }) => void engine.setSpeed(Number(target.value))}
        >
          {SPEEDS.map((option) => (
            <option key={option} value={option}>
              {option === Infinity ? 'Fastest' : `${option}×`}
            </option>
          ))}
        </select>
        <Button
          look="quiet"
          aria-label="Undo"
          title="Undo (Ctrl+Z)"
          disabled={!canUndo}
          onClick={() => void engine.undo()}
        >
          <Undo2 />
        </Button>
        <Button
          look="quiet"
          aria-label="Redo"
          title="Redo (Ctrl+Shift+Z)"
          disabled={!canRedo}
          onClick={() => void engine.redo()}
        >
          <Redo2 />
        </Button>
      </div>
      <Boundary name="The time slider">
        <TimeSlider />
      </Boundary>
      {!isEmbedded && <DrawerButtons />}
    </div>
  );
}
