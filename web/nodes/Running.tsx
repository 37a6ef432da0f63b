import { Hourglass } from 'lucide-react';
import type { ViewResult } from '../../engine/dashboard/index.ts';
import { engine } from '../engine.ts';
import { clockTime } from '../format.ts';
import { Button } from '../ui/Button.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';

/** The steps that are still running at the cursor. It fills room that is free in a heading, so nothing moves as it comes and goes. */
export default function Running({ total, rows: [first, ...others] }: ViewResult<'runningSteps'>) {
  if (!first) return null;
  const { index, command, startedAt } = first;
  return (
    <section
      aria-label="Still running"
      className="flex min-w-0 flex-1 basis-56 items-center gap-1.5 text-xs max-sm:order-1 max-sm:basis-full max-sm:pb-1"
    >
      <Hourglass aria-hidden className="size-3.5 shrink-0 text-warn" />
      <p className="truncate" title={`Since ${clockTime(startedAt)}: ${command}`}>
        <b className="font-semibold text-warn">Running</b> <code>{command}</code>
      </p>
      <Button
        look="plain"
        className="h-6!"
        aria-label={`Stop ${command}`}
        title="As Ctrl+C does"
        onClick={() => void engine.interrupt(index)}
      >
        Stop
      </Button>
      {total > 1 && (
        <Menu face={`+${total - 1}`} aria-label={`+${total - 1} still running`} className="h-6! px-1!">
          {others.map((other) => (
            <MenuItem
              key={other.index}
              label={`Stop the command from ${clockTime(other.startedAt)}`}
              detail={<code title={other.command}>{other.command}</code>}
              onSelect={() => void engine.interrupt(other.index)}
            />
          ))}
        </Menu>
      )}
    </section>
  );
}
