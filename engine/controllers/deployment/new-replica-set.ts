import { SyncError } from '../../client/work-queue.ts';
import type { Task } from '../../kernel/task.ts';
import { ApiError, attempt } from '../../model/errors.ts';
import { matches, mergeLabels } from '../../model/labels.ts';
import { conditionOf, controllerOf, controllerReference, toKey, withMeta } from '../../model/meta.ts';
import {
  equalIgnoringHash,
  REVISION,
  REVISION_HISTORY,
  revisionOf,
  sharedAnnotations,
  TEMPLATE_HASH,
} from '../../model/templates.ts';
import type { Draft, Labels, ReplicaSet } from '../../model/types/index.ts';
import { isEqual } from '../../util/json.ts';
import { isNamespaceTerminating } from '../shared/pod-control.ts';
import { adlerHash, fnvHash, safeEncode } from '../shared/template-hash.ts';
import { withProgress } from './progress.ts';
import type { Rollout } from './rollout.ts';
import { nameTaken } from './waits.ts';

const MAX_REVISION_HISTORY_LENGTH = 2000;
const MAX_NAME_LENGTH = 253;

/** Gives the new ReplicaSet, if there is one, the latest revision and the Deployment's annotations. */
export function* syncNewReplicaSet(rollout: Rollout): Task {
  const { deployment, newSet } = rollout;
  if (!newSet) return;
  const { minReadySeconds } = deployment.spec;
  const annotations = annotationsFor(rollout);
  const hasSameMinReady = (newSet.spec.minReadySeconds ?? 0) === (minReadySeconds ?? 0);
  if (!hasSameMinReady || !isEqual(annotations, newSet.metadata.annotations)) {
    const next = { ...withMeta(newSet, { annotations }), spec: { ...newSet.spec, minReadySeconds } };
    yield* rollout.update(next, `It has the Deployment's template, so it is revision ${revisionOf(next)}`);
  }
  const found = `Found new replica set "${newSet.metadata.name}"`;
  const status = conditionOf(deployment.status, 'Progressing')
    ? deployment.status
    : withProgress(rollout, deployment.status, 'True', 'FoundNewReplicaSet', found);
  yield* rollout.writeStatus(status, found, annotations[REVISION]);
}

export function* createNewReplicaSet(rollout: Rollout, replicas: number, reason: string): Task {
  const { deployment } = rollout;
  const { client, events } = rollout.context;
  const draft = draftReplicaSet(rollout, replicas);
  const { name } = draft.metadata;
  const created = yield* attempt(client.create<ReplicaSet>(draft, reason));
  if (created instanceof ApiError) {
    if (created.reason === 'AlreadyExists') throw yield* collided(rollout, name, created);
    if (isNamespaceTerminating(created)) throw created;
    const message = `Failed to create new replica set "${name}": ${created.message}`;
    events.warning(deployment, 'ReplicaSetCreateError', message);
    const status = withProgress(rollout, deployment.status, 'False', 'ReplicaSetCreateError', message);
    yield* attempt(rollout.writeStatus(status, message));
    throw created;
  }
  rollout.newSet = created;
  if (replicas > 0) rollout.reportScaling(name, undefined, replicas);
  const message = `Created new replica set "${name}"`;
  const status = withProgress(rollout, deployment.status, 'True', 'NewReplicaSetCreated', message);
  yield* rollout.writeStatus(status, message, draft.metadata.annotations?.[REVISION]);
}

/** Gives the error that ends the sync. On releases with a collision count, the retry gets another name. */
function* collided(rollout: Rollout, name: string, refusal: ApiError): Task<ApiError> {
  const { context, deployment } = rollout;
  const holder = context.informers.of('ReplicaSet').get(toKey(deployment.metadata.namespace, name));
  const isOwn =
    holder &&
    controllerOf(holder)?.uid === deployment.metadata.uid &&
    equalIgnoringHash(holder.spec.template, deployment.spec.template);
  if (!holder || isOwn) return refusal;
  if (!context.release.has('collisionSafeTemplateHash')) return new SyncError(refusal, nameTaken(deployment, holder));
  const collisionCount = (deployment.status.collisionCount ?? 0) + 1;
  yield* rollout.writeStatus({ ...deployment.status, collisionCount }, `The name ${name} is taken: hash again`);
  return refusal;
}

function draftReplicaSet(rollout: Rollout, replicas: number): Draft<ReplicaSet> & { metadata: { name: string } } {
  const { release } = rollout.context;
  const { metadata, spec, status, apiVersion } = rollout.deployment;
  const { selector, template, minReadySeconds } = spec;
  const hash = release.has('collisionSafeTemplateHash')
    ? fnvHash(template, status.collisionCount)
    : adlerHash(template);
  const suffix = `-${release.has('encodedHashInName') ? safeEncode(hash) : hash}`;
  const hashLabel = { [TEMPLATE_HASH]: release.has('encodedHashInLabel') ? safeEncode(hash) : hash };
  const labels = mergeLabels(template.metadata?.labels, hashLabel);
  return {
    kind: 'ReplicaSet',
    apiVersion: rollout.context.api.discovery.byKind('ReplicaSet')?.versions[0] ?? apiVersion,
    metadata: {
      name:
        metadata.name.slice(0, release.has('replicaSetNameShortened') ? MAX_NAME_LENGTH - suffix.length : undefined) +
        suffix,
      namespace: metadata.namespace,
      labels,
      annotations: { ...rollout.sizeAnnotations, ...annotationsFor(rollout) },
      ownerReferences: release.has('workloadControllerRef') ? [controllerReference(rollout.deployment)] : undefined,
    },
    spec: {
      replicas,
      minReadySeconds,
      selector: { ...selector, matchLabels: mergeLabels(selector.matchLabels, hashLabel) },
      template: { ...template, metadata: { ...template.metadata, labels } },
    },
  };
}

/** A ReplicaSet that becomes the new one again takes the next revision, and lists the ones that it had. */
function annotationsFor({ deployment, newSet, oldSets }: Rollout): Labels {
  const [own, shared] = [newSet?.metadata.annotations, sharedAnnotations(deployment)];
  const annotations = own && matches({ matchLabels: shared }, own) ? own : { ...own, ...shared };
  const revision = Math.max(0, ...oldSets.map(revisionOf)) + 1;
  if (newSet && revisionOf(newSet) >= revision) return annotations;
  const history = [annotations[REVISION_HISTORY], annotations[REVISION]].flatMap((text) => text?.split(',') ?? []);
  while (history.join(',').length > MAX_REVISION_HISTORY_LENGTH) history.shift();
  return {
    ...annotations,
    [REVISION]: String(revision),
    ...(history.length > 0 && { [REVISION_HISTORY]: history.join(',') }),
  };
}
