import { useEffect, useState } from 'react';
import type { ViewResult } from '../../engine/dashboard/index.ts';
import { goTo, inspectChange } from '../actions.ts';
import { ask, useView } from '../engine.ts';
import { counted } from '../format.ts';
import { Difference } from './Difference.tsx';
import { type Line, Mark, preciseTime } from './line.tsx';
import { ObjectLink } from './ObjectLink.tsx';

type Causes = ViewResult<'causes'>;

const ORIGINS = {
  step: undefined,
  cluster: 'No step set this off: the cluster began it by itself.',
  folded:
    'The run is so long that the journal has folded the earlier causes away. Rewind to the first one shown here, and ask again.',
};

/** The chain of causes from a step to a journal entry, and what that entry changed. */
export default function Change({ entry }: { entry: number }) {
  const [answer, setAnswer] = useState<{ causes: Causes }>();
  const revision = useView('historyRevision');
  // The past does not change, so it is asked for once.
  useEffect(() => void ask('causes', entry).then((causes) => setAnswer({ causes })), [entry]);
  if (!answer) return null;
  const { causes } = answer;
  if (!causes)
    return <p className="text-muted">The journal has folded this change away. Rewind to it, and ask again.</p>;
  if (revision !== undefined && revision !== causes.revision)
    return (
      <p className="text-muted">The run has been changed since, so this may no longer happen. Pick a change again.</p>
    );
  return (
    <div className="space-y-3">
      {ORIGINS[causes.origin] && <p className="text-muted">{ORIGINS[causes.origin]}</p>}
      {causes.rival && (
        <p className="wrap-anywhere text-warn">
          Which step led to this is not known. One timer served both the step below and{' '}
          <code>{causes.rival.reason}</code> at {preciseTime(causes.rival.time)}.
        </p>
      )}
      <ol aria-label="Causes, earliest first" className="ml-1.5 space-y-1.5 border-l pl-3.5">
        {causes.links.map(({ line, between, count }) => (
          <li key={line.id} className="space-y-1.5">
            {count > 0 && (
              <details className="text-xs">
                <summary className="cursor-pointer text-muted">{counted(count, 'link')} in between</summary>
                <div className="space-y-2 pt-2">
                  {count > between.length && <p className="text-muted">These are the last {between.length}.</p>}
                  {between.map((lesser) => (
                    <Link key={lesser.id} line={lesser} isLast={false} />
                  ))}
                </div>
              </details>
            )}
            <Link line={line} isLast={line.id === entry} />
          </li>
        ))}
      </ol>
      {causes.versions && <Difference {...causes.versions} />}
    </div>
  );
}

function Link({ line, isLast }: { line: Line; isLast: boolean }) {
  const { id, time, actor, deed, target, reason, weight } = line;
  return (
    <div ref={isLast ? bringIntoView : undefined} className="relative scroll-mb-2 wrap-anywhere">
      <Mark weight={weight} className="absolute top-0.5 -left-[21.5px] bg-panel" />
      <p className="flex items-baseline gap-2 text-xs text-muted">
        <b className="mr-auto font-semibold text-ink">{actor}</b>
        {!isLast && weight !== 'step' && (
          <button type="button" className="link shrink-0" onClick={() => inspectChange(id)}>
            Details
          </button>
        )}
        <button
          type="button"
          title="Move the time cursor to this moment"
          className="link shrink-0 tabular-nums"
          onClick={() => goTo(time)}
        >
          {preciseTime(time)}
        </button>
      </p>
      {weight === 'step' ? (
        <code className="block rounded-md bg-sunken px-1.5 py-0.5 text-xs">{reason}</code>
      ) : (
        <>
          <p className="text-xs text-muted">
            {deed} {target && <ObjectLink target={target} />}
          </p>
          <p className={isLast ? 'font-semibold' : 'text-xs'}>{reason}</p>
        </>
      )}
    </div>
  );
}

function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}
