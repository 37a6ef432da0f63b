// A scenario with all that a person has done to it. This is plain data: `WorkKeeper` stores it, and the page shows it.
import type { Scenario } from '../engine/dashboard/index.ts';
import type { Edit } from './worker/worker.ts';

/** Text that has been typed and not applied. */
export interface Draft {
  /** What it is the text of: `scenario`, `new`, or an object such as `Deployment default/web`. */
  name: string;
  text: string;
  /** The text that it began as. Empty if there was none, or if version 0.1.0 did not keep it. */
  base: string;
}

/** A draft that has ended, and can be brought back. */
export interface EarlierDraft extends Draft {
  endedAt: number;
  /** The version of the scenario that it made. Absent if it was discarded. */
  appliedAs?: number;
}

/** The worker checks the scenarios and the history again when they are restored. */
export interface Work {
  id: string;
  scenario: Scenario;
  /** As it was opened. */
  original: Scenario;
  history?: Edit['history'];
  /** The latest changes in words, the last one first. */
  changes?: string[];
  /** The latest comes last. */
  drafts: Draft[];
  /** The latest comes first. */
  earlierDrafts: EarlierDraft[];
  /** The gallery entry that it was opened from. */
  entry?: string;
  /** The part of the page's address from "#" that opens this scenario, if there is one. */
  address: string;
  /** The moment that its link points at. */
  sharedTime?: number;
  /** A copy of the work before it, on another release or seed, which has only been looked at. */
  isPreview?: boolean;
  /** The person has edited the scenario, or typed all of it. */
  isOwn?: boolean;
  time: number;
  /** How long the run is, which grows as it is played. */
  length?: number;
  playing?: boolean;
  /** Present only while the shelf holds all of it. `at` is when it last changed. */
  saved?: { id: string; at: number };
}

/** The draft that is no object's: pasted manifests or commands. */
export const NEW = 'new';

const MOST_EARLIER_DRAFTS = 30;
const MOST_EARLIER_TEXT = 300_000;

/** Whether anything would be lost with it. */
export const isWorthKeeping = ({ isOwn = false, drafts, earlierDrafts }: Work): boolean =>
  isOwn || drafts.length + earlierDrafts.length > 0;

export const draftOf = (work: Work | undefined, name: string): Draft | undefined =>
  work?.drafts.find((draft) => draft.name === name);

export const withoutDraft = (work: Work, name: string): Work => ({
  ...work,
  drafts: work.drafts.filter((draft) => draft.name !== name),
});

const withDraft = (work: Work, { name, text, base }: Draft): Work => ({
  ...work,
  drafts: [...withoutDraft(work, name).drafts, { name, text, base }],
});

/** `live` is what the editor shows when there is no draft. */
export const typed = (work: Work, name: string, text: string, live: string): Work =>
  text === live ? withoutDraft(work, name) : withDraft(work, { name, base: live, ...draftOf(work, name), text });

export function discarded(work: Work, name: string, now: number): Work {
  const draft = draftOf(work, name);
  return draft ? remembering(withoutDraft(work, name), { ...draft, endedAt: now }) : work;
}

/**
 * What has been typed since the draft was sent stays a draft, which now begins from the sent text. A paste is
 * remembered as new text, whichever object's text it was pasted over.
 */
export function applied(work: Work, sent: Draft, version: number, now: number, isPaste = false): Work {
  const { text = sent.text } = draftOf(work, sent.name) ?? {};
  const rest = text === sent.text ? withoutDraft(work, sent.name) : withDraft(work, { ...sent, text, base: sent.text });
  return remembering(rest, { ...sent, ...(isPaste && { name: NEW, base: '' }), endedAt: now, appliedAs: version });
}

/** A draft that is in its way becomes an earlier one. */
export function broughtBack(work: Work, draft: Draft, now: number): Work {
  const isWanted = (other: EarlierDraft): boolean => other.appliedAs === undefined && isSame(other, draft);
  const rest = { ...work, earlierDrafts: work.earlierDrafts.filter((other) => !isWanted(other)) };
  return withDraft(discarded(rest, draft.name, now), draft);
}

/** The work after a change to its scenario. To undo a paste gives its text back, since its objects are gone. */
export function edited(work: Work, edit: Edit): Work {
  const [from, to] = [work.history?.at ?? 0, edit.history.at];
  const pasteOf = (version: number) =>
    work.earlierDrafts.find(({ name, appliedAs }) => name === NEW && appliedAs === version);
  const next = { ...work, ...edit, address: '', length: undefined, isOwn: true };
  const draft = draftOf(work, NEW);
  // Undo goes to a lower number, and redo to a higher one.
  const undone = to < from && !draft && pasteOf(from);
  if (undone) return withDraft(next, undone);
  return to > from && draft && draft.text === pasteOf(to)?.text ? withoutDraft(next, NEW) : next;
}

const isSame = (a: Draft, b: Draft): boolean => a.name === b.name && a.text === b.text;

/** The oldest give way. An applied text is in the history too, but the one just discarded stays whatever its size. */
function remembering(work: Work, ended: EarlierDraft): Work {
  let size = 0;
  const fits = (draft: EarlierDraft): boolean => {
    const total = size + draft.text.length + draft.base.length;
    if (total > MOST_EARLIER_TEXT) return draft === ended && ended.appliedAs === undefined;
    size = total;
    return true;
  };
  const all = [ended, ...work.earlierDrafts.filter((other) => !isSame(other, ended))];
  return { ...work, earlierDrafts: all.filter(fits).slice(0, MOST_EARLIER_DRAFTS) };
}
