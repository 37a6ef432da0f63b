import { MINUTE, type Task } from '../kernel/task.ts';
import { attempt, ignoring } from '../model/errors.ts';
import { referenceTo, toKey } from '../model/meta.ts';
import type { ApiObject, Draft, Event, ObjectReference } from '../model/types/index.ts';
import type { Client, Options as CallOptions } from './client.ts';
import { EventLog, type Occurrence, type Reporter } from './event-log.ts';
import { TokenBucket } from './rate-limit.ts';

const MAX_QUEUED_EVENTS = 1000;
const MAX_REMEMBERED_OBJECTS = 4096;
const AGGREGATE_MAX_EVENTS = 10;
const AGGREGATE_INTERVAL = 10 * MINUTE;

interface Options extends Omit<Reporter, 'component'> {
  /** Its client serves nothing else, so no other call can tell that an event is written a few milliseconds early. */
  hasOwnClient?: boolean;
}

interface Queued extends Occurrence {
  times: number;
  cause: number;
}

interface ObjectEvents {
  spamFilter: TokenBucket;
  /** On the releases where warnings have a filter of their own, from the first one on. */
  warningFilter: TokenBucket | undefined;
  sent: readonly EventLog[];
}

/** client-go's event broadcaster: it counts repeats, combines similar events, drops spam, and writes one at a time. */
export class EventRecorder {
  private readonly queue: Queued[] = [];
  /** By UID. When it is full it becomes `older`, and what is not used again before the next time is forgotten. */
  private byObject = new Map<string, ObjectEvents>();
  private older = new Map<string, ObjectEvents>();
  private readonly reporter: Reporter;
  private readonly call: CallOptions;
  private sequence = 0;

  constructor(
    private readonly client: Client,
    component = client.actor,
    { host, series, hasOwnClient }: Options = {},
  ) {
    this.reporter = { component, host, series };
    this.call = hasOwnClient ? { skips: 'latency' } : {};
  }

  /** `times` counts repeats that the caller has skipped because the spam filter would have dropped them. */
  normal(about: ApiObject | ObjectReference, reason: string, message: string, times = 1): void {
    this.enqueue(about, 'Normal', reason, message, times);
  }

  warning(about: ApiObject | ObjectReference, reason: string, message: string, times = 1): void {
    this.enqueue(about, 'Warning', reason, message, times);
  }

  /** Until when the spam filter drops every event of a type about an object. */
  silentUntil(about: ObjectReference, type: Event['type']): number {
    const { now } = this.client.context.scope;
    const uid = idOf(about);
    const known = this.byObject.get(uid) ?? this.older.get(uid);
    return now + (known ? this.filterOf(known, type).delay(now) : 0);
  }

  forget(uid: string): void {
    this.byObject.delete(uid);
    this.older.delete(uid);
  }

  private enqueue(
    subject: ApiObject | ObjectReference,
    type: Event['type'],
    reason: string,
    message: string,
    times: number,
  ): void {
    const { scope } = this.client.context;
    if (this.queue.length >= MAX_QUEUED_EVENTS) return;
    const about = 'metadata' in subject ? referenceTo(subject) : subject;
    const occurrence = { about, type, reason, message, time: scope.now, times, cause: scope.clock.cause };
    if (this.queue.length > 0) return void this.queue.push(occurrence);
    // Most repeats are dropped, and need no task.
    const write = scope.alive ? this.writeOf(occurrence) : undefined;
    if (!write) return;
    this.queue.push(occurrence);
    scope.start(this.drain(write));
  }

  private *drain(first: Task<unknown>): Task {
    for (let next = this.queue[0], isFirst = true; next; next = this.queue[0], isFirst = false) {
      this.client.context.scope.clock.cause = next.cause;
      const write = isFirst ? first : this.writeOf(next);
      if (write) yield* attempt(write);
      this.queue.shift();
    }
  }

