import { useEffect } from 'react';
import { create } from 'zustand';
import type { Scenario } from '../../engine/dashboard/index.ts';
import { type SweepState, sweepOnPool } from './pool.ts';

interface State extends SweepState {
  /** What was swept. */
  key: string;
  seeds: number;
  phase: 'running' | 'done' | 'cancelled';
  error?: string;
}

const BLANK = { releases: [], warnings: [], runs: 0, error: undefined };

/** It outlives the dialog, so that a person can open a cell and come back. */
const useResult = create<State>(() => ({ ...BLANK, key: '', seeds: 10, phase: 'cancelled', caveat: '' }));
let running = new AbortController();

/** Opening a cell changes the release and the seed, and that is still the same sweep. */
const keyOf = (scenario: Scenario): string => JSON.stringify({ ...scenario, kubernetes: undefined, seed: undefined });

export function startSweep(scenario: Scenario, seeds: number): void {
  running.abort();
  const { signal } = (running = new AbortController());
  useResult.setState({ ...BLANK, key: keyOf(scenario), seeds, phase: 'running' });
  sweepOnPool(scenario, seeds, signal, (state) => signal.aborted || useResult.setState(state)).then(
    () => signal.aborted || end({ phase: 'done' }),
    (error: Error) => signal.aborted || end({ phase: 'cancelled', error: error.message }),
  );
}

export function cancelSweep(): void {
  if (useResult.getState().phase === 'running') end({ phase: 'cancelled' });
}

function end(outcome: Partial<State>): void {
  running.abort();
  useResult.setState(outcome);
}

/** Sweeps the scenario while the component is on screen, unless that has been done. */
export function useSweep(scenario: Scenario): State {
  useEffect(() => {
    const { key, phase, seeds, releases } = useResult.getState();
    const { seed = 1 } = scenario;
    const hasSeed = releases.some(({ metSeeds, unmetSeeds }) => [...metSeeds, ...unmetSeeds].includes(seed));
    if (key !== keyOf(scenario) || phase !== 'done' || !hasSeed) startSweep(scenario, seeds);
    return cancelSweep;
  }, [scenario]);
  const state = useResult();
  return state.key === keyOf(scenario) ? state : { ...state, ...BLANK, phase: 'running' };
}
