import type { Index, Listers } from '../../model/collection.ts';
import { ignoring } from '../../model/errors.ts';
import { isDeleting, type Key, keyOf, toKey } from '../../model/meta.ts';
import { timestamp } from '../../model/time.ts';
import type { PersistentVolume, PersistentVolumeClaim } from '../../model/types/index.ts';
import {
  annotated,
  BIND_COMPLETED,
  BOUND_BY_CONTROLLER,
  classNameOf,
  freeByClass,
  isBound,
  isReservedFor,
  mismatch,
  reservedFor,
  smallestMatch,
  waitsForConsumer,
} from '../../model/volumes.ts';
import { WorkQueue } from '../../client/work-queue.ts';
import type { Waiting } from '../../journal/entries.ts';
import { MINUTE, type Task } from '../../kernel/task.ts';
import type { ControllerContext } from '../context.ts';
import { newVolume, whyNotProvisioned } from './provisioning.ts';

/** A resync only repeats an event. Once the event spam filter drops most of those, resyncs are as rare as it allows. */
const SPAM_FILTER = { burst: 25, period: 5 * MINUTE };

const byClaimRef: Index<PersistentVolume> = ({ spec: { claimRef } }) =>
  claimRef && toKey(claimRef.namespace, claimRef.name);

/** Binds claims to volumes, provisions volumes, and reclaims those whose claim has gone. */
export class VolumeBinder {
  /** Upstream's cache takes in its own writes at once, so it is never behind them. */
  private readonly objects: Listers;
  private readonly claimQueue: WorkQueue;
  private readonly volumeQueue: WorkQueue;
  /** The claims that found no volume, and how often. */
  private readonly pending = new Map<Key, number>();

  constructor(private readonly context: ControllerContext) {
    this.objects = context.api.instant;
    this.claimQueue = new WorkQueue(context, {
      kind: 'PersistentVolumeClaim',
      workers: 1,
      sync: (key) => this.syncClaim(key),
    });
    this.volumeQueue = new WorkQueue(context, {
      kind: 'PersistentVolume',
      workers: 1,
      sync: (key) => this.syncVolume(key),
    });

    const { informers } = context;
    informers.of('PersistentVolumeClaim').on(({ key, object }) => {
      this.claimQueue.add(key);
      if (!object)
        for (const volume of this.objects.of('PersistentVolume').by(byClaimRef, key))
          this.volumeQueue.add(keyOf(volume));
    });
    informers.of('PersistentVolume').on(({ key, last }) => {
      this.volumeQueue.add(key);
      const claim = byClaimRef(last);
      if (typeof claim === 'string') this.claimQueue.add(claim);
      else this.resyncPending();
    });
    informers.of('StorageClass').on(() => this.resyncPending());
  }

  private resyncPending(): void {
    for (const key of this.pending.keys())
      this.claimQueue.addAfter(key, this.untilResync(), 'The storage on offer has changed.');
  }

  private untilResync(): number {
    const { scope, random, flags } = this.context;
    const period = flags.controllerManager['pvclaimbinder-sync-period'];
    return period - ((scope.now + random.stream('volume resync').below(period)) % period);
  }

  private *syncClaim(key: Key): Task<Waiting | void> {
    const claim = this.objects.of('PersistentVolumeClaim').get(key);
    const tries = this.pending.get(key) ?? 0;
    this.pending.delete(key);
    const waiting = claim && (yield* isBound(claim) ? this.syncBoundClaim(claim) : this.syncUnboundClaim(claim));
    if (!waiting) return undefined;
    this.pending.set(key, tries + 1);
    if (!isBound(claim))
      this.claimQueue.addAfter(
        key,
        tries < SPAM_FILTER.burst ? this.untilResync() : SPAM_FILTER.period,
        'Look again for a volume.',
      );
    return waiting;
  }

  private *syncUnboundClaim(claim: PersistentVolumeClaim): Task<Waiting | void> {
    const { volumeName } = claim.spec;
    if (volumeName) return yield* this.bindNamed(claim, volumeName);
    const volumes = this.objects.of('PersistentVolume');
    const className = classNameOf(claim) ?? '';
    const storageClass = this.objects.of('StorageClass').get(className);
    const reserved = volumes.by(byClaimRef, keyOf(claim)).find((volume) => isReservedFor(volume, claim));
    const match =
      reserved ??
      (waitsForConsumer(storageClass) ? undefined : smallestMatch(volumes.by(freeByClass, className), claim));
    if (match) return yield* this.bind(match, claim);

    const problem = whyNotProvisioned(this.objects, claim, storageClass);
    if (problem) {
      const { event, ...waiting } = problem;
      const [type, reason, message] = event;
      this.context.events[type](claim, reason, message);
      return waiting;
    }
    if (isDeleting(claim)) return undefined;
    const volume = yield* this.context.client.create(
      newVolume(claim, storageClass),
      `No volume matches the claim ${claim.metadata.name}, so one is provisioned.`,
    );
    this.context.events.normal(
      claim,
      'ProvisioningSucceeded',
      `Successfully provisioned volume ${volume.metadata.name}`,
    );
  }

