import { once } from 'node:events';
import { type Cause, Sweep, SWEEP_CAVEAT, type SweptRelease } from '../analysis/sweep/sweep.ts';
import { runTrial, type Trial, type Verdict } from '../analysis/sweep/trial.ts';
import type { Scenario } from '../scenario/format.ts';
import { print, Progress } from './terminal.ts';

const BAR_WIDTH = 20;
const INDENT = ' '.repeat(6);

/** Gives the exit code. */
export async function sweep(
  scenario: Scenario,
  wanted: readonly string[],
  seeds: number,
  json: boolean,
): Promise<number> {
  const [{ availableParallelism }, { Worker }] = await Promise.all([import('node:os'), import('node:worker_threads')]);
  const swept = new Sweep(scenario, wanted);
  const plan = swept.plan(seeds);
  const progress = new Progress();
  const workers = Array.from(
    { length: Math.min(availableParallelism(), wanted.length * seeds) },
    () => new Worker(process.argv[1] ?? '', { workerData: scenario, env: { KUBESIM_SWEEP_WORKER: '1' } }),
  );
  let runs = 0;
  for (let next = plan.next(); !next.done;) {
    const waiting = next.value.entries();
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
  const { releases, warnings } = swept;
  return print(
    json
      ? `${JSON.stringify({ releases, warnings, note: SWEEP_CAVEAT })}\n`
      : [...releases.flatMap(linesOf), '', ...warnings.map((text) => `Warning: ${text}`), SWEEP_CAVEAT, ''].join('\n'),
  );
}

/** The other end of `sweep`, in a worker thread. */
export async function serveTrials(): Promise<void> {
  const { parentPort, workerData } = await import('node:worker_threads');
  parentPort?.on('message', (trial: Trial) => parentPort?.postMessage(runTrial(workerData, trial)));
}

function linesOf({ kubernetes, runs, met, unsupported, flipped, changedBy, hiddenFlips }: SweptRelease): string[] {
  const name = kubernetes.padEnd(INDENT.length);
  if (unsupported) return [`${name}cannot be applied: ${unsupported}`];
  const bar = '#'.repeat(Math.round((BAR_WIDTH * met) / runs)).padEnd(BAR_WIDTH, '.');
  const details = [
    ...(flipped ? explain(changedBy) : []),
    ...hiddenFlips.flatMap((flip) => [
      `one expectation is ${flip.nowMet ? 'met' : 'unmet'} from here on: ${flip.run}`,
      ...explain(flip.changedBy),
    ]),
  ];
  return [`${name}${bar}  met on ${met} of ${runs} seeds`, ...details.map((line) => INDENT + line)];
}

const explain = (causes: Cause[]): string[] =>
  causes.length === 0
    ? ['changed by several entries together']
    : causes.flatMap(({ name, description, url }) => [`changed by ${name}: ${description}`, url]);
