import { showDialog, togglePlay } from './actions.ts';
import { engine } from './engine.ts';
import { useStore } from './store.ts';

/** `key` is the event's, after `Ctrl+` (which ⌘ gives too) and, with that, `Shift+`. */
export const SHORTCUTS: { key: string; label?: string; does: string; perform(): unknown }[] = [
  { key: ' ', label: 'Space', does: 'Play or pause', perform: togglePlay },
  { key: ',', does: 'Previous change', perform: () => engine.stepToChange(-1) },
  { key: '.', does: 'Next change', perform: () => engine.stepToChange(1) },
  { key: '[', does: 'Five seconds back', perform: () => jump(-5000) },
  { key: ']', does: 'Five seconds on', perform: () => jump(5000) },
  { key: '0', does: 'Restart', perform: () => engine.restart() },
  { key: 'Ctrl+Z', does: 'Undo', perform: () => engine.undo() },
  { key: 'Ctrl+Shift+Z', does: 'Redo', perform: () => engine.redo() },
  { key: 'g', does: 'Open the gallery', perform: () => showDialog('gallery') },
  { key: 'Escape', does: 'Close the inspector', perform: () => useStore.setState({ inspected: undefined }) },
  { key: '?', does: 'Show these shortcuts', perform: () => showDialog('keys') },
];

const TYPING = 'input:not([type=range]), textarea, select, [contenteditable]';
const PRESSABLE = 'button, summary, [role=button]';

export function listenToKeys(): void {
  addEventListener('keydown', (event) => {
    const { target, key, ctrlKey, metaKey, shiftKey, altKey, defaultPrevented } = event;
    if (defaultPrevented || altKey || !(target instanceof Element)) return;
    if (document.querySelector('dialog[open], :popover-open')) return;
    if (target.closest(key === ' ' ? `${TYPING}, ${PRESSABLE}` : TYPING)) return;
    const pressed = ctrlKey || metaKey ? `Ctrl+${shiftKey ? 'Shift+' : ''}${key.toUpperCase()}` : key;
    const shortcut = SHORTCUTS.find((candidate) => candidate.key === pressed);
    if (!shortcut) return;
    event.preventDefault();
    shortcut.perform();
  });
}

const jump = (by: number) => engine.seek((useStore.getState().status?.cursor ?? 0) + by);
