export const MOST_HELD_MIB = 64;
/** A unit of work is about 128 characters copied, or a few microseconds. */
export const MOST_WORK = 200_000;
const WORK_PER_MILLISECOND = 2;

/** What a run's scripts and requests use together, so that many of them cannot each stay just under a limit. */
export class Meter {
  private held = 0;
  private work = 0;
  private workedAt = -Infinity;

  /** Counts characters as kept, or as given back if negative. Gives false, and counts nothing, if they do not fit. */
  hold(characters: number): boolean {
    if (characters > 0 && this.held + characters > MOST_HELD_MIB * 1024 * 1024) return false;
    this.held += characters;
    return true;
  }

  /** Gives false past the limit. Virtual time pays work off. */
  spend(work: number, now: number): boolean {
    const left = Math.max(0, this.work - (now - this.workedAt) * WORK_PER_MILLISECOND);
    this.work = Math.min(MOST_WORK, left + work);
    this.workedAt = now;
    return this.work < MOST_WORK;
  }
}
