import type { Clock } from '../kernel/clock.ts';
import { MOST_HELD_MIB, MOST_WORK } from '../kernel/meter.ts';

/** Ends the whole command line, with all its processes. */
export class LimitError extends Error {}

const CHARACTERS_PER_WORK = 128;
const MOST_WORK_MIB = Math.round((MOST_WORK * CHARACTERS_PER_WORK) / 1024 / 1024);
/** Each command line's own share. An ordinary script stays within it, so other scripts cannot make it fail. */
const OWN_CHARACTERS = 32 * 1024;
const OWN_WORK = 1000;

/** The memory and the work on text of one command line. What is beyond its own share counts on the run's meter. */
export class Budget {
  private held = 0;
  private credit = OWN_WORK;
  private creditedAt: number;
  private isClosed = false;

  constructor(private readonly clock: Clock) {
    this.creditedAt = clock.now;
  }

  /** A negative number gives characters back. */
  hold(characters: number): void {
    if (this.isClosed) return;
    const shared = (held: number): number => Math.max(0, held - OWN_CHARACTERS);
    if (!this.clock.meter.hold(shared(this.held + characters) - shared(this.held))) throw tooMuchText();
    this.held += characters;
  }

  /** Where the size of the work is known, call it first, so that work past the limit is never done. */
  readonly spend = (work: number): void => {
    this.allow(-work);
    if (this.credit >= 0) return;
    const debt = -this.credit;
    this.credit = 0;
    if (!this.clock.meter.spend(debt, this.clock.now))
      throw new LimitError(
        `stopped at the limit of work for a run's scripts, about ${MOST_WORK_MIB} MiB of text at once`,
      );
  };

  spendOnText(characters: number): void {
    this.spend(characters / CHARACTERS_PER_WORK);
  }

  /** Adds credit. Credit above the own share expires after this millisecond. */
  allow(work: number): void {
    const { now } = this.clock;
    if (now > this.creditedAt) this.credit = Math.min(OWN_WORK, this.credit + now - this.creditedAt);
    this.creditedAt = now;
    this.credit += work;
  }

  close(): void {
    this.hold(-this.held);
    this.isClosed = true;
  }
}

export const isTooLong = (length: number): boolean => length > MOST_HELD_MIB * 1024 * 1024;

export function bounded(text: string): string {
  if (isTooLong(text.length)) throw tooMuchText();
  return text;
}

const tooMuchText = (): LimitError =>
  new LimitError(`out of memory: the text that a run holds is past the limit of ${MOST_HELD_MIB} MiB`);
