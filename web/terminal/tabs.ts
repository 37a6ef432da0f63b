import { create } from 'zustand';
import type { ViewResult } from '../../engine/dashboard/index.ts';
import { useStore } from '../store.ts';

const MOST_ENTRIES = 100;
const MOST_HISTORY = 500;

/** A command and its answer: a step of the scenario, a look at one moment, or the terminal's own words. */
export type Answer =
  | { type: 'step'; at: number }
  /** Without a `result` it follows the cursor. */
  | { type: 'peek'; result?: ViewResult<'peekOutput'> }
  | { type: 'text'; text: string; isError?: boolean };

export type Entry = Answer & { id: number; command: string };

export interface Tab {
  id: number;
  entries: Entry[];
  /** Lines of a command that is not finished, such as an open here-document. */
  held: string[];
  input: string;
}

let lastId = 0;

const newTab = (id: number): Tab => ({ id, entries: [], held: [], input: '' });

/** Outside the component, so that closing the drawer loses nothing. */
export const useTabs = create<{ tabs: Tab[]; active: number; history: string[] }>(() => ({
  tabs: [newTab(1)],
  active: 1,
  history: [],
}));

useStore.subscribe(({ status }, before) => {
  if (status?.openings !== before.status?.openings) useTabs.setState({ tabs: [newTab(1)], active: 1 });
});

export const tabOf = (id: number): Tab => useTabs.getState().tabs.find((tab) => tab.id === id) ?? newTab(id);

export function updateTab(id: number, changes: Partial<Tab>): void {
  useTabs.setState(({ tabs }) => ({ tabs: tabs.map((tab) => (tab.id === id ? { ...tab, ...changes } : tab)) }));
}

export function print(id: number, command: string, answer: Answer): void {
  updateTab(id, { entries: [...tabOf(id).entries.slice(1 - MOST_ENTRIES), { ...answer, command, id: ++lastId }] });
}

export function remember(command: string): void {
  useTabs.setState(({ history }) => ({
    history: history.at(-1) === command ? history : [...history.slice(1 - MOST_HISTORY), command],
  }));
}

export function addTab(): void {
  useTabs.setState(({ tabs }) => {
    const id = (tabs.at(-1)?.id ?? 0) + 1;
    return { tabs: [...tabs, newTab(id)], active: id };
  });
}

export function removeTab(id: number): void {
  const tabs = useTabs.getState().tabs.filter((tab) => tab.id !== id);
  useTabs.setState({ tabs, active: (tabs.findLast((tab) => tab.id < id) ?? tabs[0])?.id });
}
