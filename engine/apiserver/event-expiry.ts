import type { Scope } from '../kernel/scope.ts';
import { MINUTE } from '../kernel/task.ts';
import type { Key } from '../model/meta.ts';
import type { Store } from './store.ts';
import type { ApiObject } from '../model/types/index.ts';

const LEASE_REUSE = MINUTE;
const BATCH = 50;
const AUTHOR = { actor: 'kube-apiserver', reason: 'An event is kept for an hour.' };

interface Written {
  key: Key;
  event: ApiObject;
}

/** Removes events some time after their last write. As in etcd, a minute's writes share one lease and expire together. */
export class EventExpiry {
  private lease: { writes: Written[]; reusedUntil: number } = { writes: [], reusedUntil: -Infinity };

  constructor(
    private readonly scope: Scope,
    private readonly store: Store,
    private readonly ttl: number,
  ) {}

  renew(key: Key, event: ApiObject): void {
    if (this.scope.now >= this.lease.reusedUntil) {
      const writes: Written[] = [];
      this.lease = { writes, reusedUntil: this.scope.now + LEASE_REUSE };
      this.scope.after(this.ttl + LEASE_REUSE, () => this.expire(writes));
    }
    this.lease.writes.push({ key, event });
  }

  /** A batch at a time, within one millisecond, so that a run can be paused among thousands. */
  private expire(writes: Written[]): void {
    const stored = this.store.of('Event');
    for (const { key, event } of writes.splice(0, BATCH))
      if (stored.get(key) === event) this.store.commit('DELETED', event, AUTHOR, key);
    if (writes.length > 0) this.scope.after(0, () => this.expire(writes));
  }
}
