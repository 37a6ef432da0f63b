import { wrap } from 'comlink';
import { useEffect, useState } from 'react';
import type { ViewName, ViewParams, ViewResult } from '../engine/dashboard/index.ts';
import { useStore } from './store.ts';
import type { Query } from './worker/view-cache.ts';
import type { Engine } from './worker/worker.ts';

/** The page's way to the worker. The page imports only types from the engine. */
export const engine = wrap<Engine>(new Worker(new URL('./worker/worker.ts', import.meta.url), { type: 'module' }));

const subscriptions = new Map<string, Query & { receive(result: unknown): void }>();
let nextId = 0;

/** A view, kept up to date while the component is on screen. Until the first answer it is undefined; after a change of `params`, the last one. */
export function useView<Name extends ViewName>(name: Name, params?: ViewParams<Name>): ViewResult<Name> | undefined;
export function useView(name: ViewName, params?: unknown): unknown {
  const [result, receive] = useState<unknown>();
  const json = JSON.stringify(params ?? null);
  useEffect(() => {
    const id = String(nextId++);
    subscriptions.set(id, { id, name, params: JSON.parse(json) ?? undefined, receive });
    return () => void subscriptions.delete(id);
  }, [name, json]);
  return result;
}

/** A view, once. */
export function ask<Name extends ViewName>(name: Name, params?: ViewParams<Name>): Promise<ViewResult<Name>>;
export function ask(name: ViewName, params?: ViewParams<ViewName>): Promise<unknown> {
  return engine.ask(name, params);
}

/** Pulls what is on screen, at most once a frame. */
export async function pullFrames(): Promise<never> {
  for (;;) {
    const { status, views } = await engine.frame(
      [...subscriptions.values()].map(({ id, name, params }) => ({ id, name, params })),
    );
    useStore.setState({ status });
    for (const [id, result] of views) subscriptions.get(id)?.receive(result);
    await new Promise(requestAnimationFrame);
  }
}
