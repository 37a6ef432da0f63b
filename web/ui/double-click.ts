import type { MouseEvent } from 'react';

/** Switches, and buttons inside `data-repeats`, are meant to be pressed again and again. */
const REPEATS = '[data-repeats] button, [aria-pressed], [aria-expanded]';

/** A double click presses a button once. The second click may even land on another button, which the first has put there. */
export function ignoreSecondClick(event: MouseEvent): void {
  const button = event.target instanceof Element && event.target.closest('button');
  if (event.detail < 2 || !button || button.matches(REPEATS)) return;
  event.preventDefault();
  event.stopPropagation();
}
