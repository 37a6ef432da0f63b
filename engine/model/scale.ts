import { isKind } from './meta.ts';
import type { ApiObject, Deployment, ReplicaSet, ReplicationController, StatefulSet } from './types/index.ts';

/** Where the objects of a kind with a scale subresource keep its parts, such as `spec.replicas`. */
export interface ScalePaths {
  specReplicas: string;
  statusReplicas: string;
  selector?: string;
}

/** The kinds with a scale subresource. */
export type Scalable = Deployment | ReplicaSet | ReplicationController | StatefulSet;

export const SCALABLE_KINDS = ['Deployment', 'ReplicaSet', 'ReplicationController', 'StatefulSet'];

export const isScalable = (object: ApiObject | undefined): object is Scalable =>
  SCALABLE_KINDS.some((kind) => isKind(object, kind));
