// Ties the tab's works to the page: the store, the address and the browser's history.
import { local, session } from './storage.ts';
import { isEmbedded, useStore } from './store.ts';
import { edited, isWorthKeeping, type Work } from './work.ts';
import { WorkKeeper } from './work-keeper.ts';
import type { Edit } from './worker/worker.ts';

const INTERVAL = 1000;

/** Whether a work that opens gets a new entry in the browser's history. */
export type Navigation = 'pushState' | 'replaceState';

export const newId = (): string => crypto.getRandomValues(new Uint32Array(2)).join('-');

/** On the page, so that it outlives the worker. */
export const keeper = new WorkKeeper({ shelf: local, tab: session, now: Date.now, newId });

let pending: ReturnType<typeof setTimeout> | undefined;
let hasWarned = false;

/** The work that the browser's current history entry stands for. */
export const visitedId = (): string | undefined => history.state?.work;

/** Makes a work the open one, and gives the one that it takes the place of. */
export function track(opened: Work, navigation: Navigation): Work | undefined {
  // Leaving may be what saves a work, and so names it anew.
  if (navigation === 'pushState') save();
  const left = keeper.open(opened);
  hasWarned = false;
  publish(navigation);
  return left;
}

export function changeWork(change: (work: Work) => Work): void {
  keeper.change(change);
  publish();
}

export function saveEdit(edit: Edit): void {
  changeWork((work) => edited(work, edit));
  useStore.setState(({ toasts }) => ({
    toasts: toasts.map((toast) => ({ ...toast, actions: toast.actions?.filter(({ isForLatest }) => !isForLatest) })),
  }));
}

export function keepSaving(): void {
  useStore.subscribe(({ status }, { status: before }) => {
    const { work } = keeper;
    if (!work || !status?.openings || status === before) return;
    // On its way back to a moment, the run passes earlier ones.
    if (status.isBehind && status.time < work.time) return;
    keeper.work = { ...work, time: status.time, length: status.duration, playing: status.playing };
    pending ??= setTimeout(save, INTERVAL);
  });
  addEventListener('pagehide', save);
  document.addEventListener('visibilitychange', save);
  addEventListener('beforeunload', (event) => !isEmbedded && keeper.unsaved.length > 0 && event.preventDefault());
}

function save(): void {
  clearTimeout(pending);
  pending = undefined;
  const before = keeper.work;
  keeper.save();
  if (keeper.work?.id !== before?.id) publish();
}

function publish(navigation?: Navigation): void {
  const { work } = keeper;
  if (!work) return;
  const shown = useStore.getState().work;
  // After Back or Forward the entry is another work's, which is about to open.
  const isOwnEntry = (visitedId() ?? work.id) === work.id || visitedId() === shown?.id;
  if (navigation ?? (isOwnEntry && (work.id !== shown?.id || work.address !== shown.address)))
    history[navigation ?? 'replaceState']({ work: work.id }, '', location.pathname + location.search + work.address);
  useStore.setState({ work, entry: work.entry });
  if (work.saved) hasWarned = false;
  if (work.saved || !isWorthKeeping(work) || isEmbedded || hasWarned) return;
  hasWarned = true;
  const text = "This browser's storage is full or forbidden, so your work is not being saved. Download it to keep it.";
  useStore.setState({ problem: { text, rescues: 'open' } });
}
