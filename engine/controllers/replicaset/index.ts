import type { Change } from '../../client/informer.ts';
import { SyncError, WorkQueue } from '../../client/work-queue.ts';
import type { Waiting } from '../../journal/entries.ts';
import { SECOND, type Task } from '../../kernel/task.ts';
import { ApiError, attempt } from '../../model/errors.ts';
import { matches, selectorOf } from '../../model/labels.ts';
import { isDeleting, type Key, keyOf } from '../../model/meta.ts';
import { isActive, isFinished, isReady } from '../../model/pods.ts';
import type { Draft, Pod } from '../../model/types/index.ts';
import type { ControllerContext } from '../context.ts';
import { awaitingPods, syncWhenAvailable, syncWhenDue } from '../shared/availability.ts';
import { ClaimedPods } from '../shared/claimed-pods.ts';
import { podsRefused } from '../shared/explain.ts';
import { afterOwnWrites } from '../shared/own-writes.lazy.ts';
import { Ownership } from '../shared/ownership.ts';
import { PodControl } from '../shared/pod-control.ts';
import { addAtResync } from '../shared/resync.ts';
import { ActivePods, type Replicated } from './active-pods.ts';
import { overlap } from './overlap.ts';
import { victimsOf } from './scale-down.ts';
import { calculateStatus, updateStatus } from './status.ts';

const BURST_REPLICAS = 500;

/** Keeps the number of pods that a ReplicaSet or a ReplicationController asks for. */
export function startReplicaSetController(context: ControllerContext, kind: Replicated['kind']): void {
  const { scope, release, config, informers, client } = context;
  const ownership = new Ownership(context, kind, 'Pod', release.has('controllerRef'));
  const podControl = new PodControl(context, ownership.byControllerRef);
  const { expectations } = podControl;
  const workers = config[kind === 'ReplicaSet' ? 'concurrent-replicaset-syncs' : 'concurrent-rc-syncs'];
  const readsOwnWrites = kind === 'ReplicaSet' && release.has('replicaSetReadsOwnWrites');
  const queue = new WorkQueue(context, {
    kind,
    sync: readsOwnWrites ? afterOwnWrites(context, kind, sync) : sync,
    workers,
  });
  const countsTerminating = kind === 'ReplicaSet' && release.has('terminatingReplicas');
  const retries = release.has(kind === 'ReplicaSet' ? 'replicaSetRetries' : 'replicationControllerRetries');
  const activePods = new ClaimedPods(context, ownership, (set) => new ActivePods(set));
  const terminatingPods = new ClaimedPods(context, ownership, (set) => new ActivePods(set));

  informers.of(kind).on(({ key, object }) => {
    if (!object) {
      expectations.forget(key);
      activePods.forget(key);
      terminatingPods.forget(key);
    }
    queue.add(key);
  });
  ownership.watch((set, change) => {
    const key = keyOf(set);
    if (!change || !wouldChangeNothing(key, set, change)) queue.add(key);
    activePods.observe(set, change);
    if (countsTerminating) terminatingPods.observe(set, change);
    if (change) podChanged(set, change);
  });

  /** Upstream syncs at every pod event. Most leave the counts as they were, and matter only to a set that is waiting. */
  function wouldChangeNothing(key: Key, set: Replicated, { old, object }: Change<Pod>): boolean {
    if (!old || set.spec.minReadySeconds || countsTerminating) return false;
    if (queue.dueAt(key) !== undefined || !expectations.satisfied(key)) return false;
    if (!object) return isDeleting(old);
    return (
      old.metadata.labels === object.metadata.labels &&
      old.metadata.ownerReferences === object.metadata.ownerReferences &&
      isDeleting(old) === isDeleting(object) &&
      (isDeleting(old) || (isActive(old) === isActive(object) && isReady(old) === isReady(object)))
    );
  }

  function podChanged(set: Replicated, change: Change<Pod>): void {
    podControl.observe(set, change);
    if (set.spec.minReadySeconds) syncWhenAvailable(queue, set, change, release.has('exactAvailabilityCheck') ? 0 : 1);
    if (!ownership.byControllerRef)
      for (const younger of ownership.selecting(change.last).slice(1)) addAtResync(queue, keyOf(younger), scope.now);
  }

  function* sync(key: Key): Task<Waiting | void> {
    const set = informers.of(kind).get(key);
    if (!set) return expectations.forget(key);
    const mayScale = expectations.satisfied(key) && !isDeleting(set);
    const pods = yield* activePods.claim(set, { among: isActive });
    const outcome = mayScale ? yield* attempt(manageReplicas(set, pods)) : undefined;
    const refusal = outcome instanceof ApiError ? outcome : undefined;

    const unavailability = pods.readiness.at(scope.now);
    const status = calculateStatus(context, set, pods, unavailability, refusal);
    if (countsTerminating) {
      const among = (pod: Pod): boolean =>
        isDeleting(pod) && !isFinished(pod) && matches(selectorOf(set), pod.metadata.labels);
      status.terminatingReplicas = (yield* terminatingPods.claim(set, { among })).size;
    }
    yield* updateStatus(client, set, status);
    if (!retries && pods.size !== set.spec.replicas) addAtResync(queue, key, scope.now);
    if (refusal && retries) throw new SyncError(refusal, podsRefused(refusal, set));
    if (refusal) return { ...podsRefused(refusal, set), until: queue.dueAt(key) };
    if (unavailability.next) recheckAvailability({ ...set, status }, unavailability.next);
    const overlapping = ownership.byControllerRef ? undefined : overlap(informers, set);
    return overlapping ?? awaitingPods(set, unavailability, queue.dueAt(key));
  }

  function* manageReplicas(set: Replicated, pods: ActivePods): Task {
    const { replicas, template } = set.spec;
    const amount = Math.min(Math.abs(replicas - pods.size), BURST_REPLICAS);
    const seen = `${set.metadata.name} wants ${replicas} and counts ${pods.size}`;
    if (pods.size < replicas) {
      const draft = (pods.draft ??= podControl.draft(set, template));
      const drafts = Array<Draft<Pod>>(amount).fill(draft);
      yield* podControl.manage(set, drafts, [], `${seen}: ${replicas - pods.size} too few`);
    } else if (pods.size > replicas) {
      const victims = victimsOf(context, set, pods, amount);
      yield* podControl.manage(set, [], victims, `${seen}: ${pods.size - replicas} too many`);
    }
  }

  /** The queue keeps one timer for a set, so the timers of all but the first pod to become Ready are lost. */
  function recheckAvailability(set: Replicated, next: Pod): void {
    const { replicas, minReadySeconds = 0 } = set.spec;
    if (release.has('exactAvailabilityCheck')) {
      syncWhenDue(queue, set, next, scope.now);
    } else if (set.status.readyReplicas === replicas) {
      const reason = `All ${replicas} are Ready but only ${set.status.availableReplicas ?? 0} available: wait a whole minReadySeconds`;
      queue.addAfter(keyOf(set), minReadySeconds * SECOND, reason);
    }
  }
}
