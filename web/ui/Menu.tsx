import { type ComponentProps, type ReactNode, useId, useRef, useState } from 'react';
import { perform } from '../actions.ts';
import { Button } from './Button.tsx';

const MARGIN = 6;

/** A button that opens a list of actions. The browser's popover closes on Escape or a click elsewhere. */
export function Menu({ face, children, ...button }: ComponentProps<typeof Button> & { face: ReactNode }) {
  const id = useId();
  const opener = useRef<HTMLButtonElement>(null);
  const [place, setPlace] = useState<{ top?: number; bottom?: number; left?: number; right?: number }>();
  function position(): typeof place {
    const { top = 0, bottom = 0, left = 0, right = 0 } = opener.current?.getBoundingClientRect() ?? {};
    const horizontal = left < innerWidth / 2 ? { left } : { right: innerWidth - right };
    return {
      ...(innerWidth < 640 ? { left: MARGIN, right: MARGIN } : horizontal),
      ...(top < innerHeight * 0.6 ? { top: bottom + MARGIN } : { bottom: innerHeight - top + MARGIN }),
    };
  }
  return (
    <>
      <Button ref={opener} look="quiet" popoverTarget={id} {...button}>
        {face}
      </Button>
      <div
        id={id}
        popover="auto"
        onBeforeToggle={({ newState }) => setPlace(newState === 'open' ? position() : undefined)}
        style={place && { ...place, maxHeight: innerHeight - (place.top ?? place.bottom ?? 0) - MARGIN }}
        className="inset-auto w-auto min-w-48 rounded-xl border bg-panel p-1 text-sm font-normal text-ink shadow-xl sm:max-w-md"
      >
        {place && children}
      </div>
    </>
  );
}

export function MenuItem({ label, detail, onSelect }: { label: string; detail?: ReactNode; onSelect: () => void }) {
  const id = useId();
  return (
    <button
      type="button"
      aria-label={label}
      aria-describedby={id}
      className="block w-full cursor-pointer rounded-lg px-2.5 py-1.5 text-left font-medium hover:bg-sunken"
      onClick={({ currentTarget }) => {
        currentTarget.closest<HTMLElement>('[popover]')?.hidePopover();
        onSelect();
      }}
    >
      {label}
      <span id={id} className="block truncate text-xs font-normal text-muted">
        {detail}
      </span>
    </button>
  );
}

/** An item that stands for a step, and shows which. */
export function CommandItem({ label, run }: { label: string; run: string }) {
  return <MenuItem label={label} detail={<code title={run}>{run}</code>} onSelect={() => void perform(run)} />;
}
