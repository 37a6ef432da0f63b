import { create } from 'zustand';
import { useStore } from '../store.ts';

const KEY = 'kubesim.drafts';

/** Text that has been typed and not applied. It lasts as long as the tab. */
const useDrafts = create<ReadonlyMap<string, string>>(() => {
  try {
    const entries: [string, unknown][] = JSON.parse(sessionStorage.getItem(KEY) ?? '[]');
    return new Map(entries.map(([key, text]) => [key, String(text)]));
  } catch {
    return new Map();
  }
});

/** Each scenario has drafts of its own. */
function prefix(): string {
  const { entry, status } = useStore.getState();
  return `${entry ?? status?.title ?? ''}\n`;
}

export function useDraft(name: string): [draft: string | undefined, setDraft: (text: string | undefined) => void] {
  const key = prefix() + name;
  return [useDrafts((drafts) => drafts.get(key)), (text) => write(key, text)];
}

/** The latest comes last. */
export const draftNames = (): string[] =>
  [...useDrafts.getState().keys()].flatMap((key) => (key.startsWith(prefix()) ? key.slice(prefix().length) : []));

function write(key: string, text: string | undefined): void {
  const drafts = new Map(useDrafts.getState());
  drafts.delete(key);
  if (text !== undefined) drafts.set(key, text);
  useDrafts.setState(drafts, true);
  try {
    sessionStorage.setItem(KEY, JSON.stringify([...drafts]));
  } catch {
    // Where storage is full or forbidden, a draft lasts as long as the page.
  }
}
