import { create } from 'zustand';
import type { Target } from '../engine/dashboard/index.ts';
import type { Status } from './worker/worker.ts';

export type DrawerTab = 'events' | 'terminal' | 'steps' | 'changes' | 'structure' | 'queues';
export type DialogName = 'gallery' | 'share' | 'scenario' | 'sweep' | 'compare';

/** What is open in the inspector: an object, or a change by its journal entry. */
export type Inspected = { target: Target; entry?: undefined } | { entry: number; target?: undefined };

export interface Toast {
  id: number;
  tone: 'info' | 'error';
  text: string;
  /** The command that was run, shown as code. */
  command?: string;
  actions?: { label: string; perform: () => void }[];
}

interface State {
  /** Undefined until the worker's first answer. It changes every frame, so select single fields of it. */
  status: Status | undefined;
  /** The workload that the editor and the charts are about. Undefined leaves the choice to them. */
  workload: Target | undefined;
  inspected: Inspected | undefined;
  /** The time under the pointer, which every chart marks. */
  hoverTime: number | undefined;
  drawer: DrawerTab | undefined;
  dialog: DialogName | undefined;
  toasts: Toast[];
}

export const useStore = create<State>(() => ({
  status: undefined,
  workload: undefined,
  inspected: undefined,
  hoverTime: undefined,
  drawer: undefined,
  dialog: undefined,
  toasts: [],
}));
