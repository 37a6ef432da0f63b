import { attempt, ignoring } from '../api/errors.ts';
import { referenceTo, toKey } from '../api/meta.ts';
import { timestamp } from '../api/time.ts';
import type { ApiObject, Draft, Event, ObjectReference } from '../api/types/index.ts';
import { MINUTE, type Task } from '../kernel/task.ts';
import type { Client } from './client.ts';
import { TokenBucket } from './rate-limit.ts';

const MAX_QUEUED_EVENTS = 1000;
const MAX_REMEMBERED_OBJECTS = 4096;
const AGGREGATE_MAX_EVENTS = 10;
const AGGREGATE_INTERVAL = 10 * MINUTE;

interface Options {
  /** The node, for a kubelet. */
  host?: string;
  /** The events.k8s.io API, which the scheduler uses: no spam filter, and a repeat starts a series. */
  series?: boolean;
}

interface Occurrence {
  about: ObjectReference;
  type: Event['type'];
  reason: string;
  message: string;
  time: number;
  cause: number;
}

/** What the correlator remembers of one object. */
interface Memory {
  spam: TokenBucket;
  /** By type and reason. */
  groups: Map<string, { messages: Set<string>; lastSeen: number }>;
  /** By everything that makes two events the same. */
  sent: Map<string, { name: string; count: number; first: number }>;
}

/** client-go's event broadcaster: it counts repeats, combines similar events, drops spam, and writes one at a time. */
export class EventRecorder {
  private readonly queue: Occurrence[] = [];
  private readonly memories = new Map<string, Memory>();
  private sequence = 0;

  constructor(
    private readonly client: Client,
    private readonly component = client.actor,
    private readonly options: Options = {},
  ) {}

  normal(about: ApiObject | ObjectReference, reason: string, message: string): void {
    this.enqueue(about, 'Normal', reason, message);
  }

  warning(about: ApiObject | ObjectReference, reason: string, message: string): void {
    this.enqueue(about, 'Warning', reason, message);
  }

  private enqueue(subject: ApiObject | ObjectReference, type: Event['type'], reason: string, message: string): void {
    const { scope } = this.client.connection;
    if (this.queue.length >= MAX_QUEUED_EVENTS) return;
    const about = 'metadata' in subject ? referenceTo(subject) : subject;
    if (this.queue.push({ about, type, reason, message, time: scope.now, cause: scope.clock.cause }) === 1)
      scope.spawn(this.drain());
  }

  private *drain(): Task {
    for (let next = this.queue[0]; next; next = this.queue[0]) {
      this.client.connection.scope.clock.cause = next.cause;
      yield* attempt(this.send(next));
      this.queue.shift();
    }
  }

  private *send(occurrence: Occurrence): Task {
    const { about, type, reason, time } = occurrence;
    const memory = this.memoryOf(about);
    const combined = this.options.series ? undefined : this.combine(memory, occurrence);
    const message = combined ?? occurrence.message;
    const identity = combined
      ? `${type} ${reason}`
      : `${type} ${reason} ${about.fieldPath} ${this.options.series ? about.resourceVersion : message}`;
    const sent = memory.sent.get(identity) ?? { name: this.nameFor(occurrence), count: 0, first: time };
    memory.sent.set(identity, sent);
    const count = ++sent.count;
    if (
      this.options.series
        ? count > 2
        : this.client.connection.release.has('eventSpamFilter') && !memory.spam.tryTake(time)
    )
      return;

    const namespace = about.namespace ?? 'default';
    const repeat = this.options.series
      ? { series: count > 1 ? { count, lastObservedTime: microTime(time) } : undefined }
      : { count, message, lastTimestamp: timestamp(time) };
    const patch = (event: Event): Event => ({ ...event, ...repeat });
    if (
      count > 1 &&
      (yield* ignoring(['NotFound'], this.client.patch('Event', toKey(namespace, sent.name), patch, message)))
    )
      return;
    yield* this.client.create<Event>(
      { ...this.draft(occurrence, namespace, sent.name, sent.first), ...repeat },
      message,
    );
  }

  private draft(
    { about, type, reason, message }: Occurrence,
    namespace: string,
    name: string,
    first: number,
  ): Draft<Event> {
    const { host, series } = this.options;
    return {
      kind: 'Event',
      apiVersion: 'v1',
      metadata: { name, namespace },
      involvedObject: about,
      reason,
      message,
      source: series ? {} : { component: this.component, host },
      firstTimestamp: series ? null : timestamp(first),
      lastTimestamp: null,
      type,
      eventTime: series ? microTime(first) : null,
      reportingComponent: this.component,
      reportingInstance: series ? this.component : (host ?? ''),
    };
  }

  /** The combined message, once enough different ones have come for the same reason. */
  private combine({ groups }: Memory, { type, reason, message, time }: Occurrence): string | undefined {
    const key = `${type} ${reason}`;
    const known = groups.get(key);
    const messages = known && time - known.lastSeen <= AGGREGATE_INTERVAL ? known.messages : new Set<string>();
    groups.set(key, { messages: messages.add(message), lastSeen: time });
    if (messages.size < AGGREGATE_MAX_EVENTS) return undefined;
    const [oldest = ''] = messages;
    messages.delete(oldest);
    const keepsMessage = this.client.connection.release.has('combinedEventsKeepMessage');
    return keepsMessage ? `(combined from similar events): ${message}` : '(events with common reason combined)';
  }

  private memoryOf({ kind, name, uid = `${kind}/${name}` }: ObjectReference): Memory {
    const memory = this.memories.get(uid) ?? {
      spam: new TokenBucket(5 * MINUTE, 25),
      groups: new Map(),
      sent: new Map(),
    };
    // Setting it anew keeps the least recently used first.
    this.memories.delete(uid);
    this.memories.set(uid, memory);
    if (this.memories.size > MAX_REMEMBERED_OBJECTS) this.memories.delete(this.memories.keys().next().value ?? '');
    return memory;
  }

  /** Upstream appends the time in nanoseconds, in hex. The digits below a millisecond keep names apart and in order. */
  private nameFor({ about, time }: Occurrence): string {
    const nanoseconds = this.component.length * 10_000 + (this.sequence++ % 10_000);
    return `${about.name}.${(BigInt(time) * 1_000_000n + BigInt(nanoseconds)).toString(16)}`;
  }
}

const microTime = (time: number): string => new Date(time).toISOString().replace('Z', '000Z');
