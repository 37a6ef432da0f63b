import { compilePattern } from '../shell/pattern.ts';

const COMPARISON = /^(>=|<=|==|!=|>|<)\s*(-?\d+(?:\.\d+)?)$/;
const PATTERN = /^\/(.*)\/$/s;

/** Whether a step's standard output meets its `expect`: the whole text, a `/pattern/` in it, or a comparison. */
export function meets(expect: string, stdout: string): boolean {
  const [wanted, output] = [expect.trim(), stdout.trim()];
  const [, source] = PATTERN.exec(wanted) ?? [];
  if (source !== undefined) {
    const pattern = compilePattern(source, '');
    return typeof pattern !== 'string' && pattern.test(output);
  }
  const [, operator, bound] = COMPARISON.exec(wanted) ?? [];
  if (operator === undefined) return output === wanted;
  if (!/^(-?\d+(\.\d+)?)?$/.test(output)) return false;
  const difference = Number(output) - Number(bound);
  if (operator === '!=') return difference !== 0;
  return operator.includes(difference === 0 ? '=' : difference > 0 ? '>' : '<');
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
