import { MOST_WORK } from '../kernel/meter.ts';
import { LimitError } from '../shell/budget.ts';
import { simpleCommands } from '../shell/index.ts';
import { compilePattern } from '../shell/pattern.ts';

const COMPARISON = /^(>=|<=|==|!=|>|<)\s*(-?\d+(?:\.\d+)?)$/;
const PATTERN = /^\/(.*)\/$/s;

/** How kubectl, the shell and its commands begin an error. Warnings and "No resources found" are none. */
const ERROR = /^(?:[Ee]rror\b|The .* is invalid|(?!warning)[a-z]+: ).*/gm;
/** The command was understood, and the cluster's answer is no. */
const REFUSAL = /\((NotFound|Forbidden|AlreadyExists|Conflict|TooManyRequests)\)|^The .* is invalid|timed out/;
const INTERRUPTED = 130;

interface Check {
  run?: string;
  expect?: string;
}

interface Printed {
  stdout: string;
  stderr: string;
  exitCode?: number;
}

/** Why an expectation is unmet. */
export interface Unmet {
  reason: 'failed' | 'interrupted' | 'stillRunning' | 'neverStarted' | 'otherOutput';
  message: string;
}

/** Whether what a step printed meets its `expect`, and is not just what a failure leaves behind. */
export const meets = (step: Check, printed: Printed): boolean =>
  matches(step.expect ?? '', printed.stdout) && failureOf(step, printed) === undefined;

/** For a step that has not met its expectation, or has not finished by the end of the run. */
export function whyUnmet(run: Printed & { step: Check; startedAt?: number }): Unmet {
  const { step, startedAt, exitCode, stdout, stderr } = run;
  if (startedAt === undefined) return { reason: 'neverStarted', message: 'the run ended before the step started' };
  if (exitCode === undefined) return { reason: 'stillRunning', message: 'it was still running when the run ended' };
  if (exitCode === INTERRUPTED) return { reason: 'interrupted', message: 'it was interrupted' };
  const failure =
    failureOf(step, run) ?? (hasFailed(step, run) ? (errorsIn(stderr)[0] ?? `exit code ${exitCode}`) : '');
  if (failure) return { reason: 'failed', message: `the command failed (${brief(failure)})` };
  const output = stdout.trim();
  const [, source] = PATTERN.exec(step.expect?.trim() ?? '') ?? [];
  if (source !== undefined && isFound(source, output) === undefined)
    return { reason: 'failed', message: 'searching its output for the pattern is past the limit of work' };
  return { reason: 'otherOutput', message: `it printed ${output ? JSON.stringify(brief(output)) : 'nothing'}` };
}

const brief = (text: string): string => (text.length > 120 ? `${text.slice(0, 120)}…` : text);
const errorsIn = (stderr: string): string[] => (stderr && stderr.match(ERROR)) || [];

/** The failure that makes the output worthless for this expectation. `docs/scenarios.md` has the rules. */
function failureOf(step: Check, printed: Printed): string | undefined {
  const { run = '', expect = '' } = step;
  const [output, errors] = [printed.stdout.trim(), errorsIn(printed.stderr)];
  const isComparison = COMPARISON.test(expect.trim());
  if (isComparison && hasFailed(step, printed)) return errors[0] ?? `exit code ${printed.exitCode}`;
  // A pipe hides a failure's exit code, and `wc -l` or `grep -c` turns its empty output into 0.
  if (output !== '' && output !== '0') return undefined;
  const hasFallback = /\|\||\bif\s/.test(run) && !/[^|]\|[^|]/.test(run);
  if (hasFallback && printed.exitCode === 0) return undefined;
  const expectsNone = !matches(expect, '1') && (output === '0' || !isComparison);
  return errors.find((error) => !(expectsNone && REFUSAL.test(error)));
}

function hasFailed({ run = '' }: Check, { exitCode, stdout, stderr }: Printed): boolean {
  if (exitCode === INTERRUPTED) return stdout === '';
  // grep exits with 1 when it finds nothing, which is an answer.
  const isGrep = exitCode === 1 && simpleCommands(run)?.some(([name]) => name === 'grep');
  return isGrep ? stdout.trim() !== '0' && errorsIn(stderr).length > 0 : exitCode !== 0;
}

/** The whole text, a `/pattern/` in it, or a comparison. */
function matches(expect: string, stdout: string): boolean {
  const [wanted, output] = [expect.trim(), stdout.trim()];
  const [, source] = PATTERN.exec(wanted) ?? [];
  if (source !== undefined) return isFound(source, output) ?? false;
  const [, operator, bound] = COMPARISON.exec(wanted) ?? [];
  if (operator === undefined) return output === wanted;
  if (!/^(-?\d+(\.\d+)?)?$/.test(output)) return false;
  const difference = Number(output) - Number(bound);
  if (operator === '!=') return difference !== 0;
  return operator.includes(difference === 0 ? '=' : difference > 0 ? '>' : '<');
}

/** Undefined if the search takes too much work. A simple pattern gets through any length of output. */
function isFound(source: string, output: string): boolean | undefined {
  let left = MOST_WORK + output.length / 2;
  try {
    const pattern = compilePattern(source, '', (work) => {
      if ((left -= work) < 0) throw new LimitError();
    });
    return typeof pattern !== 'string' && pattern.test(output);
  } catch (error) {
    if (error instanceof LimitError) return undefined;
    throw error;
  }
}

/** The `expect` that this output, and no other, meets. */
export function expecting(stdout: string): string {
  const output = stdout.trim();
  return PATTERN.test(output) || COMPARISON.test(output)
    ? `/^${output.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&')}$/`
    : output;
}

export function expectationProblem({ expect }: { expect?: string }): string | undefined {
  const [, source] = PATTERN.exec(expect?.trim() ?? '') ?? [];
  const pattern = source === undefined ? undefined : compilePattern(source, '');
  return typeof pattern === 'string' ? `is not a pattern that can be used: ${pattern}` : undefined;
}
