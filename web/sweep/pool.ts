import { type Remote, wrap } from 'comlink';
import type { Scenario } from '../../engine/dashboard/index.ts';
import type { SweptRelease, Verdict } from '../../engine/dashboard/sweeping.ts';
import { newWorker } from '../engine.ts';
import type { Engine } from '../worker/worker.ts';

const MOST_WORKERS = 8;
/** Milliseconds between reports of the count of runs. Drawing each takes time from the workers. */
const REPORT_INTERVAL = 100;

export interface SweepState {
  releases: SweptRelease[];
  warnings: string[];
  caveat: string;
  /** How many trials have been run. */
  runs: number;
}

/** Another worker from the page's own script, which is so downloaded only once. It lives until `signal` aborts. */
export function extraWorker(signal: AbortSignal, onDeath: (cause: string) => void): Remote<Engine> {
  const worker = newWorker();
  worker.onerror = (event) => {
    event.preventDefault();
    onDeath(event.message || 'The worker could not be loaded.');
  };
  signal.addEventListener('abort', () => worker.terminate());
  return wrap<Engine>(worker);
}

/** Sweeps on every core, and tells how it advances. Once `signal` aborts, it does nothing more and never settles. */
export function sweepOnPool(
  scenario: Scenario,
  seeds: number,
  signal: AbortSignal,
  onAdvance: (state: SweepState) => void,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const start = (): Remote<Engine> => extraWorker(signal, (cause) => reject(new Error(cause)));
    const planner = start();
    const others = Array.from({ length: Math.min(navigator.hardwareConcurrency || 2, MOST_WORKERS) - 1 }, start);

    async function drive(): Promise<void> {
      const caveat = await planner.planSweep(scenario, seeds);
      let runs = 0;
      let reportedAt = 0;
      let verdicts: Verdict[] = [];
      do {
        const { trials, ...found } = await planner.continueSweep(verdicts);
        onAdvance({ ...found, caveat, runs });
        const waiting = trials.entries();
        verdicts = [];
        await Promise.all(
          // Each has its next trial at hand, and so does not wait for the page.
          [planner, ...others, planner, ...others].map(async (worker) => {
            for (const [i, trial] of waiting) {
              verdicts[i] = await worker.runTrial(scenario, trial);
              runs++;
              if (performance.now() - reportedAt < REPORT_INTERVAL) continue;
              reportedAt = performance.now();
              onAdvance({ ...found, caveat, runs });
            }
          }),
        );
      } while (verdicts.length > 0);
    }
    drive().then(resolve, reject);
  });
}
