import { Check, Clock, X } from 'lucide-react';

export function Output({ stdout, stderr, isCut }: { stdout: string; stderr: string; isCut: boolean }) {
  return (
    <pre>
      {isCut && <span className="block text-muted">… only the end is shown. Narrow it down with grep or head.</span>}
      <span className="block">{stdout}</span>
      <span className="block whitespace-pre-wrap text-bad wrap-anywhere">{stderr}</span>
    </pre>
  );
}

/** Of an expectation. */
export function Verdict({ met }: { met: boolean | undefined }) {
  const [Icon, words, colour] =
    met === undefined
      ? [Clock, 'Not checked yet', 'text-muted']
      : met
        ? [Check, 'Met', 'text-good']
        : [X, 'Unmet', 'text-bad'];
  return (
    <span className={`font-medium whitespace-nowrap ${colour}`}>
      <Icon aria-hidden className="inline size-3.5 align-text-bottom" /> {words}
    </span>
  );
}
