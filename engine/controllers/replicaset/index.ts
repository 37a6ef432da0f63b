import { byController } from '../../model/collection.ts';
import { ApiError, attempt } from '../../model/errors.ts';
import { matches, selectorOf } from '../../model/labels.ts';
import { controllerOf, isDeleting, type Key, keyOf } from '../../model/meta.ts';
import { availableAt, isActive, isFinished, isReady } from '../../model/pods.ts';
import type { Pod } from '../../model/types/index.ts';
import type { Change } from '../../client/informer.ts';
import { SyncError, WorkQueue } from '../../client/work-queue.ts';
import type { Waiting } from '../../journal/entries.ts';
import { SECOND, type Task } from '../../kernel/task.ts';
import type { ControllerContext } from '../context.ts';
import { awaitingPods, syncWhenAvailable } from '../shared/availability.ts';
import { podsRefused } from '../shared/explain.ts';
import { Ownership } from '../shared/ownership.ts';
import { PodControl } from '../shared/pod-control.ts';
import { addAtResync } from '../shared/resync.ts';
import { inScaleDownOrder } from '../shared/deletion-order.ts';
import { ActivePods, type Replicated } from './active-pods.ts';
import { overlap } from './overlap.ts';
import { calculateStatus, updateStatus } from './status.ts';

const BURST_REPLICAS = 500;

export class ReplicaSetController {
  private readonly ownership: Ownership<Replicated['kind'], 'Pod'>;
  private readonly podControl: PodControl;
  private readonly queue: WorkQueue;
  /** By the set's key. One is dropped whenever pods may have to be adopted or released. */
  private readonly activePods = new Map<Key, ActivePods>();

  constructor(
    private readonly context: ControllerContext,
    private readonly kind: Replicated['kind'],
  ) {
    const byControllerRef = context.release.has('controllerRef');
    this.ownership = new Ownership(context, kind, 'Pod', byControllerRef);
    this.podControl = new PodControl(context, byControllerRef);
    const workers = context.config[kind === 'ReplicaSet' ? 'concurrent-replicaset-syncs' : 'concurrent-rc-syncs'];
    this.queue = new WorkQueue(context, { kind, sync: (key) => this.sync(key), workers });

    context.informers.of(this.kind).on(({ key, object }) => {
      if (!object) {
        this.podControl.expectations.forget(key);
        this.activePods.delete(key);
      }
      this.queue.add(key);
    });
    this.ownership.watch((set, change) => {
      const key = keyOf(set);
      if (!change || !this.wouldChangeNothing(key, set, change)) this.queue.add(key);
      if (change && needsNoClaim(set, change)) this.activePods.get(key)?.touch(change.key);
      else this.activePods.delete(key);
      if (change) this.podChanged(set, change);
    });
  }

  private get countsTerminating(): boolean {
    return this.kind === 'ReplicaSet' && this.context.release.has('terminatingReplicas');
  }

  /** Upstream syncs at every pod event. Most leave the counts as they were, and matter only to a set that is waiting. */
  private wouldChangeNothing(key: Key, set: Replicated, { old, object }: Change<Pod>): boolean {
    if (!old || set.spec.minReadySeconds || this.countsTerminating) return false;
    if (this.queue.dueAt(key) !== undefined || !this.podControl.expectations.satisfied(key)) return false;
    if (!object) return isDeleting(old);
    return (
      old.metadata.labels === object.metadata.labels &&
      old.metadata.ownerReferences === object.metadata.ownerReferences &&
      isDeleting(old) === isDeleting(object) &&
      (isDeleting(old) || (isActive(old) === isActive(object) && isReady(old) === isReady(object)))
    );
  }

  private podChanged(set: Replicated, change: Change<Pod>): void {
    const { release, scope } = this.context;
    this.podControl.observe(set, change);
    if (set.spec.minReadySeconds)
      syncWhenAvailable(this.queue, set, change, release.has('exactAvailabilityCheck') ? 0 : 1);
    if (!this.ownership.byControllerRef)
      for (const younger of this.ownership.selecting(change.last).slice(1))
        addAtResync(this.queue, keyOf(younger), scope.now);
  }

