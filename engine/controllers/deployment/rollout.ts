import type { Task } from '../../kernel/task.ts';
import { withMeta } from '../../model/meta.ts';
import { scaled } from '../../model/quantity.ts';
import { DESIRED_REPLICAS, findNewReplicaSet, MAX_REPLICAS, oldestFirst, REVISION } from '../../model/templates.ts';
import type { Deployment, Labels, ReplicaSet } from '../../model/types/index.ts';
import { isEqual } from '../../util/json.ts';
import type { ControllerContext } from '../context.ts';

/** A Deployment and its ReplicaSets during one sync. Its writes keep them up to date. */
export class Rollout {
  /** The ReplicaSet that has the Deployment's template. */
  newSet: ReplicaSet | undefined;
  /** Oldest first. */
  oldSets: ReplicaSet[];
  readonly replicas: number;
  readonly maxSurge: number;
  readonly maxUnavailable: number;

  constructor(
    readonly context: ControllerContext,
    public deployment: Deployment,
    replicaSets: readonly ReplicaSet[],
  ) {
    this.newSet = findNewReplicaSet(deployment, replicaSets);
    this.oldSets = replicaSets.filter((set) => set !== this.newSet).toSorted(oldestFirst);
    this.replicas = deployment.spec.replicas;
    [this.maxSurge, this.maxUnavailable] = resolveFenceposts(deployment);
  }

  get all(): ReplicaSet[] {
    return this.newSet ? [...this.oldSets, this.newSet] : this.oldSets;
  }

  /** A ReplicaSet records the Deployment's size. That is how a later sync sees that the Deployment has been scaled. */
  get sizeAnnotations(): Labels {
    return { [DESIRED_REPLICAS]: String(this.replicas), [MAX_REPLICAS]: String(this.replicas + this.maxSurge) };
  }

  *scale(set: ReplicaSet, replicas: number, reason: string): Task {
    const annotations = { ...set.metadata.annotations, ...this.sizeAnnotations };
    if (replicas === set.spec.replicas && isEqual(annotations, set.metadata.annotations)) return;
    yield* this.update({ ...withMeta(set, { annotations }), spec: { ...set.spec, replicas } }, reason);
    if (replicas !== set.spec.replicas) this.reportScaling(set.metadata.name, set.spec.replicas, replicas);
  }

  /** `from` is undefined for a ReplicaSet that was just created. */
  reportScaling(name: string, from: number | undefined, to: number): void {
    const { release, events } = this.context;
    const suffix = from !== undefined && release.has('scalingEventOldSize') ? ` from ${from}` : '';
    const sizes = release.has('scalingEventFromTo') ? `from ${from ?? 0} to ${to}` : `to ${to}${suffix}`;
    const direction = to > (from ?? 0) ? 'up' : 'down';
    events.normal(this.deployment, 'ScalingReplicaSet', `Scaled ${direction} replica set ${name} ${sizes}`);
  }

  *update(set: ReplicaSet, reason: string): Task {
    const updated = yield* this.context.client.update(set, reason);
    const { uid } = updated.metadata;
    if (this.newSet?.metadata.uid === uid) this.newSet = updated;
    else this.oldSets = this.oldSets.map((old) => (old.metadata.uid === uid ? updated : old));
  }

  /** The `revision` annotation is written with the status, so that it does not raise the generation. */
  *writeStatus(status: Deployment['status'], reason?: string, revision?: string): Task {
    const { deployment } = this;
    const known = deployment.metadata.annotations;
    const annotations =
      revision === undefined || revision === known?.[REVISION] ? known : { ...known, [REVISION]: revision };
    if (annotations === known && isEqual(status, deployment.status)) return;
    const { replicas = 0, updatedReplicas = 0, availableReplicas = 0 } = status;
    this.deployment = yield* this.context.client.updateStatus(
      { ...(annotations === known ? deployment : withMeta(deployment, { annotations })), status },
      reason ?? `Its ReplicaSets count ${replicas}: ${updatedReplicas} up to date, ${availableReplicas} available`,
    );
  }
}

export const isScaledUp = ({ spec }: ReplicaSet): boolean => spec.replicas > 0;

export const wantedBy = (sets: readonly ReplicaSet[]): number => sets.reduce((sum, { spec }) => sum + spec.replicas, 0);

export const countIn = (
  sets: readonly ReplicaSet[],
  field: 'replicas' | 'readyReplicas' | 'availableReplicas' | 'terminatingReplicas',
): number => sets.reduce((sum, { status }) => sum + (status[field] ?? 0), 0);

/** Surge rounds up and unavailability down. If both come to 0, one pod may be unavailable, or nothing could move. */
function resolveFenceposts({ spec: { strategy, replicas } }: Deployment): [surge: number, unavailable: number] {
  if (strategy.type !== 'RollingUpdate') return [0, 0];
  const surge = scaled(strategy.rollingUpdate?.maxSurge, replicas, Math.ceil);
  const unavailable = scaled(strategy.rollingUpdate?.maxUnavailable, replicas, Math.floor);
  return [surge, Math.min(replicas, surge === 0 && unavailable === 0 ? 1 : unavailable)];
}
