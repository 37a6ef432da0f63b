import type { Scope } from '../kernel/scope.ts';
import { MINUTE } from '../kernel/task.ts';
import type { Key } from './meta.ts';
import type { Store } from './store.ts';
import type { ApiObject } from './types/index.ts';

const EVENT_TTL = 60 * MINUTE;
const LEASE_REUSE = MINUTE;
const BATCH = 50;
const AUTHOR = { actor: 'kube-apiserver', reason: 'An event is kept for an hour.' };

interface Lease {
  keys: Key[];
  events: ApiObject[];
  reusedUntil: number;
}

/** Removes events an hour after their last write. As in etcd, a minute's writes share one lease and expire together. */
export class EventExpiry {
  private lease: Lease = { keys: [], events: [], reusedUntil: -Infinity };

  constructor(
    private readonly scope: Scope,
    private readonly store: Store,
  ) {}

  renew(key: Key, event: ApiObject): void {
    if (this.scope.now >= this.lease.reusedUntil) {
      const lease = (this.lease = { keys: [], events: [], reusedUntil: this.scope.now + LEASE_REUSE });
      this.scope.after(EVENT_TTL + LEASE_REUSE, () => this.expire(lease));
    }
    this.lease.keys.push(key);
    this.lease.events.push(event);
  }

  /** A batch at a time, within one millisecond, so that a run can be paused among thousands. */
  private expire(lease: Lease, from = 0): void {
    const stored = this.store.of('Event');
    const { keys, events } = lease;
    keys.slice(from, from + BATCH).forEach((key, i) => {
      const event = events[from + i];
      if (event && stored.get(key) === event) this.store.commit('DELETED', event, AUTHOR, key);
    });
    if (from + BATCH < keys.length) this.scope.after(0, () => this.expire(lease, from + BATCH));
    else lease.keys.length = lease.events.length = 0;
  }
}
