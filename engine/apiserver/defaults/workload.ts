import type { DaemonSet, Deployment, ReplicaSet, StatefulSet } from '../../model/types/index.ts';
import { fill, refine } from './fill.ts';

export type Workload = ReplicaSet | Deployment | DaemonSet | StatefulSet;

export const isFirstBeta = (apiVersion: string): boolean => apiVersion.endsWith('/v1beta1');

export const updateTypeOf = ({ apiVersion }: Workload): 'OnDelete' | 'RollingUpdate' =>
  isFirstBeta(apiVersion) ? 'OnDelete' : 'RollingUpdate';

/** The first beta versions took the selector and the labels from the template. */
export function withTemplateLabels<T extends Workload>(workload: T): T {
  const labels = workload.spec.template.metadata?.labels;
  if (!isFirstBeta(workload.apiVersion) || !labels) return workload;
  const spec = workload.spec.selector ? workload.spec : { ...workload.spec, selector: { matchLabels: labels } };
  return { ...workload, metadata: fill(workload.metadata, { labels }), spec };
}

export function withSpec<T extends { spec: object }>(
  object: T,
  filled: T['spec'],
  changes: Parameters<typeof refine<T['spec']>>[1],
): T {
  const spec = refine(filled, changes);
  return spec === object.spec ? object : { ...object, spec };
}

export function rolling<T extends { type: string; rollingUpdate?: object }>(
  strategy: T,
  limits: T['rollingUpdate'] & object,
): T {
  if (strategy.type && strategy.type !== 'RollingUpdate') return strategy;
  const rollingUpdate = fill(strategy.rollingUpdate ?? {}, limits);
  if (strategy.type && rollingUpdate === strategy.rollingUpdate) return strategy;
  return { ...strategy, type: 'RollingUpdate', rollingUpdate };
}
