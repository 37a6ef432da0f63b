import type { Target } from '../../engine/dashboard/index.ts';
import type { SideBySide } from '../../engine/dashboard/side-by-side.ts';
import { clockTime, span } from '../format.ts';

export interface Compared {
  view: ReturnType<SideBySide['view']>;
  labels: string[];
}

type Run = Compared['view']['runs'][number];

const lasting = (figure: Run['figures']['rollout']): string | undefined =>
  figure && (figure.isOpen ? `over ${span(figure.time)}, unfinished` : span(figure.time));

const FIGURES = Object.entries<(run: Run) => string | number | undefined>({
  'Time to finish the rollout': ({ figures }) => lasting(figures.rollout),
  'Fewest pods available': ({ figures }) => figures.fewestAvailable,
  'Most pods at once': ({ figures }) => figures.mostPods,
  'Longest termination': ({ figures }) => lasting(figures.longestTermination),
  'Expectations met': ({ expectations, verdict }) =>
    verdict && expectations > 0 ? `${expectations - verdict.unmet.length} of ${expectations}` : undefined,
});

export const nameOf = ({ kind, key }: Target): string => `${kind} ${key.replace(/^default\//, '')}`;

/** The first difference in a sentence, and the numbers that people care about. */
export function Summary({ view, labels }: Compared) {
  const { runs, subject } = view;
  const figures = FIGURES.filter(([, of]) => runs.some((run) => of(run) !== undefined));
  return (
    <div className="flex items-start gap-x-6 gap-y-2 max-lg:flex-col">
      <div className="grid gap-1 wrap-anywhere lg:flex-1">
        {runs.length > 1 && <FirstDifference view={view} labels={labels} />}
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

function FirstDifference({ view: { difference, tolerance }, labels }: Compared) {
  const box = 'block border-l-4 pl-3 text-base';
  if (!difference)
    return (
      <output className={`${box} border-good`}>
        <b>No meaningful difference.</b> The same happens to the pods in both, within {span(tolerance)}.
      </output>
    );
  const { time, workload, what, values, until } = difference;
  return (
    <output className={`${box} border-warn`}>
      <b>First difference at {clockTime(time)}.</b> {what.charAt(0).toUpperCase() + what.slice(1)}
      {workload && ` in ${nameOf(workload)}`}: <Badge side={0} label={labels[0]} /> has {values[0]} and{' '}
      <Badge side={1} label={labels[1]} /> has {values[1]}.{' '}
      {until === undefined ? 'They do not agree again.' : `They agree again ${span(until - time)} later.`}
    </output>
  );
}

export function Badge({ side, label }: { side: number; label: string | undefined }) {
  const look = side === 0 ? 'bg-ink text-panel' : 'bg-accent text-on-accent';
  return <span className={`rounded-full px-2 py-0.5 text-xs font-semibold whitespace-nowrap ${look}`}>{label}</span>;
}
