import type { LossId } from '../../engine/dashboard/index.ts';
import { useView } from '../engine.ts';
import { clockTime, counted, grouped } from '../format.ts';
import { ObjectLink } from './ObjectLink.tsx';
import { CureButton } from './Waiting.tsx';

const WAYS = ['refused', 'reset', 'unanswered'] as const;

/** The cause of one loss of requests, and its cures. */
export function Loss({ id }: { id: LossId }) {
  const loss = useView('lossCause', id);
  if (loss === undefined) return null;
  if (!loss) return <p className="p-3 text-muted">Up to this moment, the run has no such loss.</p>;
  const { from, totals, because, cures, rollsOut, related } = loss;
  return (
    <div className="min-h-0 flex-1 space-y-2 overflow-auto p-3 wrap-anywhere">
      <p className="font-semibold text-bad">
        {counted(totals.sent, 'request')} lost from {clockTime(from)}:{' '}
        {WAYS.flatMap((way) => (totals[way] > 0 ? `${grouped(totals[way])} ${way}` : [])).join(', ')}
      </p>
      {/* A cause follows a colon in `why`. A name keeps its case. */}
      <p>{because.replace(/^(the|they|no) /, (word) => word.charAt(0).toUpperCase() + word.slice(1))}</p>
      {cures.map((cure) => (
        <CureButton key={cure.run} {...cure} />
      ))}
      {rollsOut && (
        <p className="text-xs text-muted">
          That starts a rollout. The old pods lack the change, so they may lose requests once more.
        </p>
      )}
      <ul className="border-t pt-2 text-muted">
        {related.map((target) => (
          <li key={target.kind}>
            <ObjectLink target={target} />
          </li>
        ))}
      </ul>
    </div>
  );
}
