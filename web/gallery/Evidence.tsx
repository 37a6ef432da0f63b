import { BadgeCheck } from 'lucide-react';
import entries from 'virtual:gallery';
import { openEntry } from '../opening.ts';
import { useStore } from '../store.ts';

/** On which releases an entry's symptom shows, and the way to each real cluster's recording of it. */
export default function Evidence({ id }: { id: string }) {
  const { showsOn, recordings = [] } = entries.find((entry) => entry.id === id) ?? {};
  async function compare(release: string): Promise<void> {
    if (useStore.getState().entry === id || (await openEntry(id)))
      useStore.setState({ dialog: 'compare', recording: { entry: id, release } });
  }
  // No cluster could be recorded for the oldest releases, so there a recording vouches for the fix alone.
  const minor = (releases = ''): number => Number(/\d+$/.exec(releases)?.[0]);
  const checked = minor(showsOn) < minor(recordings[0]) ? 'Its fix is checked' : 'Checked';
  if (!showsOn && recordings.length === 0) return null;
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
