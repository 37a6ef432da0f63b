import type { Listers } from '../../model/collection.ts';
import { ignoring } from '../../model/errors.ts';
import { groupKindOf } from '../../model/group-kind.ts';
import {
  hasFinalizer,
  isDeleting,
  type Key,
  keyOf,
  type Target,
  unlessEmpty,
  withMeta,
  withoutFinalizer,
} from '../../model/meta.ts';
import type { ApiObject, OwnerReference } from '../../model/types/index.ts';
import { WorkQueue } from '../../client/work-queue.ts';
import type { Waiting } from '../../journal/entries.ts';
import { all, type Task } from '../../kernel/task.ts';
import type { ControllerContext } from '../context.ts';
import { FOREGROUND, type Graph, isDeletingDependents, ORPHAN } from './graph.ts';

const MOST_NAMED = 10;

/** Deletes objects whose owners are gone, and carries out foreground and orphaning deletions. */
export class Collector {
  private readonly queues = new Map<string, WorkQueue>();

  constructor(
    private readonly context: ControllerContext,
    private readonly graph: Graph,
  ) {}

  add(object: ApiObject): void {
    const kind = groupKindOf(object);
    const queue =
      this.queues.get(kind) ??
      new WorkQueue(this.context, {
        kind,
        workers: this.context.flags.controllerManager['concurrent-gc-syncs'],
        sync: (key) => ignoring(['NotFound'], this.sync(kind, key)),
      });
    this.queues.set(kind, queue);
    queue.add(keyOf(object));
  }

  private *sync(kind: string, key: Key): Task<Waiting | void> {
    const item = yield* this.context.client.get(kind, key);
    if (isDeletingDependents(item)) return yield* this.awaitDependents(item);
    if (!isDeleting(item)) return yield* this.attemptToDelete(item);
    if (hasFinalizer(item, ORPHAN)) yield* this.orphanDependents(item);
  }

  private *attemptToDelete(item: ApiObject): Task<Waiting | void> {
    const references = item.metadata.ownerReferences ?? [];
    const unknown = references.find((reference) => !this.graph.canResolve(item, reference));
    if (unknown)
      return {
        because: `Its owner, ${unknown.kind} ${unknown.name}, cannot be looked up from here, so it is never collected.`,
      };
    // The graph may be behind, so the server is asked before anything is deleted.
    const live: Listers = { of: (kind) => this.context.api.read(kind) };
    const dangling = references.filter((reference) => !this.graph.ownerOf(item, reference, live));
    const waiting = references.filter((reference) => {
      const owner = this.graph.ownerOf(item, reference, live);
      return owner && isDeletingDependents(owner);
    });
    const leaving = [...dangling, ...waiting];
    if (leaving.length === 0) return;

    const reason = `Its owner ${leaving.map(({ kind, name }) => `${kind} ${name}`).join(' and ')} is ${waiting.length > 0 ? 'being deleted in the foreground' : 'gone'}.`;
    if (leaving.length < references.length)
      return yield* this.editOwners(
        item,
        (owner) => (leaving.some(({ uid }) => uid === owner.uid) ? [] : owner),
        reason,
      );
    const dependents = waiting.length > 0 ? this.graph.dependentsOf(item) : [];
    if (dependents.some(isDeletingDependents))
      yield* this.editOwners(
        item,
        (owner) => ({ ...owner, blockOwnerDeletion: false }),
        'Its owners and dependents may form a cycle, in which each would wait for the other.',
      );
    const preferred = hasFinalizer(item, ORPHAN)
      ? 'Orphan'
      : hasFinalizer(item, FOREGROUND)
        ? 'Foreground'
        : 'Background';
    yield* this.context.client.delete(groupKindOf(item), keyOf(item), reason, {
      uid: item.metadata.uid,
      propagation: dependents.length > 0 ? 'Foreground' : preferred,
    });
  }

  private *awaitDependents(owner: ApiObject): Task<Waiting | void> {
    const blockers = this.graph.blockersOf(owner);
    if (!blockers)
      return yield* this.removeFinalizer(owner, FOREGROUND, 'No dependent blocks its deletion any longer.');
    const on: Target[] = [];
    for (const target of blockers.values()) if (on.push(target) === MOST_NAMED) break;
    return {
      because: `It is deleted in the foreground, so it stays until its dependents are gone: ${blockers.size} left.`,
      on,
    };
  }

  private *orphanDependents(owner: ApiObject): Task {
    const { name, uid } = owner.metadata;
    const reason = `Its owner ${owner.kind} ${name} is deleted without its dependents.`;
    yield* all(
      this.graph.dependentsOf(owner).map((dependent) =>
        ignoring(
          ['NotFound'],
          this.editOwners(dependent, (other) => (other.uid === uid ? [] : other), reason),
        ),
      ),
    );
    yield* this.removeFinalizer(owner, ORPHAN, 'Its dependents no longer name it as their owner.');
  }

  private *editOwners(item: ApiObject, edit: (owner: OwnerReference) => OwnerReference | [], reason: string): Task {
    yield* this.context.client.patch(
      groupKindOf(item),
      keyOf(item),
      (current) => withMeta(current, { ownerReferences: unlessEmpty(current.metadata.ownerReferences?.flatMap(edit)) }),
      reason,
    );
  }

  private *removeFinalizer(item: ApiObject, name: string, reason: string): Task {
    yield* this.context.client.patch(
      groupKindOf(item),
      keyOf(item),
      (current) => withoutFinalizer(current, name),
      reason,
    );
  }
}
