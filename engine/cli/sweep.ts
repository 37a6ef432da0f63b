import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import type { Scenario } from '../scenario/format.ts';
import { planSweep, runTrial, SWEEP_CAVEAT, type SweptRelease, type Trial, type Verdict } from '../scenario/sweep.ts';
import { print, Progress } from './terminal.ts';

const BAR_WIDTH = 20;

/** Gives the exit code. */
export async function sweep(
  scenario: Scenario,
  wanted: readonly string[],
  seeds: number,
  json: boolean,
): Promise<number> {
  const plan = planSweep(scenario, wanted, seeds);
  let next = plan.next();
  const progress = new Progress();
  const workers = Array.from(
    { length: Math.min(availableParallelism(), wanted.length * seeds) },
    () => new Worker(process.argv[1] ?? '', { workerData: scenario }),
  );
  let runs = 0;
  while (!next.done) {
    const waiting = next.value.trials.entries();
    const verdicts: Verdict[] = [];
    await Promise.all(
      workers.map(async (worker) => {
        for (const [i, trial] of waiting) {
          worker.postMessage(trial);
          [verdicts[i]] = await once(worker, 'message');
          runs++;
          progress.show(() => `${runs} runs`);
        }
      }),
    );
    next = plan.next(verdicts);
  }
  progress.clear();
  await Promise.all(workers.map((worker) => worker.terminate()));
  const releases = next.value;
  return print(
    json
      ? `${JSON.stringify({ releases, note: SWEEP_CAVEAT })}\n`
      : `${releases.map(printRelease).join('')}\n${SWEEP_CAVEAT}\n`,
  );
}

/** The other end of `sweep`, in a worker thread. */
export function serveTrials(): void {
  parentPort?.on('message', (trial: Trial) => parentPort?.postMessage(runTrial(workerData, trial)));
}

function printRelease({ kubernetes, runs, met, unsupported, flipped, changedBy }: SweptRelease): string {
  const name = kubernetes.padEnd(6);
  if (unsupported) return `${name}cannot be applied: ${unsupported}\n`;
  const bar = '#'.repeat(Math.round((BAR_WIDTH * met) / runs)).padEnd(BAR_WIDTH, '.');
  const causes = changedBy.map((entry) => `      changed by ${entry.name}: ${entry.description}\n      ${entry.url}\n`);
  const unexplained = flipped && causes.length === 0 ? '      changed by several entries together\n' : '';
  return `${name}${bar}  met on ${met} of ${runs} seeds\n${causes.join('')}${unexplained}`;
}
