import type { ApiObject, Deployment, ReplicaSet, ReplicationController, StatefulSet } from './types/index.ts';

/** The kinds with a scale subresource. */
export type Scalable = Deployment | ReplicaSet | ReplicationController | StatefulSet;

export const SCALABLE_KINDS = ['Deployment', 'ReplicaSet', 'ReplicationController', 'StatefulSet'];

export const isScalable = (object: ApiObject | undefined): object is Scalable =>
  SCALABLE_KINDS.includes(object?.kind ?? '');
