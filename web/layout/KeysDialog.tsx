import { SHORTCUTS } from '../keys.ts';
import { Dialog } from '../ui/Dialog.tsx';

export default function KeysDialog() {
  return (
    <Dialog title="Keyboard shortcuts" className="w-sm">
      <dl className="divide-y">
        {SHORTCUTS.map(({ key, label = key, does }) => (
          <div key={key} className="flex items-center justify-between py-1.5">
            <dt>{does}</dt>
            <dd>
              <kbd className="rounded border bg-sunken px-1.5 py-0.5">{label}</kbd>
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
