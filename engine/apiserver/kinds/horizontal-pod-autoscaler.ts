import { metricsOf, NONE, type Viewer } from '../../model/cells.ts';
import { applyMergePatch } from '../../model/patch.ts';
import { milli } from '../../model/quantity.ts';
import type { HorizontalPodAutoscaler } from '../../model/types/index.ts';
import { isList, isRecord, type JsonObject, valueAt } from '../../util/json.ts';
import { fill, refine } from '../defaults/fill.ts';
import { Field } from '../validation/field.ts';
import { checkCounts } from '../validation/status.ts';
import { AGE, column, type Kind } from './kind.ts';

export const horizontalPodAutoscaler: Kind<HorizontalPodAutoscaler> = {
  names: { kind: 'HorizontalPodAutoscaler', short: ['hpa'], categories: ['all'] },
  served: [
    ['autoscaling/v2', 'autoscalingV2'],
    ['autoscaling/v2beta2', 'autoscalingV2beta2', 'autoscalingV2beta2Removed'],
    ['autoscaling/v2beta1', 'autoscalingV2beta1', 'autoscalingV2beta1Removed'],
    ['autoscaling/v1'],
    ['extensions/v1beta1', undefined, 'extensionsJobsRemoved'],
  ],
  generation: false,
  convert,
  initialStatus: () => ({ desiredReplicas: 0, currentMetrics: null }),
  setDefaults: (autoscaler) => refine(autoscaler, { spec: defaultSpec }),
  validate,
  validateStatus: (root, { status }) => checkCounts(root, status),
  columns: [
    column('Reference', ({ spec: { scaleTargetRef } }) => `${scaleTargetRef.kind}/${scaleTargetRef.name}`),
    column('Targets', targetsText),
    column('MinPods', ({ spec }) => spec.minReplicas ?? 1),
    column('MaxPods', ({ spec }) => spec.maxReplicas),
    column('Replicas', ({ status }) => status.currentReplicas ?? 0),
    AGE,
  ],
};

function convert(spec: JsonObject, apiVersion: string): JsonObject | undefined {
  if (apiVersion === 'extensions/v1beta1') {
    const scaleTargetRef = applyMergePatch(spec.scaleRef ?? {}, { subresource: null });
    const metrics = cpuMetrics(valueAt(spec, 'cpuUtilization', 'targetPercentage'));
    return { spec: { scaleRef: null, cpuUtilization: null, scaleTargetRef, metrics } };
  }
  if (apiVersion === 'autoscaling/v1')
    return {
      spec: { targetCPUUtilizationPercentage: null, metrics: cpuMetrics(spec.targetCPUUtilizationPercentage) },
      status: { currentCPUUtilizationPercentage: null },
    };
  if (apiVersion !== 'autoscaling/v2beta1' || !isList(spec.metrics)) return undefined;
  return { spec: { metrics: spec.metrics.map(fromV2beta1) } };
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

function defaultSpec(spec: HorizontalPodAutoscaler['spec']): HorizontalPodAutoscaler['spec'] {
  const percent = { type: 'Percent', value: 100, periodSeconds: 15 } as const;
  const filled = fill(spec, {
    minReplicas: 1,
    metrics: [{ type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 80 } } }],
  });
  return refine(filled, {
    behavior: ({ scaleUp, scaleDown }) => ({
      scaleUp: {
        stabilizationWindowSeconds: 0,
        selectPolicy: 'Max',
        policies: [{ type: 'Pods', value: 4, periodSeconds: 15 }, percent],
        ...scaleUp,
      },
      scaleDown: { selectPolicy: 'Max', policies: [percent], ...scaleDown },
    }),
  });
}

function validate(root: Field, { spec }: HorizontalPodAutoscaler): void {
  const field = root.at('spec');
  const { minReplicas = 1, maxReplicas } = spec;
  if (minReplicas < 1) field.at('minReplicas').invalid(minReplicas, 'must be greater than or equal to 1');
  if (maxReplicas < 1) field.at('maxReplicas').invalid(maxReplicas, 'must be greater than 0');
  if (maxReplicas < minReplicas)
    field.at('maxReplicas').invalid(maxReplicas, 'must be greater than or equal to `minReplicas`');
  for (const name of ['kind', 'name'] as const)
    if (!spec.scaleTargetRef[name]) field.at('scaleTargetRef', name).required();
  field.each('metrics', spec.metrics, (at, { type, resource }) => {
    at.at('type').oneOf(type, ['ContainerResource', 'External', 'Object', 'Pods', 'Resource']);
    if (type !== 'Resource') return;
    if (!resource) return at.at('resource').required('must populate information for the given metric source');
    const { averageUtilization, averageValue } = resource.target;
    const target = at.at('resource', 'target');
    if (averageUtilization === undefined && averageValue === undefined)
      target.at('averageUtilization').required('must set either a target raw value or a target utilization');
    if ((averageUtilization ?? 1) < 1)
      target.at('averageUtilization').invalid(averageUtilization, 'must be greater than 0');
    if (averageValue && milli(averageValue) <= 0) target.at('averageValue').invalid(averageValue, 'must be positive');
  });
  for (const name of ['scaleUp', 'scaleDown'] as const) {
    const rules = field.at('behavior', name);
    rules.at('stabilizationWindowSeconds').between(spec.behavior?.[name]?.stabilizationWindowSeconds, 0, 3600);
    rules.each('policies', spec.behavior?.[name]?.policies, (at, { type, value, periodSeconds }) => {
      at.at('type').oneOf(type, ['Percent', 'Pods']);
      at.at('value').positive(value);
      at.at('periodSeconds').positive(periodSeconds);
    });
  }
}

function targetsText(autoscaler: HorizontalPodAutoscaler, { release }: Viewer): string {
  const targets = metricsOf(autoscaler).map(({ name, current, target, percent }) => {
    const used = percent ? current?.averageUtilization?.toString().concat('%') : current?.averageValue;
    return `${release.has('autoscalerTargetNames') ? `${name}: ` : ''}${used ?? '<unknown>'}/${target}`;
  });
  return targets.slice(0, 2).join(', ') + (targets.length > 2 ? ` + ${targets.length - 2} more...` : '') || NONE;
}
