import { X } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { Spoiler } from '../challenge/Spoiler.tsx';
import { useStore } from '../store.ts';
import { Boundary } from '../ui/Boundary.tsx';
import { Button } from '../ui/Button.tsx';
import { lazy } from '../ui/lazy.tsx';
import { Loss } from '../why/Loss.tsx';
import { ObjectDetails } from './ObjectDetails.tsx';

const Change = lazy(() => import('../why/Change.tsx'));

export default function Inspector() {
  const { target, entry, loss } = useStore((state) => state.inspected) ?? {};
  const panel = useRef<HTMLElement>(null);
  // The focus comes here, and goes back to what was clicked.
  useEffect(() => {
    const opener = document.activeElement;
    panel.current?.focus();
    return () => {
      if (document.activeElement === document.body && opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <aside
      ref={panel}
      tabIndex={-1}
      aria-label="Inspector"
      className="flex min-h-0 flex-1 flex-col rounded-xl border bg-panel outline-none max-lg:shadow-2xl"
    >
      <header className="flex items-start justify-between gap-2 pt-2 pr-2 pl-3">
        <h2 className="min-w-0 text-base font-semibold wrap-anywhere">
          <span className="block text-xs font-normal text-muted">{target?.kind ?? (loss ? 'Requests' : 'Change')}</span>{' '}
          {target ? target.key.replace(/^default\//, '') : loss ? 'Why were they lost?' : 'Why did this happen?'}
        </h2>
        <Button
          look="quiet"
          aria-label="Close the inspector"
          onClick={() => useStore.setState({ inspected: undefined })}
        >
          <X />
        </Button>
      </header>
      <Boundary key={target ? `${target.kind}/${target.key}` : (entry ?? JSON.stringify(loss))} name="This">
        {target && <ObjectDetails target={target} />}
        {loss && (
          <Spoiler what="The cause" className="p-3">
            <Loss id={loss} />
          </Spoiler>
        )}
        {entry !== undefined && (
          <div className="min-h-0 flex-1 overflow-auto p-3">
            <Spoiler what="The cause">
              <Change entry={entry} />
            </Spoiler>
          </div>
        )}
      </Boundary>
    </aside>
  );
}
