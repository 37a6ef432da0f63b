import { HOUR } from './kernel/task.ts';

/** Well above real use. Past one comes a refusal, or the run stops and says which. */
export const LIMITS = {
  /** Characters in a file, a paste or an inflated link. */
  input: 8 * 1024 * 1024,
  lines: 200_000,
  /** Words, marks and gaps in YAML or JSON. */
  tokens: 1_000_000,
  nesting: 200,
  /** Values in a file once its aliases are expanded. */
  values: 1_000_000,
  nodes: 10_000,
  livePods: 200_000,
  runLength: 31 * 24 * HOUR,
  steps: 10_000,
  /** Characters that one step may print. */
  stepOutput: 64 * 1024 * 1024,
};
