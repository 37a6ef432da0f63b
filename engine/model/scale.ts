import { isRecord, type JsonObject, valueAt, withValueAt } from '../util/json.ts';
import { remembering } from '../util/memoize.ts';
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

const stepsOf = remembering((path: string): readonly string[] => path.split('.'));
const at = (object: ApiObject, path = ''): unknown => valueAt(object, ...stepsOf(path));

export const specReplicasOf = (object: ApiObject, paths: ScalePaths): number =>
  Number(at(object, paths.specReplicas) ?? 0);

export const scaleOf = (object: ApiObject, paths: ScalePaths): Scale => ({
  desired: specReplicasOf(object, paths),
  current: Number(at(object, paths.statusReplicas) ?? 0),
  selector: toSelector(at(object, paths.selector)),
});

export function withReplicas<T extends ApiObject>(object: T, { specReplicas }: ScalePaths, replicas: number): T {
  return { ...object, spec: withValueAt(object.spec, stepsOf(specReplicas).slice(1), replicas) };
}

/** A custom resource keeps its selector as text, and a ReplicationController as plain labels. */
function toSelector(value: unknown): LabelSelector | undefined {
  if (typeof value === 'string') return value ? parseLabelSelector(value) : undefined;
  if (!isRecord(value)) return undefined;
  return isLabels(value) ? { matchLabels: value } : value;
}

const isLabels = (value: JsonObject): value is Labels => Object.values(value).every((item) => typeof item === 'string');
