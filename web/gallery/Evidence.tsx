import { BadgeCheck } from 'lucide-react';
import entries from 'virtual:gallery';
import { openEntry } from '../opening.ts';
import { useStore } from '../store.ts';

interface Props {
  id: string;
  /** The run on screen, which may have been edited since it was opened from the entry. */
  run?: { kubernetes?: string; showsSymptom: boolean };
}

const minor = (releases = ''): number => Number(/\d+$/.exec(releases)?.[0]);

/** Whether spans such as `1.2–1.22, 1.24` include a release. */
const includes = (spans: string, release?: string): boolean =>
  spans.split(',').some((span) => minor(span.split('–')[0]) <= minor(release) && minor(release) <= minor(span));

/** On which releases an entry's symptom shows, and the way to each real cluster's recording of it. */
export default function Evidence({ id, run }: Props) {
  const { showsOn, recordings = [] } = entries.find((entry) => entry.id === id) ?? {};
  async function compare(release: string): Promise<void> {
    if (useStore.getState().entry === id || (await openEntry(id)))
      useStore.setState({ dialog: 'compare', recording: { entry: id, release } });
  }
  // No cluster could be recorded for the oldest releases, so there a recording vouches for the fix alone.
  const checked = minor(showsOn) < minor(recordings[0]) ? 'Its fix is checked' : 'Checked';
  if (!showsOn && recordings.length === 0) return null;
  if (run && showsOn && !(run.showsSymptom && includes(showsOn, run.kubernetes)))
    return (
      <p className="text-xs text-muted">
        The symptom {run.showsSymptom ? 'shows' : 'does not show'} in this run. The unchanged report has it on {showsOn}
        .
      </p>
    );
  return (
    <p className="flex flex-wrap items-center gap-x-2 text-xs">
      {showsOn && <span className="rounded-full bg-sunken px-2 py-0.5 font-medium">Shows on {showsOn}</span>}
      {recordings.toReversed().map((release, index) => (
        <button
          key={release}
          type="button"
          aria-label={`${checked} against a real ${release} cluster`}
          className="link relative flex h-6 min-w-6 items-center gap-1"
          onClick={() => void compare(release)}
        >
          {index === 0 && <BadgeCheck className="size-3.5" />}
          {index === 0 ? `${checked} against a real ${release} cluster` : release}
        </button>
      ))}
    </p>
  );
}
