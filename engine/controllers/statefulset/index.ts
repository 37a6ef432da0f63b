import { ApiError, attempt } from '../../model/errors.ts';
import { isEqual } from '../../util/json.ts';
import { isDeleting, type Key, keyOf } from '../../model/meta.ts';
import type { Pod, StatefulSet } from '../../model/types/index.ts';
import { WorkQueue } from '../../client/work-queue.ts';
import type { Waiting } from '../../journal/entries.ts';
import { SECOND, type Task } from '../../kernel/task.ts';
import type { Release } from '../../config/releases.ts';
import type { ControllerContext } from '../context.ts';
import { awaitingPods, syncWhenAvailable, unavailabilityOf } from '../shared/availability.ts';
import { Ownership } from '../shared/ownership.ts';
import { type History, Revisions } from '../shared/revisions.ts';
import { StatefulSetControl } from './control.ts';
import { ordinalOf, revisionNameOf } from './identity.ts';
import { StatefulPodControl } from './pod-control.ts';
import { calculateStatus } from './status.ts';
import { heldBack } from './waits.ts';

export class StatefulSetController {
  private readonly ownership: Ownership<'StatefulSet', 'Pod'>;
  private readonly revisions: Revisions;
  private readonly podControl: StatefulPodControl;
  private readonly queue: WorkQueue;

  constructor(private readonly context: ControllerContext) {
    const byControllerRef = context.release.has('workloadControllerRef');
    this.ownership = new Ownership(context, { owner: 'StatefulSet', dependent: 'Pod', byControllerRef });
    this.revisions = new Revisions(context, 'StatefulSet', 'controller.kubernetes.io/hash');
    this.podControl = new StatefulPodControl(context);
    this.queue = new WorkQueue(context, {
      kind: 'StatefulSet',
      sync: (key) => this.sync(key),
      workers: context.flags.controllerManager['concurrent-statefulset-syncs'],
    });

    context.informers.of('StatefulSet').on(({ key }) => this.queue.add(key));
    this.ownership.watch((set, change) => {
      this.queue.add(keyOf(set));
      if (change) syncWhenAvailable(this.queue, set, change);
    });
  }

  private *sync(key: Key): Task<Waiting | void> {
    const { informers, release, scope } = this.context;
    const stored = informers.of('StatefulSet').get(key);
    if (!stored) return;
    const set = withoutLaterFields(stored, release);
    const pods = yield* this.ownership.claim(set, (pod) => ordinalOf(set, pod) >= 0);
    const history = yield* this.revisions.sync(set);
    const control = new StatefulSetControl(this.context, this.podControl, set, history, pods);
    const outcome = isDeleting(set) ? undefined : yield* attempt(control.update());
    if (outcome instanceof ApiError && !release.has('statefulSetStatusOnError')) throw outcome;

    const status = calculateStatus(this.context, set, history, pods, control.replaced);
    if (!isEqual(status, set.status)) {
      const reason = `Of ${status.replicas} counted, ${status.readyReplicas ?? 0} Ready and ${status.updatedReplicas ?? 0} up to date`;
      yield* this.context.client.patchStatus('StatefulSet', key, (current) => ({ ...current, status }), reason);
    }
    yield* this.truncateHistory(set, history, pods);
    if (outcome instanceof ApiError) throw outcome;

    const { minReadySeconds, replicas } = set.spec;
    if (minReadySeconds && status.availableReplicas !== replicas) {
      const reason = `Only ${status.availableReplicas} of ${replicas} are available: wait a whole minReadySeconds`;
      this.queue.addAfter(key, minReadySeconds * SECOND, reason);
    }
    const forPods = awaitingPods(set, unavailabilityOf(pods, minReadySeconds, scope.now), this.queue.dueAt(key));
    if (!outcome) return forPods ?? heldBack(set, history.latest, pods);
    // If the pod that it waits for is Ready already, minReadySeconds explains the wait.
    return forPods && !forPods.on ? { ...forPods, because: `${outcome.because} ${forPods.because}` } : outcome;
  }

  private *truncateHistory(set: StatefulSet, { old }: History, pods: readonly Pod[]): Task {
    const { revisionHistoryLimit = Infinity } = set.spec;
    if (old.length <= revisionHistoryLimit) return;
    const live = new Set([set.status.currentRevision, ...pods.map(revisionNameOf)]);
    const unused = old.filter(({ name }) => !live.has(name));
    yield* this.revisions.truncate(set, unused, unused.length - revisionHistoryLimit);
  }
}

function withoutLaterFields(set: StatefulSet, release: Release): StatefulSet {
  const spec = { ...set.spec };
  if (!release.has('statefulSetMinReadySeconds')) spec.minReadySeconds = undefined;
  if (!release.has('statefulSetStartOrdinal')) spec.ordinals = undefined;
  return { ...set, spec };
}