  /** Undefined for an event that is dropped. */
  private writeOf(occurrence: Queued): Task<unknown> | undefined {
    const { about, type, time, times } = occurrence;
    const { release } = this.client.context;
    const known = this.eventsOf(about);
    const log = this.correlate(known, occurrence);
    const count = (log.count += times);
    if (this.reporter.series ? count > 2 : release.has('eventSpamFilter') && !this.filterOf(known, type).tryTake(time))
      return undefined;
    if (count === 1 && !log.isCombined) return this.client.createEvent(log, this.call);
    const message = log.isCombined ? this.combined(occurrence.message) : occurrence.message;
    const draft = log.draft({ ...occurrence, message }, count);
    return count > times ? this.repeat(draft) : this.client.create<Event>(draft, message, this.call);
  }

  private filterOf(known: ObjectEvents, type: Event['type']): TokenBucket {
    const isApart = type === 'Warning' && this.client.context.release.has('spamFilterPerType');
    return isApart ? (known.warningFilter ??= newSpamFilter()) : known.spamFilter;
  }

  /** Creates the Event again if it has expired. */
  private *repeat(draft: Draft<Event>): Task {
    const { metadata, count, message, series, lastTimestamp } = draft;
    const repeated = (event: Event): Event => ({ ...event, count, message, series, lastTimestamp });
    const patch = this.client.patch(
      'Event',
      toKey(metadata.namespace, metadata.name ?? ''),
      repeated,
      message,
      this.call,
    );
    if (!(yield* ignoring(['NotFound'], patch))) yield* this.client.create<Event>(draft, message, this.call);
  }

  private combined(message: string): string {
    const keepsMessage = this.client.context.release.has('combinedEventsKeepMessage');
    return keepsMessage ? `(combined from similar events): ${message}` : '(events with common reason combined)';
  }

  /** Finds or adds the Event to count this in: its own, or the combined one once enough messages differ. */
  private correlate(known: ObjectEvents, occurrence: Occurrence): EventLog {
    const all = known.sent;
    const { type, reason, time } = occurrence;
    if (all.length + 1 >= AGGREGATE_MAX_EVENTS) {
      const similar = all.filter((log) => log.reason === reason && log.type === type);
      const others = similar.filter((log) => !log.isCombined && !this.saysSame(log, occurrence));
      const isIdle = similar.every((log) => time - log.lastTime > AGGREGATE_INTERVAL);
      const isCrowded = others.length + 1 >= AGGREGATE_MAX_EVENTS;
      if (isCrowded && !isIdle && !this.reporter.series) return this.find(known, occurrence, true);
      if (isCrowded) known.sent = all.filter((log) => !others.includes(log));
    }
    return this.find(known, occurrence, false);
  }

  private find(known: ObjectEvents, occurrence: Occurrence, isCombined: boolean): EventLog {
    const { about, type, reason, time } = occurrence;
    for (let i = 0; i < known.sent.length; i++) {
      const log = known.sent[i];
      if (log?.reason !== reason || log.type !== type || log.isCombined !== isCombined) continue;
      if (!isCombined && (log.about.fieldPath !== about.fieldPath || !this.saysSame(log, occurrence))) continue;
      log.lastTime = time;
      return log;
    }
    const log = new EventLog(this.reporter, occurrence, isCombined, this.sequence++);
    // A push would leave room for 16 more, in every pod's list.
    known.sent = known.sent.toSpliced(known.sent.length, 0, log);
    return log;
  }

  /** A series goes by the object's version, and not by the message. */
  private saysSame(a: Occurrence, b: Occurrence): boolean {
    return this.reporter.series ? a.about.resourceVersion === b.about.resourceVersion : a.message === b.message;
  }

  private eventsOf(about: ObjectReference): ObjectEvents {
    const uid = idOf(about);
    let known = this.byObject.get(uid);
    if (known) return known;
    known = this.older.get(uid) ?? { spamFilter: newSpamFilter(), warningFilter: undefined, sent: [] };
    if (this.byObject.size >= MAX_REMEMBERED_OBJECTS) [this.older, this.byObject] = [this.byObject, new Map()];
    this.byObject.set(uid, known);
    return known;
  }
}

const newSpamFilter = (): TokenBucket => new TokenBucket(5 * MINUTE, 25);

const idOf = ({ kind, name, uid }: ObjectReference): string => uid ?? `${kind}/${name}`;
