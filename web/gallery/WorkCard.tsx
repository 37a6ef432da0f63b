import { Trash2 } from 'lucide-react';
import { counted } from '../format.ts';
import { openWork } from '../opening.ts';
import { keeper } from '../saving.ts';
import { Button } from '../ui/Button.tsx';
import type { Work } from '../work.ts';
import { CARD, CARD_TITLE } from './card.ts';

export const titleOf = ({ scenario }: Work): string => scenario.title ?? 'Untitled scenario';

/** A damaged record must not take the gallery with it, since that is where it is removed. */
const stepsOf = ({ steps }: Work['scenario']) => (Array.isArray(steps) ? steps.filter(Boolean) : []);

/** What sets a work apart from others with its title. Without a history, that is its last step that is new. */
export function linesOf({ changes, scenario, original, drafts, earlierDrafts }: Work): string[] {
  const known = new Set(stepsOf(original).map(({ at }) => at));
  const last = stepsOf(scenario).findLast(({ at }) => !known.has(at)) ?? stepsOf(scenario).at(-1);
  const lines = [
    ...drafts.map(({ name }) => `Text not applied: ${name.replace(' default/', ' ')}`),
    ...(changes ?? (drafts.length + earlierDrafts.length === 0 && last?.run ? [last.run] : [])),
  ];
  return lines.length > 0 ? lines : [changes ? 'Every change is undone' : 'Only earlier texts'];
}

export function WorkCard({ work, onRemove }: { work: Work; onRemove: () => void }) {
  const { id, saved, scenario } = work;
  const isOpen = id === keeper.work?.id;
  const changed = saved && new Date(saved.at).toLocaleString([], { dateStyle: 'medium', timeStyle: 'medium' });
  function remove(): void {
    if (!confirm(`Remove your changes to “${titleOf(work)}” for good?`)) return;
    keeper.remove(id);
    onRemove();
  }
  return (
    <li className={`${CARD} items-start justify-between`}>
      <div className="min-w-0 space-y-1">
        <p className={`text-xs ${saved ? 'text-muted' : 'text-bad'}`}>
          {isOpen && 'Open now · '}
          {changed ? `Changed ${changed}` : 'Not saved: it will be lost with this tab'}
        </p>
        <button type="button" className={CARD_TITLE} onClick={() => void openWork(work)}>
          {titleOf(work)}
        </button>
        <p className="text-xs text-muted">
          Kubernetes {scenario.kubernetes} · seed {scenario.seed ?? 1} · {counted(stepsOf(scenario).length, 'step')}
        </p>
        {linesOf(work).map((line, index) => (
          <p key={index} className="line-clamp-2 text-xs wrap-anywhere">
            {line}
          </p>
        ))}
      </div>
      <Button look="quiet" aria-label="Remove" className="relative" disabled={isOpen} onClick={remove}>
        <Trash2 />
      </Button>
    </li>
  );
}
