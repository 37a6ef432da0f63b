import { useLayoutEffect, useState } from 'react';
import type { PodSummary } from '../../engine/dashboard/index.ts';

/** About as many pods as a browser can style, lay out and paint in a third of a frame. */
const PODS_PER_FRAME = 24;

interface Card {
  name: string;
  pods: PodSummary[];
}

interface Drawn<T> {
  /** By name. The one that has waited longest comes first. */
  cards: Map<string, T>;
  /** What they have caught up with. */
  latest?: T[];
}

/** The cards to draw. When dozens of pods change at once, their cards take turns, and follow within a few frames. */
export function useInTurns<T extends Card>(latest: T[]): T[] {
  const [drawn, setDrawn] = useState<Drawn<T>>({ cards: new Map() });
  useLayoutEffect(() => {
    if (drawn.latest === latest) return undefined;
    const frame = requestAnimationFrame(() => setDrawn(nextTurn(drawn.cards, latest)));
    return () => cancelAnimationFrame(frame);
  }, [drawn, latest]);
  return latest.map((card) => drawn.cards.get(card.name) ?? card);
}

function nextTurn<T extends Card>(drawn: Map<string, T>, latest: T[]): Drawn<T> {
  const cards = new Map(latest.map((card) => [card.name, card]));
  const waiting = new Map<string, T>();
  let changed = 0;
  for (const [name, old] of drawn) {
    const card = cards.get(name);
    if (!card) continue;
    const amount = changedPods(old, card);
    if (changed > 0 && amount > 0 && changed + amount > PODS_PER_FRAME) waiting.set(name, old);
    else changed += amount;
    // An equal card stays the same object, so that it is not rendered again.
    if (amount === 0 && JSON.stringify(old) === JSON.stringify(card)) cards.set(name, old);
  }
  for (const name of waiting.keys()) cards.delete(name);
  return { cards: new Map([...waiting, ...cards]), latest: waiting.size === 0 ? latest : undefined };
}

function changedPods(old: Card, card: Card): number {
  const stages = new Map(old.pods.map(({ uid, stage }) => [uid, stage]));
  const kept = card.pods.filter(({ uid, stage }) => stages.get(uid) === stage).length;
  return Math.max(old.pods.length, card.pods.length) - kept;
}
