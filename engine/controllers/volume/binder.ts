import { WorkQueue } from '../../client/work-queue.ts';
import type { Waiting } from '../../journal/entries.ts';
import { MINUTE, type Task } from '../../kernel/task.ts';
import type { Index } from '../../model/collection.ts';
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
import type { ControllerContext } from '../context.ts';
import { newVolume, whyNotProvisioned } from './provisioning.ts';

/** A resync of a pending claim only repeats its event. After the spam filter's burst, it runs at the filter's rate. */
const SPAM_FILTER = { burst: 25, period: 5 * MINUTE };

const byClaimRef: Index<PersistentVolume> = ({ spec: { claimRef } }) =>
  claimRef && toKey(claimRef.namespace, claimRef.name);

/** Binds claims to volumes, provisions volumes, and reclaims those whose claim has gone. */
export function startVolumeBinder(context: ControllerContext): void {
  const { scope, random, config, informers, client, events } = context;
  /** Upstream's cache takes in its own writes at once, so it is never behind them. */
  const objects = context.api.instant;
  const claimQueue = new WorkQueue(context, { kind: 'PersistentVolumeClaim', sync: syncClaim, workers: 1 });
  const volumeQueue = new WorkQueue(context, { kind: 'PersistentVolume', sync: syncVolume, workers: 1 });
  /** The claims that found no volume, and how often. */
  const pending = new Map<Key, number>();

  informers.of('PersistentVolumeClaim').on(({ key, object }) => {
    claimQueue.add(key);
    if (!object)
      for (const volume of objects.of('PersistentVolume').by(byClaimRef, key)) volumeQueue.add(keyOf(volume));
  });
  informers.of('PersistentVolume').on(({ key, last }) => {
    volumeQueue.add(key);
    const claim = byClaimRef(last);
    if (typeof claim === 'string') claimQueue.add(claim);
    else resyncPending();
  });
  informers.of('StorageClass').on(resyncPending);

  function resyncPending(): void {
    for (const key of pending.keys()) claimQueue.addAfter(key, untilResync(), 'The storage on offer has changed.');
  }

  function untilResync(): number {
    const period = config['pvclaimbinder-sync-period'];
    return period - ((scope.now + random.stream('volume resync').below(period)) % period);
  }

  function* syncClaim(key: Key): Task<Waiting | void> {
    const claim = objects.of('PersistentVolumeClaim').get(key);
    const tries = pending.get(key) ?? 0;
    pending.delete(key);
    const waiting = claim && (yield* isBound(claim) ? syncBoundClaim(claim) : syncUnboundClaim(claim));
    if (!waiting) return undefined;
    pending.set(key, tries + 1);
    if (isBound(claim)) return waiting;
    claimQueue.addAfter(
      key,
      tries < SPAM_FILTER.burst ? untilResync() : SPAM_FILTER.period,
      'Look again for a volume.',
    );
    return waiting;
  }

  function* syncUnboundClaim(claim: PersistentVolumeClaim): Task<Waiting | void> {
    const { volumeName } = claim.spec;
    if (volumeName) return yield* bindNamed(claim, volumeName);
    const volumes = objects.of('PersistentVolume');
    const className = classNameOf(claim) ?? '';
    const storageClass = objects.of('StorageClass').get(className);
    const reserved = volumes.by(byClaimRef, keyOf(claim)).find((volume) => isReservedFor(volume, claim));
    const match =
      reserved ??
      (waitsForConsumer(storageClass) ? undefined : smallestMatch(volumes.by(freeByClass, className), claim));
    if (match) return yield* bind(match, claim);

    const waiting = whyNotProvisioned(context, claim, storageClass);
    if (waiting || isDeleting(claim)) return waiting;
    const reason = `No volume matches the claim ${claim.metadata.name}, so one is provisioned.`;
    const volume = yield* client.create(newVolume(claim, storageClass), reason);
    events.normal(claim, 'ProvisioningSucceeded', `Successfully provisioned volume ${volume.metadata.name}`);
  }

  function* bindNamed(claim: PersistentVolumeClaim, name: string): Task<Waiting | void> {
    const volume = objects.of('PersistentVolume').get(name);
    if (!volume) return { because: `It names the volume ${name}, which does not exist.` };
    if (volume.spec.claimRef && !isReservedFor(volume, claim)) {
      events.warning(claim, 'FailedBinding', `volume "${name}" already bound to a different claim.`);
      return { because: `It names the volume ${name}, which is reserved for another claim.` };
    }
    const problem = volume.spec.claimRef ? undefined : mismatch(volume, claim);
    if (!problem) return yield* bind(volume, claim);
    events.warning(claim, 'VolumeMismatch', `Cannot bind to requested volume "${name}": ${problem}`);
    return { because: `It names the volume ${name}, which does not suit it: ${problem}.` };
  }

  function* syncBoundClaim(claim: PersistentVolumeClaim): Task<Waiting | void> {
    const volume = objects.of('PersistentVolume').get(claim.spec.volumeName ?? '');
    if (volume && (!volume.spec.claimRef || isReservedFor(volume, claim))) return yield* bind(volume, claim);
    const because = `Its volume ${claim.spec.volumeName} is gone, or belongs to another claim.`;
    if (claim.status.phase === 'Lost') return { because };
    yield* client.updateStatus({ ...claim, status: { phase: 'Lost' } }, because);
    events.warning(claim, 'ClaimLost', 'Bound claim has lost its PersistentVolume. Data on the volume is lost!');
    return { because };
  }

  /** Each of the four writes is made only if it is still needed. */
  function* bind(match: PersistentVolume, claim: PersistentVolumeClaim): Task {
    const { name } = match.metadata;
    const reason = `The volume ${name} serves the claim ${claim.metadata.name}.`;
    const volume = match.spec.claimRef?.uid ? match : yield* client.update(reservedFor(match, claim), reason);
    if (volume.status.phase !== 'Bound') yield* setPhase(volume, 'Bound', reason);
    const marks = { [BIND_COMPLETED]: 'yes', ...(!claim.spec.volumeName && { [BOUND_BY_CONTROLLER]: 'yes' }) };
    const bound = isBound(claim)
      ? claim
      : yield* client.update({ ...annotated(claim, marks), spec: { ...claim.spec, volumeName: name } }, reason);
    const { accessModes, capacity } = volume.spec;
    if (bound.status.phase !== 'Bound')
      yield* client.updateStatus({ ...bound, status: { phase: 'Bound', accessModes, capacity } }, reason);
  }

  function* syncVolume(name: Key): Task {
    const volume = objects.of('PersistentVolume').get(name);
    if (!volume) return;
    const { claimRef, persistentVolumeReclaimPolicy: policy } = volume.spec;
    const { phase } = volume.status;
    if (!claimRef?.uid)
      return phase === 'Available' ? undefined : yield* setPhase(volume, 'Available', 'No claim is bound to it.');
    const claim = objects.of('PersistentVolumeClaim').get(toKey(claimRef.namespace, claimRef.name));
    if (claim?.metadata.uid === claimRef.uid) return;

    const reason = `Its claim ${claimRef.name} is gone, and its reclaim policy is ${policy}.`;
    if (phase !== 'Released') yield* setPhase(volume, 'Released', reason);
    else if (policy === 'Recycle')
      yield* client.update({ ...volume, spec: { ...volume.spec, claimRef: undefined } }, reason);
    else if (policy === 'Delete' && !isDeleting(volume))
      yield* ignoring(['NotFound'], client.delete('PersistentVolume', name, reason));
  }

  function* setPhase(volume: PersistentVolume, phase: PersistentVolume['status']['phase'], reason: string): Task {
    const status = { phase, lastPhaseTransitionTime: timestamp(scope.now) };
    yield* client.updateStatus({ ...volume, status }, reason);
  }
}
