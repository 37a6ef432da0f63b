import type { Task } from '../../kernel/task.ts';
import { ignoring } from '../../model/errors.ts';
import { isDeleting, keyOf, withMeta } from '../../model/meta.ts';
import { oldestFirst, revisionOf, ROLLBACK_TO, rolledBackTo } from '../../model/templates.ts';
import type { Deployment, ReplicaSet } from '../../model/types/index.ts';
import type { Rollout } from './rollout.ts';

/** Deletes the empty ones among the old ReplicaSets that are beyond the history limit. */
export function* cleanUp({ context, deployment, oldSets }: Rollout): Task {
  const { revisionHistoryLimit = Infinity } = deployment.spec;
  const order = context.release.has('historyTrimmedByRevision') ? byRevision : oldestFirst;
  const kept = oldSets.filter((set) => !isDeleting(set)).toSorted(order);
  const reason = `There are ${kept.length} old ReplicaSets, and revisionHistoryLimit is ${revisionHistoryLimit}`;
  for (const set of kept.slice(0, Math.max(0, kept.length - revisionHistoryLimit)).filter(isEmpty))
    yield* ignoring(['NotFound'], context.client.delete('ReplicaSet', keyOf(set), reason));
}

/** The revision that a rollback asks for. 0 is the one before the latest. */
export function rollbackRevision({ spec, metadata }: Deployment): number | undefined {
  if (spec.rollbackTo) return spec.rollbackTo.revision ?? 0;
  const annotation = metadata.annotations?.[ROLLBACK_TO] ?? '';
  return /^\d+$/.test(annotation) ? Number(annotation) : undefined;
}

/** Only restores the template and clears the request. The next sync rolls it out like any other. */
export function* rollBack({ context, deployment, all, newSet }: Rollout, asked: number): Task {
  const { client, events } = context;
  const { name } = deployment.metadata;
  const revisions = all.toSorted(byRevision).map(revisionOf);
  // A template that has no ReplicaSet yet is the latest revision.
  const revision = asked || revisions.at(newSet ? -2 : -1);
  const target = all.find((set) => revisionOf(set) === revision);
  if (!target) {
    const message = asked ? 'Unable to find the revision to rollback to.' : 'Unable to find last revision.';
    events.warning(deployment, 'DeploymentRollbackRevisionNotFound', message);
  } else if (target === newSet) {
    const message = `The rollback revision contains the same template as current deployment "${name}"`;
    events.warning(deployment, 'DeploymentRollbackTemplateUnchanged', message);
  } else {
    const restored = withoutRequest(rolledBackTo(deployment, target));
    yield* client.update(restored, `Asked to roll back to revision ${revision}`);
    return events.normal(deployment, 'DeploymentRollback', `Rolled back deployment "${name}" to revision ${revision}`);
  }
  yield* client.update(withoutRequest(deployment), 'There is nothing to roll back to');
}

function withoutRequest(deployment: Deployment): Deployment {
  const { [ROLLBACK_TO]: _, ...annotations } = deployment.metadata.annotations ?? {};
  return { ...withMeta(deployment, { annotations }), spec: { ...deployment.spec, rollbackTo: undefined } };
}

const byRevision = (a: ReplicaSet, b: ReplicaSet): number => revisionOf(a) - revisionOf(b);

const isEmpty = ({ metadata, spec, status }: ReplicaSet): boolean =>
  spec.replicas === 0 && status.replicas === 0 && status.observedGeneration === metadata.generation;
