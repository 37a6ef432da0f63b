import type { Scenario } from '../../engine/scenario/format.ts';
import { ALL_RELEASES, Sweep, SWEEP_CAVEAT } from '../../engine/analysis/sweep/sweep.ts';
import { runTrial, type Verdict } from '../../engine/analysis/sweep/trial.ts';

let planned: { sweep: Sweep; plan: ReturnType<Sweep['plan']> } | undefined;

/** What a worker of the pool does. Each runs trials, and the first also keeps the plan. */
export const sweeping = {
  runTrial,
  planSweep(scenario: Scenario, seeds: number) {
    const sweep = new Sweep(scenario, ALL_RELEASES);
    planned = { sweep, plan: sweep.plan(seeds) };
    return { releases: sweep.releases, caveat: SWEEP_CAVEAT };
  },
  /** Takes the verdicts of the last batch. Gives the result so far, and the next batch unless that was all. */
  continueSweep(verdicts: Verdict[]) {
    const trials = planned?.plan.next(verdicts).value ?? [];
    return { trials, releases: planned?.sweep.releases ?? [] };
  },
};
