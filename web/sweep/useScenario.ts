import { useEffect, useState } from 'react';
import type { Scenario } from '../../engine/dashboard/index.ts';
import { ask, engine } from '../engine.ts';

/** The scenario as it was when a dialog opened. The run is paused, which leaves the cores to the dialog. */
export function useScenario(): Scenario | undefined {
  const [scenario, setScenario] = useState<Scenario>();
  useEffect(() => {
    void engine.pause();
    void ask('scenario').then(setScenario);
  }, []);
  return scenario;
}
