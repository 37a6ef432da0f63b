import { WorkQueue } from '../../client/work-queue.ts';
import type { Waiting } from '../../journal/entries.ts';
import { SECOND, type Task } from '../../kernel/task.ts';
import type { Index } from '../../model/collection.ts';
import { groupKindOf } from '../../model/group-kind.ts';
import { type Key, keyOf } from '../../model/meta.ts';
import type { HorizontalPodAutoscaler } from '../../model/types/index.ts';
import { isEqual } from '../../util/json.ts';
import type { ControllerContext } from '../context.ts';
import { History } from './history.ts';
import { Reconciliation, targetKeyOf } from './reconcile.ts';

interface State {
  history: History;
  /** Its syncs are whole periods apart, counting from when it was first seen. */
  lastSync: number;
  lastChange: number;
  /** The journal entry that last changed its spec or its target's load. `why` names that entry, rather than the timer. */
  cause: number;
}

const byTarget: Index<HorizontalPodAutoscaler> = (autoscaler) =>
  `${groupKindOf(autoscaler.spec.scaleTargetRef)}/${targetKeyOf(autoscaler)}`;

/** Scales workloads by their CPU use. An autoscaler syncs each period, until its last change is too old to matter. */
export function startPodAutoscaler(context: ControllerContext): void {
  const { scope, config, informers } = context;
  const period = config['horizontal-pod-autoscaler-sync-period'];
  const autoscalers = informers.of('HorizontalPodAutoscaler');
  const workers = config['concurrent-horizontal-pod-autoscaler-syncs'];
  const queue = new WorkQueue(context, { kind: 'HorizontalPodAutoscaler', sync, workers, retryDelay: () => period });
  const states = new Map<Key, State>();
  const watched = new Set<string>();

  autoscalers.on(({ key, old, object }) => {
    if (!object) return void states.delete(key);
    if (old && isEqual(old.spec, object.spec)) return;
    wake(object, true);
    // A custom kind may get its definition only later.
    const kind = groupKindOf(object.spec.scaleTargetRef);
    if (kind.includes('.')) watch(kind);
  });
  context.api.watchLoads((loaded) => {
    for (const autoscaler of autoscalers.all()) wake(autoscaler, byTarget(autoscaler) === loaded);
  });
  for (const { groupKind, scale } of context.api.discovery.all()) if (scale) watch(groupKind);

  /** A workload's status changes whenever one of its pods comes, goes or changes readiness. */
  function watch(kind: string): void {
    if (watched.has(kind)) return;
    watched.add(kind);
    informers.of(kind).on(({ key }) => autoscalers.by(byTarget, `${kind}/${key}`).forEach((one) => wake(one, false)));
  }

  function wake(autoscaler: HorizontalPodAutoscaler, isCause: boolean): void {
    const key = keyOf(autoscaler);
    const state = states.get(key) ?? {
      history: new History(config['horizontal-pod-autoscaler-downscale-stabilization']),
      lastSync: scope.now,
      lastChange: 0,
      cause: 0,
    };
    states.set(key, state);
    state.lastChange = scope.now;
    if (isCause) state.cause = scope.clock.cause;
    syncNextPeriod(key, state);
  }

  function syncNextPeriod(key: Key, { lastSync }: State): void {
    queue.addAfter(key, period - ((scope.now - lastSync) % period), `It syncs every ${period / SECOND} s`);
  }

  function* sync(key: Key): Task<Waiting | void> {
    const autoscaler = autoscalers.get(key);
    const state = states.get(key);
    if (!autoscaler || !state) return;
    scope.clock.cause = state.cause;
    const now = scope.now - ((scope.now - state.lastSync) % period);
    if (now - state.lastSync > period) state.history.repeatRecommendation(now - period);
    state.lastSync = now;
    const initialization = config['horizontal-pod-autoscaler-cpu-initialization-period'];
    const settledAt = state.lastChange + period + Math.max(initialization, state.history.memoryOf(autoscaler.spec));
    if (now <= settledAt) syncNextPeriod(key, state);
    return yield* new Reconciliation(context, autoscaler, state.history, now).run();
  }
}
