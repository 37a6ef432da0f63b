import { useEffect, useState } from 'react';
import type { Compared, Scenario, Target } from '../../engine/dashboard/index.ts';
import { Progress } from '../sweep/Progress.tsx';
import { Field } from './fields.tsx';
import { PairedCharts } from './PairedCharts.tsx';
import { Summary } from './Summary.tsx';
import type { OwnWorker } from './useOwnWorker.ts';
import { nameOf } from './words.ts';

export interface Side {
  label: string;
  source: Scenario | 'recording';
}

interface Outcome {
  /** The sides and the workload that it answers. */
  key?: string;
  view?: Compared;
  labels?: string[];
  error?: string;
}

/** Plays the runs a slice at a time. Until they end, the last comparison stays on screen. */
export function Comparison({ sides, worker }: { sides: Side[]; worker: OwnWorker }) {
  const [workload, setWorkload] = useState<Target>();
  const [{ key: answered, view, labels = [], error = worker.death }, setOutcome] = useState<Outcome>({});
  const [progress, setProgress] = useState(0);
  const { reach } = worker;
  const json = JSON.stringify(sides);
  const key = json + JSON.stringify(workload);

  useEffect(() => {
    let isWanted = true;
    async function play(): Promise<void> {
      const wanted: Side[] = JSON.parse(json);
      const sources = wanted.map(({ source }) => source);
      while (isWanted) {
        const result = await reach().compare(sources, workload);
        if (!isWanted) return;
        setProgress(typeof result === 'number' ? result : 0);
        if (typeof result !== 'number')
          return setOutcome({ key, view: result, labels: wanted.map(({ label }) => label) });
      }
    }
    play().catch(({ message }: Error) => isWanted && setOutcome({ key, error: message }));
    return () => void (isWanted = false);
  }, [reach, json, key, workload]);

  const isBusy = answered !== key && error === undefined;
  const { workloads = [] } = view ?? {};
  return (
    <>
      {(workloads.length > 1 || workload) && (
        <Field label="Show">
          <select
            className="field max-w-56"
            value={workloads.findIndex((target) => nameOf(target) === (workload && nameOf(workload)))}
            onChange={({ target }) => setWorkload(workloads[Number(target.value)])}
          >
            <option value={-1}>All workloads</option>
            {workloads.map((target, index) => (
              <option key={index} value={index}>
                {nameOf(target)}
              </option>
            ))}
          </select>
        </Field>
      )}
      {isBusy && <Progress label="Playing the runs" share={progress} />}
      <div aria-busy={isBusy} className="order-last grid min-w-0 basis-full grid-cols-1 gap-3">
        {error !== undefined && (
          <p role="alert" className="wrap-anywhere text-bad">
            The runs cannot be compared. {error}
          </p>
        )}
        {view && <Summary view={view} labels={labels} />}
        {view && <PairedCharts view={view} labels={labels} />}
      </div>
    </>
  );
}
