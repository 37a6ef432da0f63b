import type { Scope } from '../kernel/scope.ts';
import { MINUTE } from '../kernel/task.ts';
import type { Key } from './meta.ts';
import type { Store } from './store.ts';
import type { ApiObject } from './types/index.ts';

const EVENT_TTL = 60 * MINUTE;
const LEASE_REUSE = MINUTE;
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

  private expire({ keys, events }: Lease): void {
    const stored = this.store.of('Event');
    events.splice(0).forEach((event, i) => {
      const key = keys[i] ?? '';
      if (stored.get(key) === event) this.store.commit('DELETED', event, AUTHOR, key);
    });
  }
}
