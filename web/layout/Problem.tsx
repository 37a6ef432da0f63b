import { TriangleAlert, X } from 'lucide-react';
import { useState } from 'react';
import { download, fileName, showDialog } from '../actions.ts';
import { work } from '../saving.ts';
import { isEmbedded, useStore } from '../store.ts';
import { Button } from '../ui/Button.tsx';

/** From the page's own copy, since the worker may be dead. JSON is a scenario as much as YAML is. */
const rescue = (): void => download(fileName('json'), 'application/json', JSON.stringify(work?.scenario, null, 2));

export function ProblemBanner() {
  const problem = useStore((state) => state.problem);
  if (!problem) return null;
  return (
    <div role="alert" className="flex items-center gap-3 border-b border-bad bg-bad/8 px-3 py-2">
      <TriangleAlert className="size-4 shrink-0 text-bad" />
      <p className="line-clamp-6 min-w-0 flex-1 wrap-anywhere">{problem.text}</p>
      {problem.offersDownload && <Button onClick={rescue}>Download the scenario</Button>}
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
