import { SyncError } from '../../client/work-queue.ts';
import type { Task } from '../../kernel/task.ts';
import { ApiError, attempt } from '../../model/errors.ts';
import { isKind, keyOf, toKey, withMeta } from '../../model/meta.ts';
import type { Pod, StatefulSet } from '../../model/types/index.ts';
import type { ControllerContext } from '../context.ts';
import { podsRefused } from '../shared/explain.ts';
import { Claims, inMessage } from './claims.ts';
import { hasNameLabel, identityLabels, mountsItsClaims, ordinalOf, type PodDraft, withClaims } from './identity.ts';
import { lacksClaims, nameTaken } from './waits.ts';

/** What an API server once answered to a name conflict on any object that has a `generateName`. */
const TRY_AGAIN = 'The POST operation against Pod could not be completed at this time, please try again.';

/** A StatefulSet's calls about its pods, with their events. It needs no expectations: a name cannot be created twice. */
export class StatefulPodControl {
  readonly claims: Claims;

  constructor(private readonly context: ControllerContext) {
    this.claims = new Claims(context);
  }

  *create(set: StatefulSet, draft: PodDraft, reason: string): Task<Pod> {
    const { informers, release } = this.context;
    const { name, namespace } = draft.metadata;
    const refusal = yield* attempt(this.claims.create(set, name));
    if (refusal instanceof ApiError) throw this.refused(set, name, refusal);
    const pod = yield* attempt(this.context.client.create<Pod>(draft, reason));
    // As upstream, also for a pod that was refused. A new pod is never condemned, so it owns no claim.
    const isTaken = pod instanceof ApiError && pod.reason === 'AlreadyExists';
    if (!isTaken) yield* this.applyRetention(set, name);
    if (!(pod instanceof ApiError)) {
      this.report(set, 'Create', name);
      return pod;
    }
    if (!isTaken) throw this.refused(set, name, pod);
    if (!release.has('statefulSetQuietNameConflict')) this.report(set, 'Create', name, TRY_AGAIN);
    const holder = informers.of('Pod').get(toKey(namespace, name));
    throw holder ? new SyncError(pod, nameTaken(this.context, set, holder)) : pod;
  }

  /** Gives the pod as the call leaves it. */
  *delete(set: StatefulSet, pod: Pod, reason: string): Task<Pod> {
    const outcome = yield* attempt(this.context.client.delete('Pod', keyOf(pod), reason));
    this.report(set, 'Delete', pod.metadata.name, outcome instanceof ApiError ? outcome.message : undefined);
    if (outcome instanceof ApiError) throw outcome;
    return isKind(outcome, 'Pod') ? outcome : pod;
  }

  /** Puts back a pod's identity labels, and the owners of its claims. It tries its volumes too, which is refused. */
  *repair(set: StatefulSet, pod: Pod): Task {
    const { release } = this.context;
    const { name } = pod.metadata;
    const hasStorage = mountsItsClaims(set, pod);
    if (!hasStorage) yield* this.claims.create(set, name);
    const claimsChanged = !this.claims.areRetained(set, pod);
    if (claimsChanged) yield* this.applyRetention(set, name, pod);
    if (!claimsChanged && hasStorage && hasNameLabel(pod)) return;
    const identity = identityLabels(release, set, ordinalOf(set, pod));
    const repaired = (current: Pod): Pod => ({
      ...withMeta(current, { labels: { ...current.metadata.labels, ...identity } }),
      spec: hasStorage ? current.spec : { ...current.spec, volumes: withClaims(set, name, current.spec.volumes) },
    });
    const reason = hasStorage ? 'It lacks the labels that name it' : 'It lacks the volumes of its claims';
    const outcome = yield* attempt(this.context.client.patch('Pod', keyOf(pod), repaired, reason));
    this.report(set, 'Update', name, outcome instanceof ApiError ? outcome.message : undefined);
    if (outcome instanceof ApiError) throw hasStorage ? outcome : new SyncError(outcome, lacksClaims(pod));
  }

  *restoreClaims(set: StatefulSet, pod: Pod): Task {
    yield* this.claims.create(set, pod.metadata.name);
    yield* this.claims.applyRetention(set, pod.metadata.name, pod);
  }

  reportRecreating(set: StatefulSet, { metadata, status }: Pod): void {
    const message = (state: string): string => `StatefulSet ${keyOf(set)} is recreating ${state} Pod ${metadata.name}`;
    if (status.phase === 'Failed') this.context.events.warning(set, 'RecreatingFailedPod', message('failed'));
    else this.context.events.normal(set, 'RecreatingTerminatedPod', message('terminated'));
  }

  private refused(set: StatefulSet, name: string, error: ApiError): SyncError {
    this.report(set, 'Create', name, error.message);
    return error instanceof SyncError ? error : new SyncError(error, podsRefused(error, set));
  }

  private *applyRetention(set: StatefulSet, name: string, pod?: Pod): Task {
    const outcome = yield* attempt(this.claims.applyRetention(set, name, pod));
    if (!(outcome instanceof ApiError)) return;
    this.report(set, 'Update', name, outcome.message);
    throw outcome;
  }

  private report(set: StatefulSet, verb: 'Create' | 'Delete' | 'Update', pod: string, error?: string): void {
    const call = `${inMessage(verb, this.context.release)} Pod ${pod} in StatefulSet ${set.metadata.name}`;
    if (error === undefined) this.context.events.normal(set, `Successful${verb}`, `${call} successful`);
    else this.context.events.warning(set, `Failed${verb}`, `${call} failed error: ${error}`);
  }
}
