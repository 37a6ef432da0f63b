import { isEmbedded } from './store.ts';

const VERSION = 1;
const TAB = 'kubesim.tab';
const THEME = 'kubesim.theme';
const SHELF = 'kubesim.work.';

/** A scenario and the moment in it. The worker checks the scenarios again when they are restored. */
export interface Work {
  scenario: { title?: string };
  /** As it was opened. */
  original: unknown;
  entry?: string;
  time: number;
  /** Present once it has been edited: its place on the shelf, and when it was last edited. */
  saved?: { id: string; at: number };
}

/** What a reload of this tab goes back to, as long as the address is the same. */
export interface TabState extends Work {
  address: string;
  playing: boolean;
}

export const readTab = (): TabState | undefined => read('sessionStorage', TAB);

export const writeTab = (state: TabState): boolean => write('sessionStorage', TAB, state);

/** Edited scenarios, which outlive their tabs. The latest comes first. */
export function readShelf(): Work[] {
  const keys = attempt('localStorage', (storage) => Object.keys(storage)) ?? [];
  return keys
    .flatMap((key) => (key.startsWith(SHELF) && read('localStorage', key)) || [])
    .toSorted((a, b) => (b.saved?.at ?? 0) - (a.saved?.at ?? 0));
}

export const shelved = (id: string): Work | undefined => read('localStorage', SHELF + id);

export const shelve = (id: string, work: Work): boolean => write('localStorage', SHELF + id, work);

export const unshelve = (id: string): void => attempt('localStorage', (storage) => storage.removeItem(SHELF + id));

export const readTheme = () => attempt('localStorage', (storage) => storage.getItem(THEME));

export const writeTheme = (theme: string): void => attempt('localStorage', (storage) => storage.setItem(THEME, theme));

type Area = 'localStorage' | 'sessionStorage';

/** Storage may be forbidden or full, and then even naming it throws. */
function attempt<Value>(area: Area, action: (storage: Storage) => Value): Value | undefined {
  try {
    return isEmbedded ? undefined : action(window[area]);
  } catch {
    return undefined;
  }
}

const stored = (area: Area, key: string) => attempt(area, (storage) => JSON.parse(storage.getItem(key) ?? ''));

function read(area: Area, key: string): TabState | undefined {
  const record = stored(area, key);
  return record?.version === VERSION && record.scenario && Number.isFinite(record.time) ? record : undefined;
}

/** Gives false if it could not be written. What a newer kubesim has stored is left alone. */
function write(area: Area, key: string, work: Work): boolean {
  if (isEmbedded || stored(area, key)?.version > VERSION) return true;
  const json = JSON.stringify({ ...work, version: VERSION });
  return attempt(area, (storage) => storage.setItem(key, json) ?? true) ?? false;
}
