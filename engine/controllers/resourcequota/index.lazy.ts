import { WorkQueue } from '../../client/work-queue.ts';
import { MINUTE, type Task } from '../../kernel/task.ts';
import type { Index } from '../../model/collection.ts';
import { groupKindOf } from '../../model/group-kind.ts';
import { isDeleting, isKind, type Key, keyOf } from '../../model/meta.ts';
import { countsUntil, quotaKinds, takesResources } from '../../model/quota.ts';
import { asCounted, askAlike, haveSameResources } from '../../model/resize.ts';
import { NO_TOKEN_SECRETS } from '../../model/token-secrets.ts';
import type { ApiObject, ContainerStatus } from '../../model/types/index.ts';
import { isEqual } from '../../util/json.ts';
import { getOrCreate } from '../../util/memoize.ts';
import type { ControllerContext } from '../context.ts';
import { Usage } from './usage.ts';

/** Recounts what a ResourceQuota's namespace uses. Admission only ever adds to that, so this is what frees quota. */
export function startResourceQuotaController(context: ControllerContext): void {
  const { scope, release, config, informers, api, client } = context;
  const quotas = informers.of('ResourceQuota');
  const period = config['resource-quota-sync-period'];
  const workers = config['concurrent-resource-quota-syncs'];
  const queue = new WorkQueue(context, { kind: 'ResourceQuota', sync, workers });
  const watched = new Set<string>();
  const usages = new Map<Key, Usage>();

  quotas.on(({ key, old, object }) => {
    if (old?.spec !== object?.spec) usages.delete(key);
    if (!object) return;
    if (old && isEqual(old.spec, object.spec)) addAtResync(key);
    else queue.add(key);
    for (const kind of quotaKinds(object, api.discovery)) if (!watched.has(kind)) watch(kind);
  });

  function watch(kind: string): void {
    watched.add(kind);
    if (kind === 'Secret' && !release.has('noAutomaticTokenSecrets')) context.journal.notice(NO_TOKEN_SECRETS);
    api.instant.of(kind).watch(({ key, last }) => {
      for (const quota of quotas.inNamespace(last.metadata.namespace))
        usages.get(keyOf(quota))?.touch(`${kind} ${key}`);
    });
    informers.of(kind).on(({ old, object, last }) => {
      const changesScope = old && object && hasDeadline(old) !== hasDeadline(object);
      const frees =
        !object || (old && mayUseLess(old, object, scope.now)) || (changesScope && release.has('quotaFollowsScope'));
      if (!frees && !changesScope && !isDeleting(last)) return;
      for (const quota of quotas.inNamespace(last.metadata.namespace)) {
        if (!quotaKinds(quota, api.discovery).includes(kind)) continue;
        if (frees) queue.add(keyOf(quota));
        else addAtResync(keyOf(quota));
      }
    });
  }

  /** Upstream recounts in each period. Only the recounts that can find something are run. */
  function addAtResync(key: Key): void {
    if (queue.dueAt(key) !== undefined) return;
    queue.addAfter(
      key,
      period - ((scope.now - context.startedAt) % period),
      `It is recounted every ${period / MINUTE} minutes`,
    );
  }

  function* sync(key: Key): Task {
    const quota = quotas.get(key);
    if (!quota) return;
    const terminating = informers.of('Pod').by(deletingByNamespace, quota.metadata.namespace ?? '');
    if (terminating.some((pod) => countsUntil(pod) >= scope.now)) addAtResync(key);
    const kinds = quotaKinds(quota, api.discovery);
    // A custom kind may have come since the last sync.
    if (!isEqual(usages.get(key)?.kinds, kinds)) usages.delete(key);
    for (const kind of kinds) if (!watched.has(kind)) watch(kind);
    const usage = getOrCreate(usages, key, () => new Usage(quota, kinds, api.instant, api.discovery));
    const { hard } = quota.spec;
    const status = { hard, used: hard && usage.at(scope.now) };
    // A kind that is not served yet is found by a later recount.
    if (Object.keys(hard ?? {}).some((name) => name.startsWith('count/') && !status.used?.[name])) addAtResync(key);
    if (isEqual(status, quota.status)) return;
    const amounts = Object.entries(status.used ?? {}).map(([name, used]) => `${name} ${used} of ${hard?.[name]}`);
    yield* client.updateStatus({ ...quota, status }, `A recount finds ${amounts.join(', ') || 'nothing'}`);
  }
}

const deletingByNamespace: Index<ApiObject> = (object) => (isDeleting(object) ? object.metadata.namespace : undefined);

const hasDeadline = (object: ApiObject): boolean =>
  isKind(object, 'Pod') && object.spec.activeDeadlineSeconds !== undefined;

const mayUseLess = (old: ApiObject, object: ApiObject, now: number): boolean =>
  isKind(old, 'Pod') && isKind(object, 'Pod')
    ? (takesResources(old, now) && !takesResources(object, now)) ||
      !askAlike(asCounted(old).spec, asCounted(object).spec) ||
      !holdAlike(old.status.containerStatuses, object.status.containerStatuses) ||
      !holdAlike(old.status.initContainerStatuses, object.status.initContainerStatuses)
    : ['Service', 'PersistentVolumeClaim'].includes(groupKindOf(object)) && !isEqual(old.spec, object.spec);

/** Meant for resizes, but a container's first start also gives its status resources, and so sets off a recount. */
const holdAlike = (old: ContainerStatus[] | undefined, statuses: ContainerStatus[] | undefined): boolean =>
  !old || !statuses || haveSameResources(old, statuses);
