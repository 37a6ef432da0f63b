import { useEffect, useRef, useState } from 'react';
import type { Step } from '../../engine/dashboard/index.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { changeSteps } from './change.ts';

const FIELDS = [
  { key: 'at', label: 'Time', hint: 'From the start: 1:30, 90s or 1m30s' },
  { key: 'until', label: 'Until', hint: 'When Ctrl+C is pressed, if ever' },
  { key: 'run', label: 'Command', hint: 'As in the terminal', isLong: true },
  { key: 'note', label: 'Note', hint: 'Shown when the step is reached', isLong: true },
  {
    key: 'expect',
    label: 'Expect',
    hint: 'The whole output, a /pattern/ in it, or a comparison such as >= 3',
    isLong: true,
  },
  { key: 'throughout', label: 'Throughout', hint: 'It must hold for this long' },
  { key: 'within', label: 'Within', hint: 'Or hold once in this long' },
] as const;

/** Without a position, the step is a new one. */
export function StepForm({ step, position, onClose }: { step: Step; position?: number; onClose: () => void }) {
  const [edited, setEdited] = useState(step);
  const [error, setError] = useState<string>();
  const form = useRef<HTMLFormElement>(null);
  const close = (): void => form.current?.closest('dialog')?.close();

  useEffect(() => {
    const dialog = form.current?.closest('dialog');
    dialog?.addEventListener('close', onClose);
    return () => dialog?.removeEventListener('close', onClose);
  }, [onClose]);

  async function save(): Promise<void> {
    const refusal = await changeSteps(
      position === undefined ? { type: 'add', step: edited } : { type: 'set', position, step: edited },
    );
    if (refusal) setError(refusal);
    else close();
  }

  return (
    <Dialog title={position === undefined ? 'New step' : `Step ${position + 1}`} className="w-xl">
      <form
        ref={form}
        className="grid grid-cols-2 gap-3 p-0.5"
        onSubmit={(event) => {
          event.preventDefault();
          void save();
        }}
      >
        {FIELDS.map(({ key, label, hint, ...rest }) => {
          const Box = 'isLong' in rest ? 'textarea' : 'input';
          return (
            <div key={key} className={Box === 'textarea' ? 'col-span-2' : ''}>
              <label className="block font-medium" htmlFor={`step-${key}`}>
                {label}
              </label>
              <Box
                id={`step-${key}`}
                aria-describedby={`step-${key}-hint`}
                data-focus={key === 'run' || undefined}
                value={edited[key] ?? ''}
                spellCheck={key === 'note'}
                className={`field block w-full font-mono text-xs ${Box === 'textarea' ? 'field-sizing-content h-auto max-h-40 min-h-11 py-1' : ''}`}
                onChange={({ target }) => setEdited({ ...edited, [key]: target.value || undefined })}
              />
              <p id={`step-${key}-hint`} className="mt-0.5 text-xs text-muted">
                {hint}
              </p>
            </div>
          );
        })}
        <div className="col-span-2 flex items-center gap-2">
          <p role="alert" className="mr-auto text-bad wrap-anywhere">
            {error}
          </p>
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" look="primary">
            Save
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
