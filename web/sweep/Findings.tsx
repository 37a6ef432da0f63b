import type { ReactNode } from 'react';
import type { Cause, SweptRelease } from '../../engine/dashboard/sweeping.ts';

/** The sweep in words: each flip with its cause, and the releases on which the scenario cannot be applied. */
export function Findings({ releases, isFinal }: { releases: SweptRelease[]; isFinal: boolean }) {
  const applied = releases.filter(({ runs }) => runs > 0);
  const obstacles = [...new Set(releases.flatMap(({ unsupported }) => unsupported ?? []))];
  const isRace = applied.some(({ met, runs }) => met > 0 && met < runs);
  return (
    <ul aria-label="Findings" className="grid gap-2">
      {isFinal && applied.length > 0 && !applied.some(({ flipped }) => flipped) && (
        <Finding releases={spans(applied, releases)}>
          {isRace
            ? 'It depends on the seed, and no release differs from the one before by more than chance.'
            : applied.every(({ met }) => met > 0)
              ? 'Met on every release and every seed.'
              : applied.every(({ met }) => met === 0)
                ? 'Never met.'
                : 'The releases differ only by chance. More seeds will show it.'}
        </Finding>
      )}
      {applied.flatMap(({ kubernetes, met, runs, flipped, changedBy, hiddenFlips }, i) => [
        flipped && (
          <Finding key={kubernetes} releases={`From ${kubernetes}`} isFlip>
            <b>{describeFlip(applied[i - 1]?.met ?? 0, met, runs)}</b>
            <Causes causes={changedBy} />
          </Finding>
        ),
        ...hiddenFlips.map(({ step, run, nowMet, changedBy: causes }) => (
          <Finding key={`${kubernetes} ${step}`} releases={`From ${kubernetes}`}>
            One expectation {nowMet ? 'starts to be' : 'is no longer'} met: <code className="text-xs">{run}</code>
            <Causes causes={causes} />
          </Finding>
        )),
      ])}
      {obstacles.map((obstacle) => (
        <Finding
          key={obstacle}
          releases={spans(
            releases.filter(({ unsupported }) => unsupported === obstacle),
            releases,
          )}
        >
          <span className="text-muted">
            Cannot be applied: <code className="text-xs">{obstacle}</code>
          </span>
        </Finding>
      ))}
    </ul>
  );
}

function describeFlip(before: number, after: number, runs: number): string {
  if (after === 0) return 'No longer met.';
  if (after === runs) return before === 0 ? 'Starts to be met.' : 'Met on every seed.';
  return `Met on ${after > before ? 'more' : 'fewer'} seeds: ${after} rather than ${before}.`;
}

function Finding({ releases, isFlip, children }: { releases: string; isFlip?: boolean; children: ReactNode }) {
  return (
    <li className={`flex gap-x-3 border-l-4 pl-2 max-sm:flex-col ${isFlip ? 'border-warn' : ''}`}>
      <span className="w-24 shrink-0 font-semibold">{releases}</span>
      <div className="min-w-0 wrap-anywhere">{children}</div>
    </li>
  );
}

function Causes({ causes }: { causes: Cause[] }) {
  if (causes.length === 0) return <p>No single entry of the release table explains it.</p>;
  return causes.map(({ name, description, url }) => (
    <p key={name}>
      {description} <code className="text-xs text-muted">{name}</code>{' '}
      <a href={url} target="_blank" rel="noreferrer" className="link whitespace-nowrap">
        {/pull\/(\d+)/.test(url) ? `Pull request ${url.split('/').at(-1)}` : 'Changelog'}
      </a>
    </p>
  ));
}

/** Such as `1.2–1.8, 1.16`. */
function spans(some: SweptRelease[], all: SweptRelease[]): string {
  const isIn = (i: number): boolean => some.some((release) => release === all[i]);
  return all
    .map(({ kubernetes }, i) => {
      if (!isIn(i)) return '';
      return isIn(i - 1) ? (isIn(i + 1) ? '' : `–${kubernetes}`) : `, ${kubernetes}`;
    })
    .join('')
    .slice(2);
}
