import { TriangleAlert, X } from 'lucide-react';
import { useState } from 'react';
import { download, fileName, showDialog } from '../actions.ts';
import { keeper } from '../saving.ts';
import { isEmbedded, useStore } from '../store.ts';
import { Button } from '../ui/Button.tsx';
import type { Work } from '../work.ts';

/** From the page's own copy, since the worker may be dead. JSON is a scenario as much as YAML is. */
function rescue(work: Work | undefined): void {
  if (!work) return;
  const { scenario, drafts } = work;
  // Text that was not applied goes along as files, which no step reads.
  const texts = drafts.map(({ name, text }) => [`draft-${name.replace(/\W+/g, '-')}.yaml`, text]);
  const whole =
    texts.length > 0 ? { ...scenario, files: { ...scenario.files, ...Object.fromEntries(texts) } } : scenario;
  download(fileName('json', scenario.title ?? ''), 'application/json', JSON.stringify(whole, null, 2));
}

export function ProblemBanner() {
  const problem = useStore((state) => state.problem);
  if (!problem) return null;
  const { rescues } = problem;
  return (
    <div role="alert" className="flex flex-wrap items-center gap-x-3 gap-y-1 border-b border-bad bg-bad/8 px-3 py-2">
      <TriangleAlert className="size-4 shrink-0 text-bad" />
      <p className="line-clamp-6 min-w-48 flex-1 wrap-anywhere">{problem.text}</p>
      {rescues && (
        <Button onClick={() => rescue(rescues === 'open' ? keeper.work : rescues)}>Download the scenario</Button>
      )}
      <Button look="quiet" aria-label="Dismiss" onClick={() => useStore.setState({ problem: undefined })}>
        <X />
      </Button>
    </div>
  );
}

/** While the first scenario loads, and in place of one that was refused. */
export function NothingOpen() {
  const hasProblem = useStore((state) => state.problem !== undefined);
  // It stays so once the problem is dismissed.
  const [hasFailed, setFailed] = useState(false);
  if (hasProblem && !hasFailed) setFailed(true);
  if (!hasFailed) return <p className="appears-late grid flex-1 place-items-center text-muted">Starting a cluster…</p>;
  return (
    <main className="flex flex-1 flex-col items-center justify-center gap-3">
      <p className="text-base text-muted">Nothing is running.</p>
      {!isEmbedded && (
        <Button look="primary" className="h-9 px-3" onClick={() => showDialog('gallery')}>
          Choose a scenario
        </Button>
      )}
    </main>
  );
}