  private *bindNamed(claim: PersistentVolumeClaim, name: string): Task<Waiting | void> {
    const volume = this.objects.of('PersistentVolume').get(name);
    if (!volume) return { because: `It names the volume ${name}, which does not exist.` };
    if (volume.spec.claimRef && !isReservedFor(volume, claim)) {
      this.context.events.warning(claim, 'FailedBinding', `volume "${name}" already bound to a different claim.`);
      return { because: `It names the volume ${name}, which is reserved for another claim.` };
    }
    const problem = volume.spec.claimRef ? undefined : mismatch(volume, claim);
    if (!problem) return yield* this.bind(volume, claim);
    this.context.events.warning(claim, 'VolumeMismatch', `Cannot bind to requested volume "${name}": ${problem}`);
    return { because: `It names the volume ${name}, which does not suit it: ${problem}.` };
  }

  private *syncBoundClaim(claim: PersistentVolumeClaim): Task<Waiting | void> {
    const volume = this.objects.of('PersistentVolume').get(claim.spec.volumeName ?? '');
    if (volume && (!volume.spec.claimRef || isReservedFor(volume, claim))) return yield* this.bind(volume, claim);
    const because = `Its volume ${claim.spec.volumeName} is gone, or belongs to another claim.`;
    if (claim.status.phase === 'Lost') return { because };
    yield* this.context.client.updateStatus({ ...claim, status: { phase: 'Lost' } }, because);
    this.context.events.warning(
      claim,
      'ClaimLost',
      'Bound claim has lost its PersistentVolume. Data on the volume is lost!',
    );
    return { because };
  }

  /** Each of the four writes is made only if it is still needed. */
  private *bind(match: PersistentVolume, claim: PersistentVolumeClaim): Task {
    const { name } = match.metadata;
    const reason = `The volume ${name} serves the claim ${claim.metadata.name}.`;
    const volume = match.spec.claimRef?.uid
      ? match
      : yield* this.context.client.update(reservedFor(match, claim), reason);
    if (volume.status.phase !== 'Bound') yield* this.setPhase(volume, 'Bound', reason);
    const marks = { [BIND_COMPLETED]: 'yes', ...(!claim.spec.volumeName && { [BOUND_BY_CONTROLLER]: 'yes' }) };
    const bound = isBound(claim)
      ? claim
      : yield* this.context.client.update(
          { ...annotated(claim, marks), spec: { ...claim.spec, volumeName: name } },
          reason,
        );
    const { accessModes, capacity } = volume.spec;
    if (bound.status.phase !== 'Bound')
      yield* this.context.client.updateStatus({ ...bound, status: { phase: 'Bound', accessModes, capacity } }, reason);
  }

  private *syncVolume(name: Key): Task {
    const volume = this.objects.of('PersistentVolume').get(name);
    if (!volume) return;
    const { claimRef, persistentVolumeReclaimPolicy: policy } = volume.spec;
    const { phase } = volume.status;
    if (!claimRef?.uid)
      return phase === 'Available' ? undefined : yield* this.setPhase(volume, 'Available', 'No claim is bound to it.');
    if (
      this.objects.of('PersistentVolumeClaim').get(toKey(claimRef.namespace, claimRef.name))?.metadata.uid ===
      claimRef.uid
    )
      return;

    const reason = `Its claim ${claimRef.name} is gone, and its reclaim policy is ${policy}.`;
    if (phase !== 'Released') yield* this.setPhase(volume, 'Released', reason);
    else if (policy === 'Recycle')
      yield* this.context.client.update({ ...volume, spec: { ...volume.spec, claimRef: undefined } }, reason);
    else if (policy === 'Delete' && !isDeleting(volume))
      yield* ignoring(['NotFound'], this.context.client.delete('PersistentVolume', name, reason));
  }

  private *setPhase(volume: PersistentVolume, phase: PersistentVolume['status']['phase'], reason: string): Task {
    yield* this.context.client.updateStatus(
      { ...volume, status: { phase, lastPhaseTransitionTime: timestamp(this.context.scope.now) } },
      reason,
    );
  }
}
