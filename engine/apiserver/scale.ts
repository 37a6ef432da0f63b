// The scale subresource: a small object of its own, through which any scalable kind is read and resized.
import { badRequest, noSuchResource } from '../model/errors.ts';
import { formatSelector } from '../model/labels.ts';
import { withMeta } from '../model/meta.ts';
import type { Body } from '../model/request.ts';
import { scaleOf, withReplicas } from '../model/scale.ts';
import type { ApiObject } from '../model/types/index.ts';
import { textAt, valueAt } from '../util/json.ts';
import { jsonAfter } from './decode.ts';
import { column, type Kind } from './kinds/kind.ts';

export const SCALE: Kind = {
  names: { kind: 'Scale' },
  served: [['autoscaling/v1']],
  columns: [
    column('Desired', ({ spec }) => Number(valueAt(spec, 'replicas') ?? 0)),
    column('Available', ({ status }) => Number(valueAt(status, 'replicas'))),
  ],
};

export function toScale(object: ApiObject, { scale }: Kind): ApiObject {
  if (!scale) throw noSuchResource();
  const { name, namespace, uid, resourceVersion, creationTimestamp } = object.metadata;
  const { desired, current, selector } = scaleOf(object, scale);
  return {
    apiVersion: 'autoscaling/v1',
    kind: 'Scale',
    metadata: { name, namespace, uid, resourceVersion, creationTimestamp },
    spec: { replicas: desired || undefined },
    status: { replicas: current, selector: formatSelector(selector) || undefined },
  };
}

/** The object after a write to its scale. */
export function rescaled(object: ApiObject, rules: Kind, body: Body | undefined): ApiObject {
  if (!rules.scale) throw noSuchResource();
  const wanted = jsonAfter(toScale(object, rules), body);
  const replicas = valueAt(wanted, 'spec', 'replicas') ?? 0;
  if (typeof replicas !== 'number')
    throw badRequest('Scale in version "v1" cannot be handled as a Scale: spec.replicas must be a number');
  const resourceVersion = textAt(wanted, 'metadata', 'resourceVersion');
  return withMeta(withReplicas(object, rules.scale, replicas), { resourceVersion });
}
