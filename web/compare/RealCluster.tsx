import { FileUp } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import entries from 'virtual:gallery';
import { type RecordingSource, useStore } from '../store.ts';
import { Button } from '../ui/Button.tsx';
import { Comparison, type Side } from './Comparison.tsx';
import { Field, SeedField } from './fields.tsx';
import type { OwnWorker } from './useOwnWorker.ts';

type Read = Awaited<ReturnType<ReturnType<OwnWorker['reach']>['readRecording']>>;

const choose = (recording: RecordingSource | undefined): void => useStore.setState({ recording });

/** A recording, alone or beside the simulation of its own scenario. */
export function RealCluster({ worker }: { worker: OwnWorker }) {
  const source = useStore((state) => state.recording);
  const entry = useStore((state) => state.entry);
  const { recordings = [], title } = entries.find(({ id }) => id === entry) ?? {};
  const picker = useRef<HTMLInputElement>(null);
  const release = source instanceof File ? undefined : source?.release;
  return (
    <>
      {entry && recordings.length > 0 && (
        <Field label="Recorded on">
          <select
            className="field"
            value={release ?? ''}
            onChange={({ target }) => choose({ entry, release: target.value })}
          >
            {release === undefined && <option value="">Choose…</option>}
            {recordings.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </Field>
      )}
      <Button onClick={() => picker.current?.click()}>
        <FileUp /> Open a recording
      </Button>
      <input
        ref={picker}
        hidden
        type="file"
        accept=".json,.gz"
        onChange={({ target }) => {
          choose(target.files?.[0] ?? source);
          target.value = '';
        }}
      />
      {source ? (
        <Recorded key={keyOf(source)} source={source} worker={worker} entryTitle={release && title} />
      ) : (
        <p className="grid h-60 basis-full place-items-center rounded-xl border-2 border-dashed p-6 text-center text-muted">
          Drop a recording of a real cluster here, as .json or .json.gz. It is drawn beside the simulation of its
          scenario, and never leaves this tab.
        </p>
      )}
    </>
  );
}

const keyOf = (source: RecordingSource): string =>
  source instanceof File ? [source.name, source.size, source.lastModified].join() : source.release;

function Recorded({ source, worker, entryTitle }: { source: RecordingSource; worker: OwnWorker; entryTitle?: string }) {
  const [read, setRead] = useState<Read>();
  const [error, setError] = useState<string>();
  const [isBeside, setBeside] = useState(true);
  const [seed, setSeed] = useState<number>();
  const { reach } = worker;
  useEffect(() => {
    // The worker holds one recording, so a download that comes late must not replace it.
    let isWanted = true;
    fileOf(source)
      .then((file) => (isWanted ? reach().readRecording(file) : undefined))
      .then(setRead, ({ message }: Error) => setError(message));
    return () => void (isWanted = false);
  }, [reach, source]);

  const problem = error ?? (read ? undefined : worker.death);
  if (problem !== undefined)
    return (
      <p role="alert" className="basis-full wrap-anywhere text-bad">
        This recording cannot be read. {problem}
      </p>
    );
  if (!read) return <p className="appears-late basis-full text-muted">Reading the recording…</p>;
  const { kubernetes, isReal, settings, scenario, whyAlone } = read;
  const simulated = scenario && { ...scenario, seed: seed ?? scenario.seed ?? 1 };
  const sides: Side[] = [
    { label: isReal ? 'Real' : 'Saved', source: 'recording' },
    ...(simulated && isBeside ? [{ label: 'Simulated', source: simulated }] : []),
  ];
  return (
    <>
      {simulated && (
        <label className="flex items-center gap-1.5">
          <input type="checkbox" className="size-4" checked={isBeside} onChange={() => setBeside(!isBeside)} />
          Beside its simulation
        </label>
      )}
      {simulated && isBeside && <SeedField label="Seed" seed={simulated.seed} onChange={setSeed} />}
      <p className="basis-full wrap-anywhere text-muted">
        {isReal
          ? `Recorded on a real ${kubernetes} cluster`
          : `Not a real cluster: a run that kubesim saved on ${kubernetes}`}
        {settings && `, with ${settings}`}
        {scenario?.title ? `: “${scenario.title.slice(0, 200)}”. ` : '. '}
        {entryTitle && entryTitle !== scenario?.title && (
          <b className="text-ink">
            This is the nearest scenario that was recorded, not the report’s own steps or release.{' '}
          </b>
        )}
        {isReal && sides.length > 1 && 'Real runs vary by some seconds, as seeds do.'}
        {whyAlone && `It cannot be simulated: ${whyAlone}.`}
      </p>
      <Comparison sides={sides} worker={worker} />
    </>
  );
}

async function fileOf(source: RecordingSource): Promise<File> {
  if (source instanceof File) return source;
  const name = `recordings/${source.entry}/${source.release}.json.gz`;
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} could not be loaded.`);
  return new File([await response.blob()], name);
}
