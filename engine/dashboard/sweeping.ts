// What the dashboard's sweep calls. It is apart from `index.ts`, so that it loads only when a sweep starts.
export { ALL_RELEASES, type Cause, Sweep, SWEEP_CAVEAT, type SweptRelease } from '../analysis/sweep/sweep.ts';
export { runTrial, type Trial, type Verdict } from '../analysis/sweep/trial.ts';
