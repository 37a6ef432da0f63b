import type { Target } from '../engine/dashboard/index.ts';
import { engine } from './engine.ts';
import { type Toast, useStore } from './store.ts';

let nextToast = 0;

export function toast(content: Omit<Toast, 'id'>): void {
  useStore.setState(({ toasts }) => ({ toasts: [...toasts.slice(-2), { ...content, id: nextToast++ }] }));
}

/** What every button does: adds a command as a step, and plays on so that its effect is seen. */
export async function perform(run: string, files?: Record<string, string>): Promise<void> {
  const result = await engine.act({ run }, files);
  if (result.error !== undefined) return toast({ tone: 'error', text: result.error });
  await engine.play();
}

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
