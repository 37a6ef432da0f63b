import { X } from 'lucide-react';
import { type ReactNode, useEffect, useId, useRef } from 'react';
import { useStore } from '../store.ts';
import { Button } from './Button.tsx';

/** The store's open dialog. The browser's own element keeps the focus inside, and closes on Escape. The focus starts on `data-focus`. */
export function Dialog({
  title,
  className = 'w-2xl',
  children,
}: {
  title: string;
  className?: string;
  children: ReactNode;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>('[data-focus]')?.focus();
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-labelledby={id}
      onClose={() => useStore.setState({ dialog: undefined, recording: undefined })}
      className={`m-auto max-h-[92dvh] max-w-[96vw] flex-col rounded-2xl border bg-panel text-ink shadow-2xl backdrop:bg-[#0c111b]/60 open:flex ${className}`}
    >
      <div className="flex items-center justify-between px-5 pt-4 pb-2">
        <h2 id={id} className="text-lg font-semibold">
          {title}
        </h2>
        <Button look="quiet" aria-label="Close" onClick={() => dialog.current?.close()}>
          <X />
        </Button>
      </div>
      <div className="flex min-h-0 flex-1 flex-col gap-3 overflow-auto px-5 pb-5">{children}</div>
    </dialog>
  );
}
