import type { Clock } from '../kernel/clock.ts';
import type { Target } from '../model/meta.ts';
import { isEqual } from '../util/json.ts';
import type { Entry, Report, Waiting } from './entries.ts';
import { Facts } from './moment.ts';

/** What leads to an entry takes about as long as this many timers. */
const WORK_OF_ENTRY = 3;

/** Where every write, failed call, timer and decision is told, with its cause. */
export class Journal {
  /** The present's. */
  readonly facts = new Facts();
  readonly notices = new Set<string>();
  /** Oldest first. */
  readonly entries: Entry[] = [];
  /** At this many entries, the older half is folded away. A replay brings any of them back. */
  capacity = 300_000;
  /** How many entries came before `entries[0]`. */
  folded = 0;
  /** Told before the entries up to this one are folded away. */
  onFold: ((id: number) => void) | undefined;
  private readonly listeners: ((entry: Entry) => void)[] = [];

  constructor(
    private readonly clock: Clock,
    /** The moment that is 0s, in milliseconds since 1970. */
    readonly startTime: number,
  ) {}

  listen(listener: (entry: Entry) => void): void {
    this.listeners.push(listener);
  }

  /** Undefined once it has been folded away. */
  entry(id: number): Entry | undefined {
    return this.entries[id - 1 - this.folded];
  }

  /** Takes over the report, and gives the entry's id. */
  record(report: Report): number {
    return this.append(Object.assign(report, { id: 0, time: 0, cause: 0 })).id;
  }

  /** Fills in an entry's id, time and cause. Frequent entries are made in one piece, which is faster than `record`. */
  append<Recorded extends Entry>(entry: Recorded): Recorded {
    if (this.entries.length >= this.capacity) this.fold(this.entries.length >> 1);
    entry.id = this.folded + this.entries.push(entry);
    entry.time = Math.max(0, this.clock.now - this.startTime);
    entry.cause = this.clock.cause;
    this.clock.work += WORK_OF_ENTRY;
    this.facts.apply(entry);
    for (let i = 0; i < this.listeners.length; i++) this.listeners[i]?.(entry);
    return entry;
  }

  /** Records a report, and makes it the cause of whatever `effects` sets in motion. */
  causing(report: Report, effects: () => void): void {
    const { cause } = this.clock;
    this.clock.cause = this.record(report);
    effects();
    this.clock.cause = cause;
  }

  /** Records what an actor now waits for before it does more about an object, if that has changed. */
  decide(actor: string, target: Target, waiting: Waiting | undefined): void {
    const before = this.facts.waits.of(target)?.get(actor)?.waiting;
    if (before === waiting || isEqual(before, waiting)) return;
    const reason = waiting?.because ?? 'Nothing is waiting.';
    this.append({ type: 'decision', actor, reason, target, waiting, id: 0, time: 0, cause: 0 });
  }

  /** Tells the user, once, of something that is not modelled. */
  notice(text: string): void {
    if (this.notices.has(text)) return;
    this.notices.add(text);
    this.record({ type: 'notice', actor: 'kubesim', reason: text });
  }

  private fold(count: number): void {
    this.onFold?.(this.folded + count);
    this.folded += this.entries.splice(0, count).length;
  }
}
