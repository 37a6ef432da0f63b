import { isEmbedded, useStore } from '../store.ts';

const IN_USE = 'input:not([type=checkbox]), textarea, [contenteditable], dialog';

/** For the ref of a button that the run waits for: its section comes into view, and it takes the focus unless that is in use. */
export function callAttention(button: HTMLElement | null): void {
  // An embedded run must not scroll the page around it, or take that page's focus.
  if (!button || (isEmbedded && !document.hasFocus())) return;
  const section = button.closest('section');
  // On a phone the inspector lies over everything.
  if (matchMedia('(width < 64rem)').matches) useStore.setState({ inspected: undefined });
  section?.scrollIntoView({ block: 'start' });
  if (!document.activeElement?.closest(IN_USE)) button.focus({ preventScroll: true });
}
