import type { Scope } from '../kernel/scope.ts';
import { MINUTE } from '../kernel/task.ts';
import type { Key } from '../model/meta.ts';

const EXPECTATIONS_TIMEOUT = 5 * MINUTE;

/** The creates and deletes that a controller has asked for and its cache has not shown yet. Until then it must not count. */
export class Expectations {
  private readonly pending = new Map<Key, { creates: number; deletes: Set<Key>; since: number }>();

  constructor(private readonly scope: Scope) {}

  expect(owner: Key, creates: number, deletes: readonly Key[] = []): void {
    this.pending.set(owner, { creates, deletes: new Set(deletes), since: this.scope.now });
  }

  /** Also for a create that failed or was skipped. */
  created(owner: Key, count = 1): void {
    const pending = this.pending.get(owner);
    if (pending) pending.creates -= count;
  }

  /** Also for a delete that failed. */
  deleted(owner: Key, pod: Key): void {
    this.pending.get(owner)?.deletes.delete(pod);
  }

  satisfied(owner: Key): boolean {
    const pending = this.pending.get(owner);
    if (!pending || this.scope.now - pending.since > EXPECTATIONS_TIMEOUT) return true;
    return pending.creates <= 0 && pending.deletes.size === 0;
  }

  forget(owner: Key): void {
    this.pending.delete(owner);
  }
}
