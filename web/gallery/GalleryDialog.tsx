import { Download, FolderOpen, Trash2 } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import entries from 'virtual:gallery';
import { download, fileName } from '../actions.ts';
import { ask } from '../engine.ts';
import { entryAddress, openEntry, openFile, openWork } from '../opening.ts';
import { work } from '../saving.ts';
import { readShelf, unshelve, type Work } from '../storage.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import Evidence from './Evidence.tsx';
import type { GalleryEntry } from './plugin.ts';

/** By folder. An entry in any other is listed last. */
const SECTIONS = new Map([
  [
    'reports',
    {
      title: 'Bug reports',
      hint: 'Real reports from Kubernetes’ tracker, replayed on a release that has the symptom.',
    },
  ],
  ['lessons', { title: 'Lessons', hint: 'Narrated runs that pause at each step, and end with something to try.' }],
  ['more-reports', { title: 'More reports', hint: 'Further symptoms that people have reported.' }],
  ['', { title: 'Other scenarios', hint: '' }],
]);

const folderOf = ({ id }: GalleryEntry): string =>
  [...SECTIONS.keys()].find((folder) => id.startsWith(`${folder}/`)) ?? '';

const CARD = 'relative flex gap-1 rounded-xl border p-3 hover:border-accent';
/** Makes the whole card its target. */
const CARD_TITLE = 'cursor-pointer text-left font-semibold wrap-anywhere after:absolute after:inset-0';

export default function GalleryDialog() {
  const [query, setQuery] = useState('');
  const [shelf, setShelf] = useState(readShelf);
  const picker = useRef<HTMLInputElement>(null);
  const words = query.toLowerCase().split(/\s+/);
  const matches = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const found = entries.filter(({ id, title, about }) => matches(`${id} ${title} ${about}`));
  const kept = shelf.filter(({ scenario }) => matches(scenario.title ?? ''));
  return (
    <Dialog title="Gallery" className="h-240 w-6xl">
      <div className="flex flex-wrap gap-2 pt-1">
        <input
          type="search"
          data-focus
          aria-label="Search by symptom"
          placeholder="Search by symptom: Terminating, rollout, CronJob…"
          className="field h-8 flex-1 basis-64 px-2.5"
          onChange={({ target }) => setQuery(target.value)}
        />
        <Button
          className="h-8"
          title="Manifests, a scenario or a recording. You can also drop one anywhere."
          onClick={() => picker.current?.click()}
        >
          <FolderOpen /> Open a file
        </Button>
        <input
          ref={picker}
          hidden
          type="file"
          onChange={({ target }) => target.files?.[0] && void openFile(target.files[0])}
        />
        <Button
          className="h-8"
          disabled={!work}
          onClick={async () => download(fileName('yaml'), 'application/yaml', await ask('scenarioFile'))}
        >
          <Download /> Download this scenario
        </Button>
      </div>
      <div className="-mx-1 space-y-5 overflow-auto px-1 py-1">
        <Section title="Your work" hint="Scenarios that you have changed. They are kept in this browser only.">
          {kept.map((saved) => (
            <WorkCard key={saved.saved?.id} saved={saved} onRemove={() => setShelf(readShelf)} />
          ))}
        </Section>
        {[...SECTIONS].map(([folder, section]) => (
          <Section key={folder} {...section}>
            {found
              .filter((entry) => folderOf(entry) === folder)
              .map((entry) => (
                <EntryCard key={entry.id} {...entry} />
              ))}
          </Section>
        ))}
        {found.length + kept.length === 0 && <p className="py-8 text-center text-muted">No scenario mentions that.</p>}
      </div>
    </Dialog>
  );
}

function Section({ title, hint, children }: { title: string; hint: string; children: ReactNode[] }) {
  if (children.length === 0) return null;
  return (
    <section aria-label={title}>
      <div className="mb-2 flex flex-wrap items-baseline gap-x-3">
        <h3 className="text-base font-semibold">{title}</h3>
        <p className="text-muted">{hint}</p>
      </div>
      <ul className="grid grid-cols-[repeat(auto-fill,minmax(min(100%,19rem),1fr))] gap-2">{children}</ul>
    </section>
  );
}

function EntryCard({ id, title, about, kubernetes }: GalleryEntry) {
  const report = /reports\/(\d+)/.exec(id)?.[1];
  return (
    <li className={`${CARD} flex-col`}>
      <p className="text-xs text-muted">
        {[report && `Report ${report}`, kubernetes && `Kubernetes ${kubernetes}`].filter(Boolean).join(' · ')}
      </p>
      <a
        href={entryAddress(id)}
        className={CARD_TITLE}
        onClick={(event) => {
          if (event.ctrlKey || event.metaKey || event.shiftKey) return;
          event.preventDefault();
          void openEntry(id);
        }}
      >
        {title}
      </a>
      <p className="mb-auto line-clamp-2 text-muted">{about.replace(/[`*[\]]|\(http\S*\)/g, '')}</p>
      <Evidence id={id} />
    </li>
  );
}

function WorkCard({ saved, onRemove }: { saved: Work; onRemove: () => void }) {
  const { id = '', at = 0 } = saved.saved ?? {};
  const title = saved.scenario.title ?? 'Untitled scenario';
  const isOpen = id === work?.saved?.id;
  function remove(): void {
    if (!confirm(`Remove your changes to “${title}” for good?`)) return;
    unshelve(id);
    onRemove();
  }
  return (
    <li className={`${CARD} items-start justify-between`}>
      <div className="space-y-1">
        <p className="text-xs text-muted">
          {isOpen
            ? 'Open now'
            : `Changed ${new Date(at).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}`}
        </p>
        <button type="button" className={CARD_TITLE} onClick={() => void openWork(saved)}>
          {title}
        </button>
      </div>
      <Button look="quiet" aria-label="Remove" className="relative" disabled={isOpen} onClick={remove}>
        <Trash2 />
      </Button>
    </li>
  );
}
