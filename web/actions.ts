import type { Step, Target } from '../engine/dashboard/index.ts';
import { ask, engine } from './engine.ts';
import { clockTime } from './format.ts';
import { type DialogName, type Toast, useStore } from './store.ts';

let nextToast = 0;

export function toast(content: Omit<Toast, 'id'>): void {
  useStore.setState(({ toasts }) => ({ toasts: [...toasts.slice(-1), { ...content, id: nextToast++ }] }));
}

/** What every button does: adds a command as a step, and plays on so that its effect is seen. */
export async function perform(run: string, files?: Record<string, string>): Promise<void> {
  const opposing = await ask('stepsOpposing', run);
  const index = await act({ run }, files);
  if (index === undefined) return;
  for (const step of opposing) await engine.interrupt(step);
  const text = opposing.length > 0 ? 'The drain has been stopped too: it would have gone on evicting pods.' : '';
  toast({ tone: 'info', text, command: run, stepAt: await ask('stepTime', index) });
  await engine.play();
}

/** Adds a step at the cursor and gives its index. It says so when that forks the run, or when the step is refused. */
export async function act(step: Omit<Step, 'at'>, files?: Record<string, string>): Promise<number | undefined> {
  const forks = useStore.getState().status?.isInPast;
  const result = await engine.act(step, files);
  if (result.error !== undefined) {
    toast({ tone: 'error', text: result.error });
    return undefined;
  }
  if (!forks) return result.value;
  const at = (await ask('stepTime', result.value)) ?? 0;
  const hasLater = (await ask('stepTimes')).some((time) => time > at);
  const drop = { label: 'Drop the later steps', perform: () => void engine.dropStepsAfter(at) };
  toast({
    tone: 'info',
    text: `You acted in the past, so the run forks at ${clockTime(at)}.${hasLater ? ' The later steps are played anew.' : ''}`,
    actions: [{ label: 'Undo', perform: () => void engine.undo() }, ...(hasLater ? [drop] : [])],
  });
  return result.value;
}

export const togglePlay = (): void => void (useStore.getState().status?.playing ? pause() : engine.play());

/** Shows it as soon as the worker has stopped. The next frame comes later, since it waits for every view to be made anew. */
async function pause(): Promise<void> {
  await engine.pause();
  useStore.setState(({ status }) => ({ status: status && { ...status, playing: false } }));
}

/** Pauses at a moment of the run. */
export const goTo = (time: number): void => void engine.pauseAt(time);

export const showDialog = (dialog: DialogName): void => useStore.setState({ dialog });

export const inspect = (target: Target): void => useStore.setState({ inspected: { target } });

export const inspectChange = (entry: number): void => useStore.setState({ inspected: { entry } });

export function download(name: string, type: string, text: string): void {
  const anchor = Object.assign(document.createElement('a'), {
    download: name,
    href: URL.createObjectURL(new Blob([text], { type })),
  });
  anchor.click();
  URL.revokeObjectURL(anchor.href);
}

/** A name for a file of the scenario that is open. */
export function fileName(ending: string): string {
  const words = useStore
    .getState()
    .status?.title?.toLowerCase()
    .match(/[a-z0-9]+/g);
  return `${words?.slice(0, 8).join('-') ?? 'scenario'}.${ending}`;
}
