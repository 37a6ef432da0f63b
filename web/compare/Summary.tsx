import type { Compared } from '../../engine/dashboard/index.ts';
import { figuresIn, findingOf, nameOf } from './words.ts';

export interface Props {
  view: Compared;
  labels: string[];
}

/** The first difference in a sentence, and the numbers that people care about. */
export function Summary({ view, labels }: Props) {
  const { runs, subject } = view;
  const figures = figuresIn(view).filter(([, of]) => runs.some((run) => of(run) !== undefined));
  return (
    <div className="flex items-start gap-x-6 gap-y-2 max-lg:flex-col">
      <div className="grid gap-1 wrap-anywhere lg:flex-1">
        {runs.length > 1 && <Finding view={view} labels={labels} />}
        {runs.map(({ verdict }, side) => {
          const problem = verdict?.refusals[0]?.message ?? verdict?.stopped;
          return (
            problem && (
              <p key={side} className="text-warn">
                {labels[side]} did not run as written: {problem}
              </p>
            )
          );
        })}
      </div>
      <table className="tabular-nums max-lg:w-full max-sm:text-[0.6875rem]">
        <thead>
          <tr className="border-b text-muted sm:text-xs">
            <th className="max-w-48 text-left font-medium wrap-anywhere">{subject ? nameOf(subject) : 'All pods'}</th>
            {figures.map(([name]) => (
              <th key={name} className="pl-1 text-right font-medium sm:w-28 sm:pl-4">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {runs.map((run, side) => (
            <tr key={side}>
              <th scope="row" className="pt-1 text-left">
                <Badge side={side} label={labels[side]} />
              </th>
              {figures.map(([name, of]) => (
                <td
                  key={name}
                  className={`pt-1 pl-2 text-right ${runs.some((other) => of(other) !== of(run)) ? 'font-semibold' : ''}`}
                >
                  {of(run) ?? '–'}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Finding({ view, labels }: Props) {
  const { lead, parts } = findingOf(view);
  return (
    <output className={`block border-l-4 pl-3 text-base ${view.difference ? 'border-warn' : 'border-good'}`}>
      <b>{lead}</b>{' '}
      {parts.map((part, index) =>
        typeof part === 'string' ? part : <Badge key={index} side={part.side} label={labels[part.side]} />,
      )}
    </output>
  );
}

export function Badge({ side, label }: { side: number; label: string | undefined }) {
  const look = side === 0 ? 'bg-ink text-panel' : 'bg-accent text-on-accent';
  return <span className={`rounded-full px-2 py-0.5 text-xs font-semibold whitespace-nowrap ${look}`}>{label}</span>;
}
