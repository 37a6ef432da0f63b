import { ApiError, attempt } from '../../model/errors.ts';
import { isEqual } from '../../util/json.ts';
import { isDeleting, type Key, keyOf } from '../../model/meta.ts';
import type { DaemonSet, Node, Pod } from '../../model/types/index.ts';
import type { Change } from '../../client/informer.ts';
import { SyncError, WorkQueue } from '../../client/work-queue.ts';
import type { Waiting } from '../../journal/entries.ts';
import { SECOND, type Task } from '../../kernel/task.ts';
import type { ControllerContext } from '../context.ts';
import { syncWhenAvailable } from '../shared/availability.ts';
import { podsRefused } from '../shared/explain.ts';
import { Ownership } from '../shared/ownership.ts';
import { PodControl } from '../shared/pod-control.ts';
import { type History, REVISION_HASH, Revisions } from '../shared/revisions.ts';
import { DaemonPods } from './daemon-pods.ts';
import { manage } from './manage.ts';
import { byTargetNode, daemonTemplate, eligibility, pinnedTo, targetNodeOf } from './placement.ts';
import { calculateStatus } from './status.ts';
import { type Plan, rollingUpdate } from './update.ts';
import { awaitingDaemons } from './waits.ts';

const BURST_REPLICAS = 250;

export class DaemonSetController {
  private readonly ownership: Ownership<'DaemonSet', 'Pod'>;
  private readonly podControl: PodControl;
  private readonly revisions: Revisions;
  private readonly queue: WorkQueue;
  private readonly daemonsByKey = new Map<Key, DaemonPods>();

  constructor(private readonly context: ControllerContext) {
    const byControllerRef = context.release.has('workloadControllerRef');
    this.ownership = new Ownership(context, { owner: 'DaemonSet', dependent: 'Pod', byControllerRef });
    this.podControl = new PodControl(context, byControllerRef);
    this.revisions = new Revisions(context, 'DaemonSet', REVISION_HASH);
    this.queue = new WorkQueue(context, {
      kind: 'DaemonSet',
      sync: (key) => this.sync(key),
      workers: context.flags.controllerManager['concurrent-daemonset-syncs'],
    });

    const { informers } = context;
    informers.of('DaemonSet').on(({ key, object }) => {
      if (!object) this.podControl.expectations.forget(key);
      this.queue.add(key);
    });
    informers.of('Node').on((change) => this.nodeChanged(change));
    this.ownership.watch((set, change) => this.podChanged(set, change));
  }

  private podChanged(set: DaemonSet, change: Change<Pod> | undefined): void {
    const key = keyOf(set);
    const daemons = this.daemonsByKey.get(key);
    this.queue.add(key);
    const needsClaim = !change || (change.old && !isEqual(change.old.metadata.labels, change.last.metadata.labels));
    if (daemons && needsClaim) daemons.isValid = false;
    if (!change) return;
    const node = targetNodeOf(change.last);
    if (node !== undefined) daemons?.touch(node);
    this.podControl.observe(set, change);
    syncWhenAvailable(this.queue, set, change);
  }

  private nodeChanged({ old, object, last }: Change<Node>): void {
    const { informers, release } = this.context;
    const { name, labels } = last.metadata;
    if (old && object && isEqual([old.metadata.labels, old.spec.taints], [labels, last.spec.taints])) return;
    for (const set of informers.of('DaemonSet').all()) {
      this.daemonsByKey.get(keyOf(set))?.touch(name);
      // The pods of a deleted node are the pod garbage collector's to remove.
      if (!object) continue;
      const { spec } = daemonTemplate(set);
      const now = eligibility(spec, object);
      const matters = release.has('daemonSetIgnoresHarmlessNodeChanges')
        ? now === (this.podsOn(set, name).length > 0 ? 'none' : 'run')
        : now !== eligibility(spec, old);
      if (matters) this.queue.add(keyOf(set));
    }
  }

  private *sync(key: Key): Task<Waiting | void> {
    const { informers, release, scope } = this.context;
    const { expectations } = this.podControl;
    const set = informers.of('DaemonSet').get(key);
    if (!set) this.daemonsByKey.delete(key);
    if (!set || isDeleting(set)) return;
    const history = yield* this.revisions.sync(set);
    const daemons = this.daemonsOf(set, history);
    const mayAct = expectations.satisfied(key);
    if (!daemons.isValid) yield* daemons.countAll(this.ownership.claim(set));
    const outcome = mayAct ? yield* attempt(this.updateDaemonSet(set, daemons, history)) : undefined;

    const observedGeneration = mayAct ? set.metadata.generation : set.status.observedGeneration;
    const status = { ...calculateStatus(daemons), observedGeneration, collisionCount: history.collisionCount };
    const reports = !(outcome instanceof ApiError) || release.has('daemonSetStatusOnError');
    if (reports && !isEqual(status, set.status)) {
      const reason = `Of ${status.desiredNumberScheduled} nodes, ${status.currentNumberScheduled} have a pod and ${status.numberReady} a Ready one`;
      yield* this.context.client.patchStatus('DaemonSet', key, (current) => ({ ...current, status }), reason);
    }
    if (set.spec.minReadySeconds && status.numberReady !== (status.numberAvailable ?? 0))
      this.queue.addAfter(
        key,
        set.spec.minReadySeconds * SECOND,
        'Not all that are Ready are available: wait a whole minReadySeconds',
      );
    if (outcome instanceof ApiError) throw new SyncError(outcome, podsRefused(outcome, set));
    return awaitingDaemons(daemons, scope.now, this.queue.dueAt(key));
  }

  private *updateDaemonSet(set: DaemonSet, daemons: DaemonPods, { old }: History): Task {
    const { revisionHistoryLimit = Infinity, updateStrategy } = set.spec;
    const plan = manage(daemons);
    if (plan.retryAt < Infinity)
      this.queue.addAfter(keyOf(set), plan.retryAt - this.context.scope.now, 'A failed pod may be replaced by then');
    yield* this.syncNodes(daemons, plan);
    if (updateStrategy?.type === 'RollingUpdate' && this.podControl.expectations.satisfied(keyOf(set)))
      yield* this.syncNodes(daemons, rollingUpdate(daemons));
    if (old.length <= revisionHistoryLimit) return;
    const live = new Set(this.ownership.of(set).map(({ metadata }) => metadata.labels?.[REVISION_HASH]));
    const unused = old.filter(({ hash }) => !live.has(hash));
    yield* this.revisions.truncate(set, unused, old.length - revisionHistoryLimit);
  }

  private syncNodes({ daemonSet: set, template }: DaemonPods, { createOn, victims, reason }: Plan): Task {
    const drafts = createOn
      .slice(0, BURST_REPLICAS)
      .map((node) => this.podControl.draft(set, pinnedTo(node, template, this.context.release)));
    return this.podControl.manage(set, drafts, victims.slice(0, BURST_REPLICAS), reason);
  }

  private daemonsOf(set: DaemonSet, { latest }: History): DaemonPods {
    const known = this.daemonsByKey.get(keyOf(set));
    if (known?.isFor(set)) return known;
    const daemons = new DaemonPods(this.context, set, latest.hash, (node) => this.podsOn(set, node));
    this.daemonsByKey.set(keyOf(set), daemons);
    return daemons;
  }

  private podsOn(set: DaemonSet, node: string): Pod[] {
    const daemons = this.context.informers.of('Pod').by(byTargetNode, node);
    return daemons.filter((pod) => this.ownership.ownerOf(pod)?.metadata.uid === set.metadata.uid);
  }
}
