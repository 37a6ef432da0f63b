import type { Scenario } from '../engine/dashboard/index.ts';
import { shelve, shelved, type Work, writeTab } from './storage.ts';
import { useStore } from './store.ts';

const INTERVAL = 1000;

/** What is open, kept on the page so that it outlives the worker. */
export let work: Work | undefined;
let address = '';
let pending: ReturnType<typeof setTimeout> | undefined;
let hasWarned = false;

export function track(opened: Work): void {
  work = opened;
  address = location.hash;
  save();
}

export function saveEdit(scenario: Scenario): void {
  if (!work) return;
  // The address no longer says what is on screen.
  if (location.hash) history.replaceState(null, '', location.pathname + location.search);
  const id = work.saved && !isOverwritten() ? work.saved.id : newId();
  work = { ...work, scenario, saved: { id, at: Date.now() } };
  address = '';
  save({ isEdit: true });
}

export function keepSaving(): void {
  useStore.subscribe(({ status }, { status: before }) => {
    if (!work || !status?.openings || status === before) return;
    // On its way back to a moment, the run passes earlier ones.
    if (status.isBehind && status.time < work.time) return;
    work = { ...work, time: status.time };
    pending ??= setTimeout(save, INTERVAL);
  });
  addEventListener('pagehide', () => save());
  document.addEventListener('visibilitychange', () => save());
  addEventListener('storage', () => isOverwritten() && save());
}

export function save({ isEdit = false } = {}): void {
  clearTimeout(pending);
  pending = undefined;
  if (!work) return;
  // Another tab has edited the same work. This one's version moves to a place of its own.
  if (work.saved && !isEdit && isOverwritten()) work = { ...work, saved: { ...work.saved, id: newId() } };
  const isShelved = !work.saved || shelve(work.saved.id, work);
  const isKept = writeTab({ ...work, address, playing: useStore.getState().status?.playing ?? false });
  if ((isShelved && isKept) || !work.saved || hasWarned) return;
  hasWarned = true;
  const text = "This browser's storage is full or forbidden, so your work is not being saved. Download it to keep it.";
  useStore.setState({ problem: { text, offersDownload: true } });
}

function isOverwritten(): boolean {
  const theirs = work?.saved && shelved(work.saved.id)?.saved;
  return theirs !== undefined && theirs.at !== work?.saved?.at;
}

const newId = (): string => crypto.getRandomValues(new Uint32Array(2)).join('-');
