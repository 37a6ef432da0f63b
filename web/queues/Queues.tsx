import type { ViewResult } from '../../engine/dashboard/index.ts';
import { inspectChange } from '../actions.ts';
import { useView } from '../engine.ts';
import { counted, span } from '../format.ts';
import { Due } from '../why/Due.tsx';
import { ObjectLink } from '../why/ObjectLink.tsx';

type Queue = ViewResult<'queues'>['busy'][number];

/** What each controller waits for at the cursor, and when it will look again. */
export default function Queues() {
  const queues = useView('queues');
  if (!queues) return null;
  return (
    <div className="min-h-0 flex-1 overflow-auto text-xs">
      {queues.faults.length > 0 && <p className="p-3 text-sm text-warn">{queues.faults.join(' ')}</p>}
      {queues.faults.length === 0 && queues.busy.length === 0 && (
        <p className="p-3 text-sm text-muted">
          No controller waits for anything, or has a timer set. Each sleeps until an object that it watches changes.
        </p>
      )}
      {queues.busy.map(({ actor, count, items }) => (
        <section key={actor} aria-label={actor}>
          <h3 className="sticky top-0 bg-sunken px-3 leading-6 font-semibold">
            {actor}{' '}
            <span className="ml-1 font-normal text-muted">
              {counted(count, 'object')}
              {count > items.length && `, of which the first ${items.length} are shown`}
            </span>
          </h3>
          <ul className="divide-y">
            {items.map((item) => (
              <Item key={`${item.target.kind}/${item.target.key}`} {...item} />
            ))}
          </ul>
        </section>
      ))}
    </div>
  );
}

function Item({ target, because, due, timer, entry }: Queue['items'][number]) {
  return (
    <li className="grid items-start gap-x-4 gap-y-0.5 px-3 py-1.5 wrap-anywhere md:grid-cols-[16rem_1fr_14rem_auto]">
      <p className="text-muted">
        <ObjectLink target={target} />
      </p>
      <div>
        <p>{because}</p>
        <p className={because && 'text-muted'}>{timer?.reason}</p>
      </div>
      <div>
        {due === undefined ? (
          <p className="text-muted">Until something changes</p>
        ) : (
          <p className="font-medium">
            Looks again <Due time={due} />
          </p>
        )}
        {timer && timer.failures > 0 && (
          <p className="text-warn">
            Backed off for {span(timer.delay)} after {counted(timer.failures, 'failure')}
          </p>
        )}
      </div>
      <button type="button" className="link justify-self-start" onClick={() => inspectChange(entry)}>
        Why?
      </button>
    </li>
  );
}
