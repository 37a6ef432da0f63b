import { expecting } from '../../scenario/expectation.ts';
import type { Session } from '../session.ts';

const MOST_LINES = 500;
const MOST_CHARACTERS = 40_000;

/** What a command has printed, cut to fit a screen. */
export interface Output {
  stdout: string;
  stderr: string;
  isCut: boolean;
  exitCode?: number;
  /** The expectation that this output meets, where it can be made into one. */
  expect?: string;
}

export function outputOf({ stdout, stderr, exitCode }: Pick<Output, 'stdout' | 'stderr' | 'exitCode'>): Output {
  const [out, err] = [tail(stdout), tail(stderr)];
  const isCut = out.length < stdout.length || err.length < stderr.length;
  const isTelling = !isCut && exitCode !== undefined && (exitCode === 0 || stdout !== '');
  return { stdout: out, stderr: err, isCut, exitCode, expect: isTelling ? expecting(stdout) : undefined };
}

const tail = (text: string): string => text.slice(-MOST_CHARACTERS).split('\n').slice(-MOST_LINES).join('\n');

/** What a command that only reads prints at the cursor. */
export const glimpse = (session: Session, command: string) => ({
  ...outputOf(session.peek(command)),
  time: session.time,
});
