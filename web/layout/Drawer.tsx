import { ChevronsDownUp, ChevronsUpDown, X } from 'lucide-react';
import { type KeyboardEvent, useEffect, useRef, useState } from 'react';
import { type DrawerTab, useStore } from '../store.ts';
import { Boundary } from '../ui/Boundary.tsx';
import { Button } from '../ui/Button.tsx';
import { lazy } from '../ui/lazy.tsx';

const TABS = [
  { tab: 'events', label: 'Events', Content: lazy(() => import('../events/Events.tsx')) },
  { tab: 'terminal', label: 'Terminal', Content: lazy(() => import('../terminal/Terminal.tsx')) },
  { tab: 'steps', label: 'Steps', Content: lazy(() => import('../steps/Steps.tsx')) },
  { tab: 'changes', label: 'Changes', Content: lazy(() => import('../why/Changes.tsx')) },
  { tab: 'structure', label: 'Structure', Content: lazy(() => import('../structure/Structure.tsx')) },
  { tab: 'queues', label: 'Queues', Content: lazy(() => import('../queues/Queues.tsx')) },
] as const;

const show = (drawer: DrawerTab | undefined): void => useStore.setState({ drawer });

const buttonIdOf = (tab: DrawerTab): string => `drawer-${tab}`;

export function Drawer() {
  const open = useStore(({ drawer }) => TABS.find(({ tab }) => tab === drawer));
  const [isTall, setTall] = useState(false);
  const section = useRef<HTMLElement>(null);
  // The focus comes here, unless the tab has put it in a place of its own.
  useEffect(() => {
    if (!section.current?.contains(document.activeElement)) section.current?.focus();
  }, [open]);
  if (!open) return null;

  const close = (): void => {
    document.getElementById(buttonIdOf(open.tab))?.focus();
    show(undefined);
  };
  const closeOnEscape = (event: KeyboardEvent): void => {
    // A dialog closes on Escape, and a search box empties.
    const isTaken =
      event.target instanceof Element && event.target.closest('dialog, [type=search]:not(:placeholder-shown)');
    if (event.key !== 'Escape' || isTaken) return;
    event.preventDefault();
    close();
  };
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- The key comes up from what is inside.
    <section
      ref={section}
      tabIndex={-1}
      aria-label={open.label}
      onKeyDown={closeOnEscape}
      className={`flex border-b outline-none ${isTall ? 'h-[62dvh]' : 'h-[min(34dvh,19rem)]'}`}
    >
      <div className="flex min-w-0 flex-1 flex-col overflow-auto">
        <Boundary key={open.tab} name={open.label}>
          <open.Content />
        </Boundary>
      </div>
      <div className="flex flex-col gap-1 border-l p-1">
        <Button look="quiet" aria-label="Close the drawer" onClick={close}>
          <X />
        </Button>
        <Button look="quiet" aria-label="Taller drawer" aria-pressed={isTall} onClick={() => setTall(!isTall)}>
          {isTall ? <ChevronsDownUp /> : <ChevronsUpDown />}
        </Button>
      </div>
    </section>
  );
}

export function DrawerButtons() {
  const drawer = useStore((state) => state.drawer);
  return (
    <nav aria-label="Drawer" className="flex overflow-x-auto p-0.5 max-lg:w-full max-lg:justify-between">
      {TABS.map(({ tab, label }) => (
        <Button
          key={tab}
          id={buttonIdOf(tab)}
          look="quiet"
          aria-expanded={drawer === tab}
          className="aria-expanded:bg-sunken aria-expanded:text-accent max-sm:px-1.5 max-sm:text-xs"
          onClick={() => show(drawer === tab ? undefined : tab)}
        >
          {label}
        </Button>
      ))}
    </nav>
  );
}
