import type { Scope } from '../kernel/scope.ts';
import { MINUTE } from '../kernel/task.ts';
import { keyOf } from './meta.ts';
import type { Store } from './store.ts';
import type { ApiObject } from './types/index.ts';

const EVENT_TTL = 60 * MINUTE;
const LEASE_REUSE = MINUTE;
const AUTHOR = { actor: 'kube-apiserver', reason: 'An event is kept for an hour.' };

/** Removes events an hour after their last write. As in etcd, a minute's writes share one lease and expire together. */
export class EventExpiry {
  private lease: { events: ApiObject[]; reusedUntil: number } = { events: [], reusedUntil: -Infinity };

  constructor(
    private readonly scope: Scope,
    private readonly store: Store,
  ) {}

  renew(event: ApiObject): void {
    if (this.scope.now >= this.lease.reusedUntil) {
      const events: ApiObject[] = [];
      this.lease = { events, reusedUntil: this.scope.now + LEASE_REUSE };
      this.scope.after(EVENT_TTL + LEASE_REUSE, () => this.expire(events));
    }
    this.lease.events.push(event);
  }

  private expire(events: ApiObject[]): void {
    const stored = this.store.of('Event');
    for (const event of events.splice(0))
      if (stored.get(keyOf(event)) === event) this.store.commit('DELETED', event, AUTHOR);
  }
}
