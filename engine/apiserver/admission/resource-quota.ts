import { groupKindOf } from '../../model/group-kind.ts';
import { isKind } from '../../model/meta.ts';
import { allContainers } from '../../model/pods.ts';
import { milli } from '../../model/quantity.ts';
import { chargeFor, formatUsage, splitResource } from '../../model/quota.ts';
import type { ApiObject, Pod, ResourceQuota } from '../../model/types/index.ts';
import { compareText } from '../../util/json.ts';
import { isEnabled, type Admission } from './request.ts';

/** Refuses a write that would exceed a quota. Gives the quotas that it is charged to, with their new usage. */
export function chargeQuotas(object: ApiObject, old: ApiObject | undefined, request: Admission): ResourceQuota[] {
  const quotas = request.store.of('ResourceQuota');
  if (quotas.size === 0 || object.metadata.namespace === undefined || !isEnabled('ResourceQuota', request)) return [];
  return quotas
    .inNamespace(object.metadata.namespace)
    .map((quota) => charged(quota, object, old, request))
    .filter((quota) => quota !== undefined);
}

function charged(
  quota: ResourceQuota,
  object: ApiObject,
  old: ApiObject | undefined,
  { scope, release, discovery, forbidden }: Admission,
): ResourceQuota | undefined {
  const { name: quotaName } = quota.metadata;
  // The limits that count are those that the controller has copied to the status.
  const { hard = {}, used = {} } = quota.status;
  const enforced = { ...quota, spec: { ...quota.spec, hard } };
  const charge = chargeFor(object, enforced, discovery, scope.now);
  if (charge.size === 0) return undefined;
  const before = old && chargeFor(old, enforced, discovery, scope.now);
  const entersScope = before?.size === 0;
  if (entersScope && !release.has('quotaFollowsScope')) return undefined;
  const limited = [...charge.keys()].toSorted(compareText);
  const unspecified = isKind(object, 'Pod') && !old ? limited.flatMap((name) => lacking(object, name)) : [];
  if (unspecified.length > 0) {
    const list = release.has('quotaNamesContainers')
      ? unspecified.map(({ name, containers }) => `${name} for: ${containers.join(',')}`).join('; ')
      : unspecified.map(({ name }) => name).join(',');
    throw forbidden(`failed quota: ${quotaName}: must specify ${list}`);
  }
  // A kind without a definition is served from its first object on, so no recount can have known of it.
  const isKnown = !old && !discovery.byKind(groupKindOf(object))?.isGuessed;
  if (isKnown && limited.some((name) => used[name] === undefined))
    throw forbidden(`status unknown for quota: ${quotaName}, resources: ${limited.join(',')}`);

  const extra = (name: string): number => (charge.get(name) ?? 0) - (before?.get(name) ?? 0);
  const total = (name: string): number => milli(used[name]) + extra(name);
  const drawn = limited.filter((name) => extra(name) > 0);
  if (drawn.length === 0) return undefined;
  const exceeded = drawn.filter((name) => total(name) > milli(hard[name]));
  if (exceeded.length > 0) {
    const list = (amount: (name: string) => string | undefined): string =>
      exceeded.map((name) => `${name}=${amount(name)}`).join(',');
    const requested = list((name) => formatUsage(name, extra(name)));
    throw forbidden(
      `exceeded quota: ${quotaName}, requested: ${requested}, used: ${list((name) => used[name] ?? '0')}, limited: ${list((name) => hard[name])}`,
    );
  }
  const totals = { ...used };
  for (const name of drawn) totals[name] = formatUsage(name, total(name));
  return { ...quota, status: { hard, used: totals } };
}

/** A quota on CPU or memory obliges every container to state its own. */
function lacking({ spec }: Pod, name: string): { name: string; containers: string[] }[] {
  const { side, resource } = splitResource(name);
  if ((resource !== 'cpu' && resource !== 'memory') || spec.resources) return [];
  const silent = allContainers(spec).filter(({ resources }) => resources?.[side]?.[resource] === undefined);
  const names = silent.map((container) => container.name).toSorted(compareText);
  return names.length > 0 ? [{ name, containers: names }] : [];
}
