import { useShallow } from 'zustand/shallow';
import { changeWork } from '../saving.ts';
import { useStore } from '../store.ts';
import { applied, broughtBack, discarded, type Draft, draftOf, typed } from '../work.ts';

export type Drafting = ReturnType<typeof useDraft>;

/** One editor's part of the open work. Without a draft, the editor shows `live`. */
export function useDraft(name: string, live: string) {
  const draft = useStore(({ work }) => draftOf(work, name));
  const earlier = useStore(useShallow(({ work }) => work?.earlierDrafts.filter((other) => other.name === name) ?? []));
  const bringBack = (other: Omit<Draft, 'name'>): void =>
    changeWork((work) => broughtBack(work, { ...other, name }, Date.now()));
  const [last] = earlier;
  return {
    draft,
    /** What the editor shows, as a draft. */
    shown: draft ?? { name, text: live, base: live },
    earlier,
    type: (text: string): void => changeWork((work) => typed(work, name, text, live)),
    discard: (): void => changeWork((work) => discarded(work, name, Date.now())),
    undoDiscard: last && !draft && last.appliedAs === undefined ? () => bringBack(last) : undefined,
    bringBack,
  };
}

/** The number of the scenario's open version. */
export const openVersion = (): number => useStore.getState().work?.history?.at ?? 0;

export const markApplied = (sent: Draft, version: number, isPaste?: boolean): void =>
  changeWork((work) => applied(work, sent, version, Date.now(), isPaste));

/** The latest comes last. */
export const draftNames = (): string[] => useStore.getState().work?.drafts.map(({ name }) => name) ?? [];
