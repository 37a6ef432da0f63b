import { backOff } from '../../client/rate-limit.ts';
import { SyncError, WorkQueue } from '../../client/work-queue.ts';
import type { Waiting } from '../../journal/entries.ts';
import { all, MINUTE, SECOND, type Task } from '../../kernel/task.ts';
import { ApiError, ignoring } from '../../model/errors.ts';
import { groupKindOf } from '../../model/group-kind.ts';
import { isDeleting, type Key, keyOf, setCondition, targetOf, unlessEmpty } from '../../model/meta.ts';
import { isFinished } from '../../model/pods.ts';
import { timeOf, timestamp } from '../../model/time.ts';
import type { ApiObject, Namespace, Pod } from '../../model/types/index.ts';
import type { ControllerContext } from '../context.ts';
import { conditionsFor } from './conditions.ts';

const DELETION_GRACE = 5 * SECOND;
const FINALIZER_ESTIMATE_SECONDS = 15;
const MOST_NAMED = 10;
const RECHECK = 'Look again at what remains.';

/** Empties a namespace that is being deleted, and then removes its finalizer. */
export function startNamespaceController(context: ControllerContext): void {
  const { scope, api, release, config, client } = context;
  const namespaces = context.informers.of('Namespace');
  const contentOf = (name: string, kind: string): ApiObject[] => api.read(kind).inNamespace(name);

  const hasGone = (object: ApiObject): boolean => !api.read(groupKindOf(object)).get(keyOf(object));
  /** Upstream looks again every `period`. Here that sync is skipped unless something in the namespace has changed. */
  const idle = new Map<string, { since: number; period: number }>();

  function* sync(name: Key): Task<Waiting | void> {
    const namespace = namespaces.get(name);
    idle.delete(name);
    if (!namespace || !isDeleting(namespace) || !namespace.spec.finalizers?.includes('kubernetes')) return;
    yield context.latencies.discovery;
    const estimate = gracefulTermination(namespace, api.read('Pod').inNamespace(name));
    const kinds = api.discovery.all().flatMap(({ groupKind, namespaced }) => (namespaced ? groupKind : []));
    const pods = release.has('orderedNamespaceDeletion') ? yield* deleteContent(name, ['Pod']) : [];
    const remaining = pods.length > 0 ? pods : yield* deleteContent(name, kinds);
    // While it waits for the pods that go first, upstream reports that nothing remains.
    if (release.has('namespaceConditions')) yield* report(name, pods.length > 0 ? [] : remaining);
    if (remaining.length === 0) return yield* finalize(name);

    const because = `Its content has been deleted, and it stays until all of that is gone: ${remaining.length} left.`;
    const waiting = { because, on: remaining.slice(0, MOST_NAMED).map(targetOf) };
    const problem = `unexpected items still remain in namespace: ${name}`;
    if (estimate === 0 && !remaining.some(({ metadata }) => metadata.finalizers?.length))
      throw new SyncError(new ApiError('InternalError', problem), waiting);
    const period = (Math.floor((estimate || FINALIZER_ESTIMATE_SECONDS) / 2) + 1) * SECOND;
    if (estimate > 0 || remaining.some(hasGone)) queue.addAfter(name, period, RECHECK);
    else idle.set(name, { since: scope.now, period });
    return waiting;
  }

  /** Gives what is still there afterwards. */
  function* deleteContent(name: string, kinds: string[]): Task<ApiObject[]> {
    const reason = `Its namespace ${name} is being deleted.`;
    for (const kind of kinds) {
      const keys = contentOf(name, kind).flatMap((object) => (isDeleting(object) ? [] : keyOf(object)));
      const calls = keys.map((key) => client.delete(kind, key, reason, { propagation: 'Background' }));
      yield* all(calls.map((call) => ignoring(['NotFound'], call)));
    }
    return kinds.flatMap((kind) => contentOf(name, kind));
  }

  function* report(name: string, remaining: ApiObject[]): Task {
    const lastTransitionTime = timestamp(scope.now);
    const found = conditionsFor(remaining, api.discovery).map((condition) => ({ ...condition, lastTransitionTime }));
    const update = (current: Namespace): Namespace => ({
      ...current,
      status: { ...current.status, conditions: found.reduce(setCondition, current.status.conditions ?? []) },
    });
    yield* client.patchStatus('Namespace', name, update, `Objects that remain in it: ${remaining.length}.`);
  }

  function* finalize(name: string): Task {
    const withoutOwnFinalizer = (current: Namespace): Namespace => ({
      ...current,
      spec: { finalizers: unlessEmpty(current.spec.finalizers?.filter((finalizer) => finalizer !== 'kubernetes')) },
    });
    yield* client.patchStatus('Namespace', name, withoutOwnFinalizer, 'Nothing remains in it.');
  }

  /** The longest grace period of its pods in seconds, or 0 once that has passed. */
  function gracefulTermination(namespace: Namespace, pods: Pod[]): number {
    const running = pods.filter((pod) => !isFinished(pod));
    const longest = running.reduce((most, { spec }) => Math.max(most, spec.terminationGracePeriodSeconds ?? 0), 0);
    return scope.now - timeOf(namespace.metadata.deletionTimestamp) > longest * SECOND ? 0 : longest;
  }

  const queue: WorkQueue = new WorkQueue(context, {
    kind: 'Namespace',
    workers: config['concurrent-namespace-syncs'],
    sync: (name) => ignoring(['NotFound'], sync(name)),
    retryDelay: (failures) => backOff(5, failures, MINUTE),
  });
  api.watchEveryKind(({ last }) => {
    const { namespace = '' } = last.metadata;
    const pause = idle.get(namespace);
    if (!pause) return;
    idle.delete(namespace);
    queue.addAfter(namespace, pause.period - ((scope.now - pause.since) % pause.period), RECHECK);
  });
  namespaces.on(({ key, object }) => {
    if (object && isDeleting(object))
      queue.addAfter(key, DELETION_GRACE, 'Give every API server time to refuse new content.');
  });
}
