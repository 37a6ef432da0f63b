import { ChevronRight } from 'lucide-react';
import { lazy } from 'react';
import { useStore } from '../store.ts';
import { Boundary } from '../ui/Boundary.tsx';
import { Markdown } from '../ui/Markdown.tsx';

const Evidence = lazy(() => import('../gallery/Evidence.tsx'));

export function About() {
  const about = useStore(({ status }) => status?.about);
  const entry = useStore((state) => state.entry);
  if (!about) return null;
  return (
    <details open className="group shrink-0 rounded-xl border bg-panel">
      <summary className="flex h-9 cursor-pointer items-center justify-between rounded-xl px-3 font-semibold">
        About this scenario
        <ChevronRight className="size-4 text-muted group-open:rotate-90" />
      </summary>
      <div className="space-y-2 px-3 pb-3">
        <Markdown text={about} />
        <Boundary name="The evidence">{entry && <Evidence id={entry} />}</Boundary>
      </div>
    </details>
  );
}
