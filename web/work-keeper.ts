import { broughtBack, isWorthKeeping, type Work } from './work.ts';
import { type Area, readAllWork, readWork, releasedDrafts, writeWork } from './work-records.ts';

const SHELF = 'kubesim.work.';
const OPEN = 'kubesim.tab';
const LEFT = 'kubesim.left.';

export interface Surroundings {
  /** Shared by all tabs, and outlives them. */
  shelf: Area;
  /** This tab's own, which outlives a reload. */
  tab: Area;
  now: () => number;
  newId: () => string;
}

/**
 * A tab's works: the open one, and those that it has left. Whatever is worth keeping goes on the shelf. A tab writes
 * over a place there only if its own work continues what the place holds. Otherwise its work gets a new identity.
 */
export class WorkKeeper {
  work: Work | undefined;
  /** What was open before the page was loaded again. */
  readonly resumable: Work | undefined;
  /** In memory, so that Back finds them when no storage can be written. */
  private readonly left = new Map<string, Work>();

  constructor(private readonly around: Surroundings) {
    for (const work of readAllWork(around.tab, LEFT)) this.left.set(work.id, work);
    this.resumable = readWork(around.tab, OPEN);
    if (this.resumable) this.left.set(this.resumable.id, this.resumable);
  }

  /** The works that would be lost with this tab. */
  get unsaved(): Work[] {
    return [this.work ?? [], ...this.left.values()].flat().filter((work) => isWorthKeeping(work) && !work.saved);
  }

  /** All that is worth keeping, the latest first. */
  list(): Work[] {
    const shelved = readAllWork(this.around.shelf, SHELF);
    return [...this.unsaved, ...shelved.toSorted((a, b) => (b.saved?.at ?? 0) - (a.saved?.at ?? 0))];
  }

  find(id: string): Work | undefined {
    return this.left.get(id) ?? readWork(this.around.shelf, SHELF + id);
  }

  /** Opens a work, and gives the one that it takes the place of. */
  open(work: Work): Work | undefined {
    const { tab, now } = this.around;
    this.save();
    const leaving = this.work ?? this.resumable;
    if (leaving) this.left.set(leaving.id, leaving);
    this.left.delete(work.id);
    tab.remove(LEFT + work.id);
    const isFoundAgain = leaving && (leaving.saved ?? (leaving.address && !isWorthKeeping(leaving)));
    if (leaving && leaving.id !== work.id && !isFoundAgain) writeWork(tab, LEFT + leaving.id, leaving);

    const before = this.work;
    this.work = work;
    const { drafts, forget } = releasedDrafts(tab, work);
    if (drafts.length === 0) this.save();
    else if (this.change((own) => drafts.reduce((sum, draft) => broughtBack(sum, draft, now()), own))) forget();
    return before;
  }

  /** Changes the open work. Gives whether a reload would find the result. */
  change(change: (work: Work) => Work): boolean {
    if (!this.work) return false;
    this.work = this.shelve({ ...change(this.work), isPreview: undefined });
    return this.writeTab(this.work);
  }

  /** Stores the moment, and tries again what could not be stored. */
  save(): void {
    const { work } = this;
    if (!work) return;
    const [own, theirs] = [work.saved?.at, this.shelvedAt(work)];
    if (own === undefined || theirs < own) this.work = this.shelve(work);
    // A later one is another tab's. It continues this work, and has all of it in its history.
    else if (theirs === own) writeWork(this.around.shelf, SHELF + work.id, work);
    this.writeTab(this.work ?? work);
  }

  remove(id: string): void {
    this.around.shelf.remove(SHELF + id);
    this.around.tab.remove(LEFT + id);
    this.left.delete(id);
  }

  private shelvedAt({ id }: Work): number {
    return readWork(this.around.shelf, SHELF + id)?.saved?.at ?? -Infinity;
  }

  private shelve(work: Work): Work {
    const { shelf, now, newId } = this.around;
    const { saved } = work;
    const hasPlace = saved !== undefined && this.shelvedAt(work) <= saved.at;
    if (isWorthKeeping(work)) {
      const id = hasPlace ? work.id : newId();
      const next = { ...work, id, saved: { id, at: Math.max(now(), (saved?.at ?? 0) + 1) } };
      if (writeWork(shelf, SHELF + id, next)) return next;
    } else if (hasPlace) shelf.remove(SHELF + work.id);
    // What the shelf still holds under its name is no longer this work.
    return saved ? { ...work, id: newId(), saved: undefined } : work;
  }

  private writeTab(work: Work): boolean {
    const { tab } = this.around;
    if (writeWork(tab, OPEN, work)) return true;
    // A reload must not prefer an older state to the shelf's.
    if (work.saved && readWork(tab, OPEN)) tab.remove(OPEN);
    return work.saved !== undefined;
  }
}
