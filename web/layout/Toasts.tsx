import { X } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { useView } from '../engine.ts';
import { isEmbedded, type Toast, useStore } from '../store.ts';
import { Boundary } from '../ui/Boundary.tsx';
import { Button } from '../ui/Button.tsx';

const GLANCE = 5000;
const READ = 15_000;

const dismiss = (id: number): void =>
  useStore.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }));

/** They never cover a chart: they lie over the column beside the charts, or take room of their own. */
const OVER_THE_COLUMN =
  'lg:pointer-events-none lg:absolute lg:bottom-full lg:z-30 lg:max-h-none lg:w-88 lg:overflow-visible lg:pb-2 xl:w-92 2xl:w-104';

export function Toasts() {
  const toasts = useStore((state) => state.toasts);
  return (
    <div
      role="log"
      aria-label="Messages"
      className={`flex max-h-[30dvh] flex-col gap-2 overflow-auto px-2 not-empty:pt-2 ${isEmbedded ? '' : OVER_THE_COLUMN}`}
    >
      {toasts.map((toast) => (
        <Boundary key={toast.id} name="A message">
          <Message {...toast} />
        </Boundary>
      ))}
    </div>
  );
}

function Message({ id, tone, text, command, stepAt = -1, actions = [] }: Toast) {
  const { output, exitCode } = useView('stepOutcome', stepAt) ?? {};
  const hasFailed = tone === 'error' || Boolean(exitCode);
  const box = useRef<HTMLDivElement>(null);
  const stay = hasFailed || actions.length > 0 ? READ : GLANCE;
  useEffect(() => {
    const timer = setInterval(() => box.current?.matches(':hover, :focus-within') || dismiss(id), stay);
    return () => clearInterval(timer);
  }, [id, stay]);
  return (
    <div
      ref={box}
      className={`pointer-events-auto flex gap-2 rounded-xl border border-l-4 bg-panel py-1.5 pr-1.5 pl-3 shadow-lg ${hasFailed ? 'border-l-bad' : 'border-l-accent'}`}
    >
      <div className="min-w-0 flex-1 space-y-1.5 self-center py-0.5 wrap-anywhere">
        {text && <p>{text}</p>}
        {command && <code className="line-clamp-3 text-xs font-semibold">$ {command}</code>}
        {output && (
          <pre className="text-xs whitespace-pre-wrap text-muted">{output.split('\n').slice(-5).join('\n')}</pre>
        )}
        {Boolean(exitCode) && <p className="text-xs text-bad">It failed, with exit code {exitCode}.</p>}
        {actions.length > 0 && (
          <div className="flex flex-wrap gap-2">
            {actions.map(({ label, perform }) => (
              <Button
                key={label}
                onClick={() => {
                  dismiss(id);
                  perform();
                }}
              >
                {label}
              </Button>
            ))}
          </div>
        )}
      </div>
      <Button look="quiet" aria-label="Dismiss" onClick={() => dismiss(id)}>
        <X />
      </Button>
    </div>
  );
}