  private *sync(key: Key): Task<Waiting | void> {
    const { informers, release, scope } = this.context;
    const set = informers.of(this.kind).get(key);
    if (!set) return this.podControl.expectations.forget(key);
    const mayScale = this.podControl.expectations.satisfied(key) && !isDeleting(set);
    const pods = yield* this.claimPods(set);
    const outcome = mayScale ? yield* attempt(this.manageReplicas(set, pods)) : undefined;
    const refusal = outcome instanceof ApiError ? outcome : undefined;

    const unavailability = pods.unavailabilityAt(scope.now);
    const retries = release.has(this.kind === 'ReplicaSet' ? 'replicaSetRetries' : 'replicationControllerRetries');
    const status = calculateStatus(this.context, set, pods, unavailability, refusal);
    if (this.countsTerminating)
      status.terminatingReplicas = this.ownership.of(set).filter((pod) => isDeleting(pod) && !isFinished(pod)).length;
    yield* updateStatus(this.context.client, set, status);
    if (!retries && pods.size !== set.spec.replicas) addAtResync(this.queue, key, scope.now);
    if (refusal && retries) throw new SyncError(refusal, podsRefused(refusal, set));
    if (refusal) return { ...podsRefused(refusal, set), until: this.queue.dueAt(key) };
    if (unavailability.next) this.recheckAvailability({ ...set, status }, unavailability.next);
    const overlapping = this.ownership.byControllerRef ? undefined : overlap(informers, set);
    return overlapping ?? awaitingPods(set, unavailability, this.queue.dueAt(key));
  }

  private *claimPods(set: Replicated): Task<ActivePods> {
    const known = this.activePods.get(keyOf(set));
    if (known?.isFor(set)) {
      known.refresh((key) => {
        const pod = this.context.informers.of('Pod').get(key);
        return pod && isActive(pod) && controllerOf(pod)?.uid === set.metadata.uid ? pod : undefined;
      });
      return known;
    }
    const { now } = this.context.scope;
    const pods = new ActivePods(set);
    for (const pod of yield* this.ownership.claim(set)) if (isActive(pod)) pods.set(keyOf(pod), pod);
    // If adopting or releasing pods took time, events have been missed meanwhile, so the count is not kept.
    if (this.ownership.byControllerRef && this.context.scope.now === now) this.activePods.set(keyOf(set), pods);
    else this.activePods.delete(keyOf(set));
    return pods;
  }

  private *manageReplicas(set: Replicated, pods: ActivePods): Task {
    const { replicas, template } = set.spec;
    const amount = Math.min(Math.abs(replicas - pods.size), BURST_REPLICAS);
    const seen = `${set.metadata.name} wants ${replicas} and counts ${pods.size}`;
    if (pods.size < replicas) {
      const draft = (pods.draft ??= this.podControl.draft(set, template));
      const drafts = Array.from({ length: amount }, () => draft);
      yield* this.podControl.manage(set, drafts, [], `${seen}: ${replicas - pods.size} too few`);
    } else if (pods.size > replicas) {
      const all = pods.all();
      const sorted = amount < pods.size ? inScaleDownOrder(all, this.relatedPods(set), this.context) : all;
      yield* this.podControl.manage(set, [], sorted.slice(0, amount), `${seen}: ${pods.size - replicas} too many`);
    }
  }

  private relatedPods(set: Replicated): Pod[] {
    const siblings = this.context.informers.of(this.kind).by(byController, controllerOf(set)?.uid ?? '');
    return siblings.flatMap((sibling) => this.ownership.of(sibling));
  }

  /** The queue keeps one timer for a set, so the timers of all but the first pod to become Ready are lost. */
  private recheckAvailability(set: Replicated, next: Pod): void {
    const { release, scope } = this.context;
    const { replicas, minReadySeconds = 0 } = set.spec;
    if (release.has('exactAvailabilityCheck')) {
      const delay = availableAt(next, minReadySeconds) - scope.now;
      this.queue.addAfter(keyOf(set), delay, `${next.metadata.name} is due to be available then`);
    } else if (set.status.readyReplicas === replicas) {
      const reason = `All ${replicas} are Ready but only ${set.status.availableReplicas ?? 0} available: wait a whole minReadySeconds`;
      this.queue.addAfter(keyOf(set), minReadySeconds * SECOND, reason);
    }
  }
}

/** Whether the change leaves nothing to adopt or release. */
const needsNoClaim = (set: Replicated, { old, last }: Change<Pod>): boolean =>
  old ? old.metadata.labels === last.metadata.labels : matches(selectorOf(set), last.metadata.labels);
