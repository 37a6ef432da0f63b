import { type Remote, wrap } from 'comlink';
import { useEffect, useState } from 'react';
import { shallow } from 'zustand/shallow';
import type { ViewName, ViewParams, ViewResult } from '../engine/dashboard/index.ts';
import { useStore } from './store.ts';
import type { Answer, Query } from './worker/view-cache.ts';
import type { Edit, Engine } from './worker/worker.ts';

/** Seconds of silence after which the worker counts as hung. One slice of a huge cluster may take far longer. */
const HANG_TIMEOUT = 20;
const OBJECTS_PER_SECOND = 250;
/** Milliseconds between frames while nothing moves. An answer to any call, or a new view, cuts it short. */
const REST = 300;
/** The editor takes more than a frame to redraw, so its views wait until a dragged cursor has been still this long. */
const STILL = 150;
const EDITOR_VIEWS = new Set<ViewName>(['editableText', 'quickControls', 'controlCommand', 'workloadChoices']);
/** The charts' headings name the cursor's time, so each move changes them. Nobody reads them faster than this. */
const HEADING_INTERVAL = 200;
const HEADING_VIEWS = new Set<ViewName>(['pastTally', 'pastTraffic']);

/** The page's way to the worker. The page imports only types from the engine. */
export let engine: Remote<Engine>;

const subscriptions = new Map<string, Query & { receive(answer: Answer): void }>();
let nextId = 0;
/** Ends the rest between two frames of a paused run. */
let rouse = (): void => {};
let draggedAt = -Infinity;

export const noteDrag = (): void => void (draggedAt = performance.now());

/** A view, kept up to date while the component is on screen. Until the first answer it is undefined; after a change of `params`, the last one. */
export function useView<Name extends ViewName>(name: Name, params?: ViewParams<Name>): ViewResult<Name> | undefined;
export function useView(name: ViewName, params?: unknown): unknown {
  const [{ result, error }, receive] = useState<Answer>({});
  const json = JSON.stringify(params ?? null);
  useEffect(() => {
    const id = String(nextId++);
    subscriptions.set(id, { id, name, params: JSON.parse(json) ?? undefined, receive });
    rouse();
    return () => void subscriptions.delete(id);
  }, [name, json]);
  if (error !== undefined) throw new Error(error);
  return result;
}

/** A view, once. */
export function ask<Name extends ViewName>(name: Name, params?: ViewParams<Name>): Promise<ViewResult<Name>>;
export function ask<Name extends ViewName>(name: Name, params?: ViewParams<Name>): unknown {
  return engine.ask(name, params);
}

export function newWorker(): Worker {
  const worker = new Worker(new URL('./worker/worker.ts', import.meta.url), { type: 'module' });
  worker.addEventListener(
    'message',
    ({ data }: MessageEvent<{ lacksCode?: true }>) => data.lacksCode && reportMissingCode(),
  );
  return worker;
}

/** A script of the page or of a worker did not arrive. A browser may not ask for it again before a reload. */
export function reportMissingCode(): void {
  const text =
    'A part of kubesim could not be loaded: the connection is down, or the site has been updated. Your work is unchanged. Reload the page once you are online.';
  // Another problem may be offering work that is not saved.
  useStore.setState(({ problem, work }) => ({ problem: problem ?? { text, rescues: work && 'open' } }));
}

interface Listeners {
  onEdit: (edit: Edit) => void;
  /** The worker has been ended, and nothing answers until the next `startEngine`. */
  onDeath: (cause: string) => void;
}

/** Starts a worker, and pulls what is on screen from it, at most once a frame, for as long as it lives. */
export function startEngine({ onEdit, onDeath }: Listeners): void {
  const worker = newWorker();
  worker.addEventListener('message', ({ data }: MessageEvent<{ edit?: Edit }>) => {
    if (data.edit) onEdit(data.edit);
    rouse();
  });
  const remote = (engine = wrap<Engine>(worker));
  let isAlive = true;
  let silence: number | undefined;
  // Ticks are counted, not the clock read, so that a laptop's sleep is not taken for a hang.
  const watchdog = setInterval(() => {
    const { status, opening } = useStore.getState();
    const patience = HANG_TIMEOUT + (status?.size ?? 0) / OBJECTS_PER_SECOND + (opening?.seconds ?? 0);
    if (silence !== undefined && ++silence > patience) die('it stopped answering');
  }, 1000);
  worker.onerror = (event) => {
    event.preventDefault();
    die(event.message || 'it could not be loaded');
  };

  function die(cause: string): void {
    if (!isAlive) return;
    isAlive = false;
    clearInterval(watchdog);
    worker.terminate();
    onDeath(cause);
  }

  async function pull(): Promise<void> {
    let hasAnswered = false;
    let headingsDue = 0;
    while (isAlive) {
      // Before its first answer it may still be on its way over a slow network.
      if (hasAnswered) silence = 0;
      const askedUpTo = nextId;
      const isDragging = performance.now() - draggedAt < STILL;
      const skipsHeadings = isDragging && performance.now() < headingsDue;
      if (!skipsHeadings) headingsDue = performance.now() + HEADING_INTERVAL;
      const { status, views, hasMore } = await remote.frame(
        [...subscriptions.values()]
          .filter(({ name }) => !(isDragging && EDITOR_VIEWS.has(name)) && !(skipsHeadings && HEADING_VIEWS.has(name)))
          .map(({ id, name, params }) => ({ id, name, params })),
      );
      silence = undefined;
      hasAnswered = true;
      if (!shallow(status, useStore.getState().status)) useStore.setState({ status });
      for (const [id, answer] of views) subscriptions.get(id)?.receive(answer);
      if (!status.playing && !status.isBehind && views.length === 0 && !hasMore && askedUpTo === nextId)
        await new Promise<void>((resolve) => setTimeout((rouse = resolve), isDragging ? STILL : REST));
      await new Promise(requestAnimationFrame);
    }
  }
  pull().catch((error: unknown) => die(String(error)));
}
