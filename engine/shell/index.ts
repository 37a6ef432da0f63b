import type { Scope } from '../kernel/scope.ts';
import type { Task } from '../kernel/task.ts';
import type { Files, Program } from './program.ts';

export interface ShellOptions {
  /** The processes live in it: closing it is SIGKILL to all of them. */
  scope: Scope;
  files: Files;
  /** Commands beside the built-in ones. */
  programs?: ReadonlyMap<string, Program>;
  variables?: ReadonlyMap<string, string>;
  /** Process 1 of a container ignores every signal that it has no trap for. */
  isProcessOne?: boolean;
  /** Standard input. Empty by default. */
  read?: () => Task<string | undefined>;
  out: (text: string) => void;
  err: (text: string) => void;
}

export interface Running {
  /** Gives the exit code. */
  wait(): Task<number>;
  signal(name: 'TERM' | 'INT'): void;
}

/** Runs a command line as a list of words, such as `['sleep', '5']` or `['sh', '-c', 'echo a | wc -l']`. */
export function start(_argv: readonly string[], _options: ShellOptions): Running {
  throw new Error('not written yet');
}

/** Why `start` could not follow this command line truly (an unknown command, syntax that it lacks), or undefined. */
export function cannotFollow(_argv: readonly string[], _programs: readonly string[] = []): string | undefined {
  return undefined;
}
