import { isEqual, isList, isRecord, type JsonObject, valueAt } from '../util/json.ts';
import { applyMergePatch } from './patch.ts';

/** Gives a manifest of an old API version the shape that its kind has today. */
export function toCurrentShape(manifest: JsonObject, kind: string, apiVersion: string): JsonObject {
  const changes = isRecord(manifest.spec) && changesFor(manifest.spec, kind, apiVersion);
  const converted = changes ? applyMergePatch(manifest, changes) : manifest;
  return isRecord(converted) ? converted : manifest;
}

/** A Deployment's request to roll back, which only the beta versions have, and today's schema therefore lacks. */
export function rollbackOf(manifest: JsonObject): { revision?: number } | undefined {
  if (manifest.kind !== 'Deployment' || !String(manifest.apiVersion).endsWith('v1beta1')) return undefined;
  const request = valueAt(manifest, 'spec', 'rollbackTo');
  if (!isRecord(request)) return undefined;
  return typeof request.revision === 'number' ? { revision: request.revision } : {};
}

function changesFor(spec: JsonObject, kind: string, apiVersion: string): JsonObject | undefined {
  switch (`${apiVersion} ${kind}`) {
    case 'extensions/v1beta1 Deployment':
    case 'apps/v1beta1 Deployment':
      return { spec: { rollbackTo: null } };
    case 'extensions/v1beta1 DaemonSet':
      return { spec: { templateGeneration: null } };
    case 'extensions/v1beta1 Job': {
      const labels = valueAt(spec, 'template', 'metadata', 'labels');
      const selector = spec.selector ?? (labels && !spec.autoSelector ? { matchLabels: labels } : null);
      return { spec: { autoSelector: null, selector, manualSelector: selector !== null && !spec.autoSelector } };
    }
    case 'policy/v1beta1 PodDisruptionBudget':
      // An empty selector matched no pod.
      return isEqual(spec.selector, {}) ? { spec: { selector: null } } : undefined;
    case 'extensions/v1beta1 HorizontalPodAutoscaler': {
      const scaleTargetRef = applyMergePatch(spec.scaleRef ?? {}, { subresource: null });
      const metrics = cpuMetrics(valueAt(spec, 'cpuUtilization', 'targetPercentage'));
      return { spec: { scaleRef: null, cpuUtilization: null, scaleTargetRef, metrics } };
    }
    case 'autoscaling/v1 HorizontalPodAutoscaler':
      return {
        spec: { targetCPUUtilizationPercentage: null, metrics: cpuMetrics(spec.targetCPUUtilizationPercentage) },
        status: { currentCPUUtilizationPercentage: null },
      };
    case 'autoscaling/v2beta1 HorizontalPodAutoscaler':
      return isList(spec.metrics) ? { spec: { metrics: spec.metrics.map(fromV2beta1) } } : undefined;
    default:
      return undefined;
  }
}

const cpuMetrics = (averageUtilization: unknown): unknown =>
  averageUtilization
    ? [{ type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization } } }]
    : undefined;

function fromV2beta1(metric: unknown): unknown {
  if (!isRecord(metric)) return metric;
  return Object.fromEntries(
    Object.entries(metric).map(([key, source]) => [key, isRecord(source) ? withTarget(source) : source]),
  );
}

function withTarget(source: JsonObject): JsonObject {
  const { targetAverageUtilization, targetAverageValue, targetValue, metricName, metricSelector, selector, ...rest } =
    source;
  if (!targetAverageUtilization && !targetAverageValue && !targetValue) return source;
  return {
    ...rest,
    describedObject: source.target,
    metric: metricName ? { name: metricName, selector: selector ?? metricSelector } : undefined,
    target: {
      type: targetAverageUtilization ? 'Utilization' : targetAverageValue ? 'AverageValue' : 'Value',
      averageUtilization: targetAverageUtilization,
      averageValue: targetAverageValue,
      value: targetValue,
    },
  };
}
