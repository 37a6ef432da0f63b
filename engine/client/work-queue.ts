import type { Waiting } from '../journal/entries.ts';
import type { Timer } from '../kernel/clock.ts';
import { SECOND, type Task } from '../kernel/task.ts';
import { ApiError } from '../model/errors.ts';
import type { Key, Target } from '../model/meta.ts';
import { isEqual } from '../util/json.ts';
import { getOrCreate } from '../util/memoize.ts';
import type { Client } from './client.ts';
import type { Context } from './connection.ts';
import { backOff, TokenBucket } from './rate-limit.ts';

/** Brings one object closer to its spec. What it gives, or throws, is the journal's answer to "why is nothing happening?". */
export type Sync = (key: Key) => Task<Waiting | void>;

export interface QueueOptions {
  /** For the journal, if it is not the client's. */
  actor?: string;
  /** The kind whose keys are queued. */
  kind: string;
  sync: Sync;
  workers?: number;
  /** After this many failures in a row, a key waits for its next event. */
  maxRetries?: number;
  /** The delay after each earlier failure count, in place of client-go's default. */
  retryDelay?: (failures: number) => number;
}

/** All that a queue knows of one key. It is dropped once there is nothing to know. */
interface Item {
  readonly target: Target;
  /** Set while it needs a sync: the journal entry that first asked for that, or else that edited its spec. */
  dirtyBy: number | undefined;
  /** If it turns dirty meanwhile, it gets in line when that sync ends. */
  isProcessing: boolean;
  /** The next in line for a worker. */
  next: Item | undefined;
  /** At most one: the earliest asked for. */
  timer: Timer | undefined;
  /** The furthest time asked for, kept or dropped, with the journal entry that first asked for it. */
  request: { due: number; cause: number } | undefined;
  failures: number;
}

/** client-go's rate-limited work queue, with its workers. A sync that throws an `ApiError` is retried with back-off. */
export class WorkQueue {
  private readonly items = new Map<Key, Item>();
  /** The ends of the line of dirty items that only wait for a worker. */
  private oldest: Item | undefined;
  private newest: Item | undefined;
  private readonly retries = new TokenBucket(SECOND / 10, 100);
  private working = 0;
  private readonly actor: string;

  constructor(
    private readonly context: Context & { client: Client },
    private readonly options: QueueOptions,
  ) {
    this.actor = options.actor ?? context.client.actor;
  }

  add(key: Key): void {
    const { cause } = this.context.scope.clock;
    const item = this.itemOf(key);
    const wasDirty = item.dirtyBy !== undefined;
    if (!wasDirty || this.editsSpec(cause, key)) item.dirtyBy = cause;
    if (wasDirty || item.isProcessing) return;
    this.line(item);
    if (this.working >= (this.options.workers ?? 5)) return;
    this.working++;
    this.context.scope.spawn(this.work());
  }

  /** `reason` says what the sync at that time is for. */
  addAfter(key: Key, delay: number, reason: string): void {
    if (delay <= 0) return this.add(key);
    const { scope, journal } = this.context;
    const { clock } = scope;
    const { actor } = this;
    const due = scope.now + Math.ceil(delay);
    const item = this.itemOf(key);
    const { target, timer, failures } = item;
    if (timer?.due === due) return;
    const dropped = timer !== undefined && timer.due < due;
    const outer = clock.cause;
    const first = this.firstToAsk(item, due);
    if (!dropped) clock.cause = first;
    const entry = { type: 'wakeup' as const, actor, reason, target, due, dropped, failures, id: 0, time: 0, cause: 0 };
    clock.cause = journal.append(entry).id;
    if (!dropped) this.setTimer(item, due);
    clock.cause = outer;
  }

  /** For a deadline that every sync asks for again, so the journal is not told when an earlier timer is kept. */
  addAtDeadline(key: Key, due: number, reason: string): void {
    if (due < (this.dueAt(key) ?? Infinity)) this.addAfter(key, due - this.context.scope.now, reason);
    else if (due < Infinity) this.firstToAsk(this.itemOf(key), due);
  }

  /** When the key's timer fires, if it has one. */
  dueAt(key: Key): number | undefined {
    return this.items.get(key)?.timer?.due;
  }

  private itemOf(key: Key): Item {
    return getOrCreate(this.items, key, () => ({
      target: { kind: this.options.kind, key },
      dirtyBy: undefined,
      isProcessing: false,
      next: undefined,
      timer: undefined,
      request: undefined,
      failures: 0,
    }));
  }

  private setTimer(item: Item, due: number): void {
    item.timer?.cancel();
    item.timer = this.context.scope.at(due, () => {
      item.timer = undefined;
      this.add(item.target.key);
    });
  }

  /** Every sync asks again for a deadline that is still to come. Its cause stays the one that set the deadline. */
  private firstToAsk(item: Item, due: number): number {
    const { now, cause } = this.context.scope.clock;
    const known = item.request;
    if (known && known.due > now && Math.abs(known.due - due) < SECOND) return known.cause;
    if (!known || due > known.due) item.request = { due, cause };
    return cause;
  }

  private editsSpec(id: number, key: Key): boolean {
    const entry = this.context.journal.entry(id);
    if (entry?.type !== 'MODIFIED' || entry.kind !== this.options.kind || entry.key !== key) return false;
    return !isEqual(entry.object.spec, entry.previous?.spec);
  }

  private line(item: Item): void {
    if (this.newest) this.newest.next = item;
    else this.oldest = item;
    this.newest = item;
  }

  private take(): Item | undefined {
    const item = this.oldest;
    if (!item) return undefined;
    this.oldest = item.next;
    item.next = undefined;
    if (!this.oldest) this.newest = undefined;
    return item;
  }

  private *work(): Task {
    const { scope, journal } = this.context;
    for (let item = this.take(); item; item = this.take()) {
      const { target } = item;
      scope.clock.cause = item.dirtyBy ?? 0;
      item.dirtyBy = undefined;
      item.isProcessing = true;
      let waiting;
      // As `attempt` would, but each wait of a sync passes through one task fewer.
      try {
        waiting = yield* this.options.sync(target.key);
        item.failures = 0;
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        waiting = this.retry(item, error);
      }
      journal.decide(this.actor, target, waiting ?? undefined);
      item.isProcessing = false;
      if (!item.timer) item.request = undefined;
      if (item.dirtyBy !== undefined) this.line(item);
      else if (!item.timer && item.failures === 0) this.items.delete(target.key);
    }
    this.working--;
  }

  private retry(item: Item, error: ApiError): Waiting {
    const { maxRetries = Infinity, retryDelay } = this.options;
    const { failures } = item;
    if (failures >= maxRetries) {
      item.failures = 0;
    } else {
      item.failures++;
      const delay =
        retryDelay?.(failures) ??
        Math.max(backOff(5, failures, 1000 * SECOND), this.retries.reserve(this.context.scope.now));
      this.addAfter(item.target.key, delay, `Retry after: ${error.message}`);
    }
    const waiting =
      error instanceof SyncError ? error.waiting : { because: `Its sync stops at a refused call: ${error.message}` };
    return { until: item.timer?.due, isRefused: isAgainstRule(error), ...waiting };
  }
}

export const isAgainstRule = ({ reason }: ApiError): boolean => reason === 'Forbidden' || reason === 'Invalid';

/** A refusal together with what it means for the object being synced. */
export class SyncError extends ApiError {
  constructor(
    refusal: ApiError,
    readonly waiting: Waiting,
  ) {
    super(refusal.reason, refusal.message, refusal.details);
  }
}
