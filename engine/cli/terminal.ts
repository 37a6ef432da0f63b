import { once } from 'node:events';

const PROGRESS_INTERVAL = 200;

/** Scenarios come from strangers, so control characters are shown and never obeyed. The spelling is JSON's too. */
const harmless = (text: string): string =>
  text.replace(
    /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** Waits for a slow reader, so that output never piles up in memory. Gives the exit code 0. */
export async function print(text: string): Promise<0> {
  if (!process.stdout.write(harmless(text))) await once(process.stdout, 'drain');
  return 0;
}

export function printError(message: string): void {
  process.stderr.write(`kubesim: ${harmless(message)}\n`);
}

/** One line on standard error, if that is a terminal and the work lasts. */
export class Progress {
  private shownAt = performance.now();
  private isShown = false;

  show(text: () => string): void {
    if (!process.stderr.isTTY || performance.now() - this.shownAt < PROGRESS_INTERVAL) return;
    this.shownAt = performance.now();
    this.isShown = true;
    process.stderr.write(`\r${text()}\x1b[K`);
  }

  clear(): void {
    if (this.isShown) process.stderr.write('\r\x1b[K');
  }
}
