import { useState } from 'react';
import type { Target, ViewResult } from '../../engine/dashboard/index.ts';
import { useView } from '../engine.ts';
import { Boundary } from '../ui/Boundary.tsx';
import { lazy } from '../ui/lazy.tsx';
import { Summary } from './Summary.tsx';

const Changes = lazy(() => import('../why/Changes.tsx'));

const TABS = ['Summary', 'Describe', 'YAML', 'Logs', 'History'] as const;

export function ObjectDetails({ target }: { target: Target }) {
  const inspection = useView('inspection', target);
  const [tab, setTab] = useState<(typeof TABS)[number]>('Summary');
  if (!inspection) return null;
  const name = inspection.commandName;
  return (
    <>
      <nav aria-label="Views of the object" className="flex border-b px-1">
        {TABS.filter((one) => one !== 'Logs' || target.kind === 'Pod').map((one) => (
          <button
            key={one}
            type="button"
            aria-pressed={one === tab}
            className="-mb-px h-8 cursor-pointer border-b-2 border-transparent px-2 font-medium text-muted hover:text-ink aria-pressed:border-accent aria-pressed:text-accent"
            onClick={() => setTab(one)}
          >
            {one}
          </button>
        ))}
      </nav>
      <div className="flex min-h-0 flex-1 flex-col gap-3 overflow-auto p-3">
        <Boundary key={tab} name={tab}>
          {tab === 'Summary' && <Summary target={target} {...inspection} />}
          {tab === 'Describe' && <Printout command={`kubectl describe ${name}`} />}
          {tab === 'YAML' && <Printout command={`kubectl get ${name} -o yaml`} />}
          {tab === 'Logs' && <Logs {...inspection} />}
          {tab === 'History' && <Changes target={target} />}
        </Boundary>
      </div>
    </>
  );
}

function Logs({ commandName, containers }: ViewResult<'inspection'>) {
  const [container = containers[0], setContainer] = useState<string>();
  const [isPrevious, setPrevious] = useState(false);
  return (
    <>
      <div className="flex items-center gap-3">
        <select aria-label="Container" className="field min-w-0" onChange={({ target }) => setContainer(target.value)}>
          {containers.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <label className="flex cursor-pointer items-center gap-1.5">
          <input type="checkbox" onChange={({ target }) => setPrevious(target.checked)} /> Before its last restart
        </label>
      </div>
      <Printout
        command={`kubectl logs ${commandName}${container ? ` -c ${container}` : ''} --tail=500${isPrevious ? ' --previous' : ''}`}
      />
    </>
  );
}

function Printout({ command }: { command: string }) {
  const text = useView('printout', command);
  return (
    <>
      <code className="text-xs wrap-anywhere text-muted">$ {command}</code>
      <textarea
        readOnly
        wrap="off"
        aria-label="Output"
        placeholder={text === '' ? 'It printed nothing.' : ''}
        className="min-h-32 flex-1 resize-none rounded-lg bg-canvas p-2 font-mono text-xs placeholder:text-muted"
        value={text ?? ''}
      />
    </>
  );
}
