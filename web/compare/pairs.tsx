// The ways to make two runs of the scenario that is open.
import { useState } from 'react';
import entries from 'virtual:gallery';
import type { Scenario } from '../../engine/dashboard/index.ts';
import { useView } from '../engine.ts';
import { useStore } from '../store.ts';
import { Comparison } from './Comparison.tsx';
import { Field, SeedField } from './fields.tsx';
import type { OwnWorker } from './useOwnWorker.ts';

interface Props {
  scenario: Scenario;
  worker: OwnWorker;
}

export function TwoReleases({ scenario, worker }: Props) {
  const releases = useView('releaseNames');
  const entry = useStore((state) => state.entry);
  const settings = useStore(({ status }) => status?.settings);
  const [chosen, setChosen] = useState<Partial<Record<string, string>>>({});
  if (!releases) return null;
  // A report is best set against the first release without it, and anything else against the newest.
  const last = /[\d.]+$/.exec(entries.find(({ id }) => id === entry)?.showsOn ?? '')?.[0];
  const fixed = releases[releases.indexOf(last ?? '') - 1];
  const other = [fixed, ...releases].find((release) => release && release !== scenario.kubernetes);
  const pair = Object.entries({ A: chosen.A ?? scenario.kubernetes, B: chosen.B ?? other });
  return (
    <>
      {pair.map(([side, release]) => (
        <Field key={side} label={`Release ${side}`}>
          <select
            className="field"
            value={release}
            onChange={({ target }) => setChosen({ ...chosen, [side]: target.value })}
          >
            {releases.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </Field>
      ))}
      {settings && <p className="basis-full wrap-anywhere text-muted">Both run with {settings}.</p>}
      <Comparison
        worker={worker}
        sides={pair.map(([, kubernetes = '']) => ({ label: kubernetes, source: { ...scenario, kubernetes } }))}
      />
    </>
  );
}

export function TwoSeeds({ scenario, worker }: Props) {
  const [a, setA] = useState(scenario.seed ?? 1);
  const [b, setB] = useState(a + 1);
  return (
    <>
      <SeedField label="Seed A" seed={a} onChange={setA} />
      <SeedField label="Seed B" seed={b} onChange={setB} />
      <Comparison
        worker={worker}
        sides={[a, b].map((seed) => ({ label: `Seed ${seed}`, source: { ...scenario, seed } }))}
      />
    </>
  );
}

export function AnEdit({ scenario, worker }: Props) {
  const previous = useView('previousScenario');
  const canUndo = useStore(({ status }) => status?.canUndo);
  const acting = useView('actingSteps');
  const [chosen, setChosen] = useState<string>();
  if (!acting || (canUndo && !previous)) return null;
  const { steps = [], duration } = scenario;
  const options = [
    ...(previous
      ? [{ id: 'undo', text: 'The last change', labels: ['Before', 'After'], without: { ...previous, duration } }]
      : []),
    ...acting.toReversed().map((index) => ({
      id: String(index),
      text: `The step at ${steps[index]?.at}: ${steps[index]?.run?.slice(0, 100)}`,
      labels: ['Without', 'With'],
      without: { ...scenario, steps: steps.toSpliced(index, 1) },
    })),
  ];
  const option = options.find(({ id }) => id === chosen) ?? options[0];
  if (!option) return <p className="basis-full">Do something to the cluster first, and see here what it changed.</p>;
  return (
    <>
      <Field label="With and without">
        <select className="field w-120 min-w-0" value={option.id} onChange={({ target }) => setChosen(target.value)}>
          {options.map(({ id, text }) => (
            <option key={id} value={id}>
              {text}
            </option>
          ))}
        </select>
      </Field>
      <Comparison
        worker={worker}
        sides={option.labels.map((label, i) => ({ label, source: i === 0 ? option.without : scenario }))}
      />
    </>
  );
}
