import { ChevronRight } from 'lucide-react';
import { useStore } from '../store.ts';
import { Boundary } from '../ui/Boundary.tsx';
import { lazy } from '../ui/lazy.tsx';
import { Markdown } from '../ui/Markdown.tsx';

const Claims = lazy(() => import('./Claims.tsx'));

export function About() {
  const about = useStore(({ status }) => status?.about);
  const title = useStore(({ status }) => status?.title);
  if (!about) return null;
  return (
    // Beside the charts it gives way to the editor, and scrolls.
    <details open className="group shrink-0 overflow-auto rounded-xl border bg-panel lg:open:min-h-24 lg:open:shrink">
      <summary className="sticky top-0 z-10 flex cursor-pointer items-center justify-between gap-2 rounded-xl bg-panel px-3 py-2 font-semibold -outline-offset-2">
        <h2 className="min-w-0 wrap-anywhere">{title ?? 'About this scenario'}</h2>
        <ChevronRight className="size-4 shrink-0 text-muted group-open:rotate-90" />
      </summary>
      <div className="space-y-2 px-3 pb-3">
        <Markdown text={about} />
        <Boundary name="The evidence">
          <Claims />
        </Boundary>
      </div>
      <div className="pointer-events-none sticky bottom-0 -mt-4 h-4 bg-linear-to-t from-panel" />
    </details>
  );
}
