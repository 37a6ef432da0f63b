import { isEqual } from '../api/json.ts';
import type { Target } from '../api/meta.ts';
import type { Clock } from '../kernel/clock.ts';
import type { Entry, Report, Waiting } from './entries.ts';

/** Where every write, failed call, timer and decision is told, with its cause. Its listeners keep what they need. */
export class Journal {
  readonly notices = new Set<string>();
  private count = 0;
  private readonly listeners: ((entry: Entry) => void)[] = [];
  /** By kind, key and actor. */
  private readonly waits = new Map<string, Map<string, Map<string, Waiting>>>();

  constructor(
    private readonly clock: Clock,
    /** The moment that is 0s, in milliseconds since 1970. */
    readonly startTime: number,
  ) {}

  listen(listener: (entry: Entry) => void): void {
    this.listeners.push(listener);
  }

  /** Takes over the report, and gives the entry's id. */
  record(report: Report): number {
    const entry = Object.assign(report, {
      id: ++this.count,
      time: Math.max(0, this.clock.now - this.startTime),
      cause: this.clock.cause,
    });
    if (entry.type === 'DELETED') this.waits.get(entry.object.kind)?.delete(entry.key);
    for (const listener of this.listeners) listener(entry);
    return entry.id;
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
    const ofKind = this.waits.get(target.kind) ?? new Map<string, Map<string, Waiting>>();
    const ofObject = ofKind.get(target.key);
    if (isEqual(ofObject?.get(actor), waiting)) return;
    if (waiting)
      this.waits.set(target.kind, ofKind.set(target.key, (ofObject ?? new Map<string, Waiting>()).set(actor, waiting)));
    else if (ofObject?.delete(actor) && ofObject.size === 0) ofKind.delete(target.key);
    this.record({ type: 'decision', actor, reason: waiting?.because ?? 'Nothing is waiting.', target, waiting });
  }

  /** Tells the user, once, of something that is not modelled. */
  notice(text: string): void {
    if (this.notices.has(text)) return;
    this.notices.add(text);
    this.record({ type: 'notice', actor: 'kubesim', reason: text });
  }
}
