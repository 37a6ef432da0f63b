import type { EventSketch } from '../model/request.ts';
import { timestamp } from '../model/time.ts';
import type { Draft, Event, ObjectReference } from '../model/types/index.ts';

/** Who reports events. */
export interface Reporter {
  component: string;
  /** The node, for a kubelet. */
  host?: string;
  /** The events.k8s.io API, which the scheduler uses: no spam filter, and a repeat starts a series. */
  series?: boolean;
}

export interface Occurrence {
  about: ObjectReference;
  type: Event['type'];
  reason: string;
  message: string;
  time: number;
}

/** An Event that repeats are counted in. It keeps the first occurrence, from which the API server can build it. */
export class EventLog implements Occurrence, EventSketch {
  readonly about: ObjectReference;
  readonly type: Event['type'];
  readonly reason: string;
  readonly message: string;
  readonly time: number;
  count = 0;
  lastTime: number;

  constructor(
    private readonly reporter: Reporter,
    first: Occurrence,
    /** Similar events are counted in it, whatever their messages. */
    readonly isCombined: boolean,
    private readonly sequence: number,
  ) {
    this.about = first.about;
    this.type = first.type;
    this.reason = first.reason;
    this.message = first.message;
    this.time = this.lastTime = first.time;
  }

  get namespace(): string {
    return this.about.namespace ?? 'default';
  }

  /** Upstream appends the time in nanoseconds, in hex. The digits below a millisecond keep names apart and in order. */
  get name(): string {
    const nanoseconds = this.reporter.component.length * 10_000 + (this.sequence % 10_000);
    return `${this.about.name}.${(BigInt(this.time) * 1_000_000n + BigInt(nanoseconds)).toString(16)}`;
  }

  /** By default, as it was first written. */
  draft({ about, message, time }: Occurrence = this, count = 1): Draft<Event> {
    const { component, host, series } = this.reporter;
    return {
      kind: 'Event',
      apiVersion: 'v1',
      metadata: { name: this.name, namespace: this.namespace },
      involvedObject: about,
      reason: this.reason,
      message,
      source: series ? {} : { component, host },
      firstTimestamp: series ? null : timestamp(this.time),
      lastTimestamp: series ? null : timestamp(time),
      count: series ? undefined : count,
      type: this.type,
      eventTime: series ? microTime(this.time) : null,
      series: series && count > 1 ? { count, lastObservedTime: microTime(time) } : undefined,
      reportingComponent: component,
      reportingInstance: series ? component : (host ?? ''),
    };
  }
}

const microTime = (time: number): string =>
  `${timestamp(time).slice(0, -1)}.${String(time % 1000).padStart(3, '0')}000Z`;
