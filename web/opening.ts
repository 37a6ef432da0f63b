import { toast } from './actions.ts';
import { engine, startEngine } from './engine.ts';
import { keepSaving, save, saveEdit, track, work } from './saving.ts';
import { readShelf, readTab, type Work } from './storage.ts';
import { useStore } from './store.ts';

const WELCOME = 'welcome';
const ENTRY = '#scenario=';
/** Deaths closer together than this many milliseconds are taken for the same fault. */
const RELAPSE = 120_000;

/** Until then a dialog stays open: it was opened while the first scenario loaded. */
let isStarted = false;
let deaths = 0;
let diedAt = -Infinity;

/** Starts the engine on what this tab had open, or else on what the address names. */
export function begin(): void {
  startEngine({ onEdit: saveEdit, onDeath: revive });
  keepSaving();
  addEventListener('hashchange', () => void openAddress());
  void resume().then(() => (isStarted = true));
}

async function resume(): Promise<void> {
  const tab = readTab();
  if (tab?.address === location.hash && (await restore(tab))) return void (tab.playing && engine.play());
  await openAddress();
  const [latest] = readShelf();
  if (!latest || location.hash) return;
  const actions = [{ label: 'Go back to it', perform: () => void openWork(latest) }];
  toast({ tone: 'info', text: 'Your earlier work is kept in the gallery.', actions });
}

async function openAddress(): Promise<void> {
  const { hash } = location;
  if (hash === '' || hash.startsWith(ENTRY)) await loadEntry(entryIn(hash) || WELCOME, hash);
  // With its address in front, whatever follows the "#" is read as a link and as nothing else.
  else await open(`https://kubesim/${hash}`, '', { address: hash });
}

/** Without what the sentence around the address has added to it. */
const entryIn = (hash: string): string => hash.slice(ENTRY.length).replace(/[._]*([^\w./-].*)?$/, '');

export const entryAddress = (entry: string): string => ENTRY + entry;

/** Opens a gallery entry, such as `reports/96090`. */
export const openEntry = (entry: string): Promise<boolean> => loadEntry(entry, entryAddress(entry));

async function loadEntry(entry: string, address: string): Promise<boolean> {
  const file = `scenarios/${entry}.yaml`;
  const response = /^[\w-]+(\/[\w.-]+)?$/.test(entry) ? await fetch(file).catch(() => undefined) : undefined;
  if (!response?.ok || response.headers.get('content-type')?.includes('html'))
    return refuse(`The gallery's scenario "${entry}" could not be loaded.`);
  return open(await response.text(), file, { entry, address });
}

/** A recording of a real cluster goes to the compare dialog, and anything else to the engine's reader. */
export async function openFile(file: File): Promise<void> {
  const isRecording = /\.gz$/i.test(file.name) || (/\.json$/i.test(file.name) && (await hasChanges(file)));
  if (isRecording) useStore.setState({ dialog: 'compare', recording: file });
  else await open(new Uint8Array(await file.arrayBuffer()), file.name);
}

const hasChanges = async (file: File): Promise<boolean> => /"changes"\s*:\s*\[/.test(await file.text());

/** Opens a link, a scenario or manifests in place of the run, whose edits stay in the gallery. */
export async function open(
  input: string | Uint8Array,
  file: string,
  { entry, address = '' }: { entry?: string; address?: string } = {},
): Promise<boolean> {
  save();
  const hadWork = work?.saved !== undefined;
  const result = await engine.open(input, file);
  if (result.error !== undefined) return refuse(result.error);
  deaths = 0;
  moveTo(address);
  show({ scenario: result.value, original: result.value, entry, time: 0 });
  if (hadWork) toast({ tone: 'info', text: 'What you had changed is kept in the gallery, under “Your work”.' });
  return true;
}

export async function openWork(saved: Work): Promise<void> {
  save();
  moveTo('');
  await restore(saved);
}

async function restore(saved: Work): Promise<boolean> {
  const { error } = await engine.restore(saved.scenario, saved.time, saved.original);
  if (error !== undefined) return refuse(`Your saved work could not be opened: ${error}`);
  show(saved);
  return true;
}

function moveTo(address: string): void {
  if (address !== location.hash) history.pushState(null, '', location.pathname + location.search + address);
}

function show(opened: Work): void {
  const closed = { workload: undefined, inspected: undefined, problem: undefined, toasts: [] };
  useStore.setState({ ...closed, entry: opened.entry, ...(isStarted && { dialog: undefined }) });
  track(opened);
}

function refuse(text: string): false {
  const rest = work ? ' The run on screen is the one that you had before.' : '';
  useStore.setState({ problem: { text: text.replace(/(?<![.?])$/, '.') + rest }, dialog: undefined });
  return false;
}

/** First back to the same moment, then to the start, then to an empty cluster: a scenario may kill every worker. */
function revive(cause: string): void {
  deaths = performance.now() - diedAt < RELAPSE ? deaths + 1 : 1;
  diedAt = performance.now();
  const outcomes = [
    'The run has been restored from its scenario, and is paused.',
    'It is the second time, so the run is back at its start.',
    'This scenario stops it every time, and has been closed.',
  ];
  const outcome = outcomes[deaths - 1];
  if (outcome) startEngine({ onEdit: saveEdit, onDeath: revive });
  if (work && deaths < 3) void engine.restore(work.scenario, deaths === 1 ? work.time : 0, work.original);
  const text = `The simulation broke down (${cause}). ${(work && outcome) ?? 'Reload the page to try again.'}`;
  useStore.setState({ problem: { text, offersDownload: work !== undefined } });
}
