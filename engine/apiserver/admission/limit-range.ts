import { isKind, withMeta } from '../../model/meta.ts';
import { allContainers, podResources } from '../../model/pods.ts';
import { formatQuantity, milli } from '../../model/quantity.ts';
import type { ApiObject, Container, LimitRange, Pod, Resources } from '../../model/types/index.ts';
import { compareText } from '../../util/json.ts';
import { each, refine } from '../defaults/fill.ts';
import { listed } from '../validation/field.ts';
import { isEnabled, type Admission } from './request.ts';

type Limit = NonNullable<LimitRange['spec']['limits']>[number];

export function withLimitDefaults(pod: Pod, request: Admission): Pod {
  const limits = limitsFor(pod, request).filter(({ type }) => type === 'Container');
  if (limits.length === 0) return pod;
  const notes: string[] = [];
  const complete = (role: string) =>
    each((container: Container) => {
      let resources = container.resources ?? {};
      for (const [side, source] of [
        ['requests', 'defaultRequest'],
        ['limits', 'default'],
      ] as const) {
        const defaults = Object.fromEntries(limits.flatMap((limit) => Object.entries(limit[source] ?? {})));
        const added = Object.keys(defaults).filter((name) => resources[side]?.[name] === undefined);
        if (added.length === 0) continue;
        notes.push(`${added.toSorted(compareText).join(', ')} ${side.slice(0, -1)} for ${role} ${container.name}`);
        resources = { ...resources, [side]: { ...defaults, ...resources[side] } };
      }
      return resources === container.resources ? container : { ...container, resources };
    });
  const spec = refine(pod.spec, { containers: complete('container'), initContainers: complete('init container') });
  if (notes.length === 0) return pod;
  const note = { 'kubernetes.io/limit-ranger': `LimitRanger plugin set: ${notes.join('; ')}` };
  return withMeta({ ...pod, spec }, { annotations: { ...pod.metadata.annotations, ...note } });
}

export function checkLimits(object: ApiObject, request: Admission): void {
  if (!isKind(object, 'Pod') && !isKind(object, 'PersistentVolumeClaim')) return;
  const faults = limitsFor(object, request).flatMap((limit) =>
    subjectsOf(object, limit.type).flatMap((resources) => violations(limit, resources)),
  );
  if (faults.length > 0) throw request.forbidden(listed([...new Set(faults)]));
}

const limitsFor = ({ metadata }: ApiObject, request: Admission): Limit[] =>
  request.store
    .of('LimitRange')
    .inNamespace(metadata.namespace)
    .flatMap(({ spec }) => (isEnabled('LimitRanger', request) && spec.limits) || []);

function subjectsOf(object: ApiObject, type: string): Resources[] {
  if (isKind(object, 'PersistentVolumeClaim')) return type === object.kind ? [object.spec.resources ?? {}] : [];
  if (!isKind(object, 'Pod')) return [];
  if (type === 'Container') return allContainers(object.spec).map(({ resources = {} }) => resources);
  const total = (side: keyof Resources): Resources['limits'] =>
    Object.fromEntries(
      [...podResources(object.spec, side)].map(([name, amount]) => [name, formatQuantity(amount, name !== 'cpu')]),
    );
  return type === 'Pod' ? [{ requests: total('requests'), limits: total('limits') }] : [];
}

function violations(item: Limit, { requests, limits }: Resources): string[] {
  const { type, min = {}, max = {}, maxLimitRequestRatio = {} } = item;
  const found: string[] = [];
  for (const [name, least] of Object.entries(min)) {
    const [request, limit, rule] = [requests?.[name], limits?.[name], `minimum ${name} usage per ${type} is ${least}`];
    if (!request) found.push(`${rule}.  No request is specified`);
    else if (milli(request) < milli(least)) found.push(`${rule}, but request is ${request}`);
    else if (limit && milli(limit) < milli(least)) found.push(`${rule}, but limit is ${limit}`);
  }
  for (const [name, most] of Object.entries(max)) {
    const [request, limit, rule] = [requests?.[name], limits?.[name], `maximum ${name} usage per ${type} is ${most}`];
    if (!limit && type !== 'PersistentVolumeClaim') found.push(`${rule}.  No limit is specified`);
    else if (milli(limit) > milli(most)) found.push(`${rule}, but limit is ${limit}`);
    else if (milli(request) > milli(most)) found.push(`${rule}, but request is ${request}`);
  }
  for (const [name, most] of Object.entries(maxLimitRequestRatio)) {
    const [request, limit] = [milli(requests?.[name]), milli(limits?.[name])];
    const rule = `${name} max limit to request ratio per ${type} is ${most}`;
    const missing = request ? 'limit' : 'request';
    if (!request || !limit) found.push(`${rule}, but no ${missing} is specified or ${missing} is 0`);
    else if (limit * 1000 > milli(most) * request)
      found.push(`${rule}, but provided ratio is ${(limit / request).toFixed(6)}`);
  }
  return found;
}
