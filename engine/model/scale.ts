import { isRecord, type JsonObject, valueAt, withValueAt } from '../util/json.ts';
import { parseLabelSelector } from './selectors.ts';
import type { ApiObject, Labels, LabelSelector } from './types/index.ts';

/** Where the objects of a kind with a scale subresource keep its parts, such as `spec.replicas`. */
export interface ScalePaths {
  specReplicas: string;
  statusReplicas: string;
  selector?: string;
}

/** What the scale subresource tells of an object. */
export interface Scale {
  desired: number;
  current: number;
  selector: LabelSelector | undefined;
}

export function scaleOf(object: ApiObject, paths: ScalePaths): Scale {
  const at = (path = ''): unknown => valueAt(object, ...path.split('.'));
  return {
    desired: Number(at(paths.specReplicas) ?? 0),
    current: Number(at(paths.statusReplicas) ?? 0),
    selector: toSelector(at(paths.selector)),
  };
}

export function withReplicas<T extends ApiObject>(object: T, { specReplicas }: ScalePaths, replicas: number): T {
  return { ...object, spec: withValueAt(object.spec, specReplicas.split('.').slice(1), replicas) };
}

/** A custom resource keeps its selector as text, and a ReplicationController as plain labels. */
function toSelector(value: unknown): LabelSelector | undefined {
  if (typeof value === 'string') return value ? parseLabelSelector(value) : undefined;
  if (!isRecord(value)) return undefined;
  return isLabels(value) ? { matchLabels: value } : value;
}

const isLabels = (value: JsonObject): value is Labels => Object.values(value).every((item) => typeof item === 'string');
