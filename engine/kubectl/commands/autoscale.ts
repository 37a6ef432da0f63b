import { groupKindOf } from '../../model/group-kind.ts';
import type { Command } from '../command.ts';
import { Failure } from '../errors.ts';
import { FILE_FLAGS, type Flag, int32, text } from '../flags.ts';
import { createGenerated, GENERATE_FLAGS, NAME } from '../generating.ts';
import { groupVersionResource, resolve, resourceOf } from '../resolve.ts';
import { RECORD, UNMODELLED } from '../writing.ts';

const MIN = int32('min', 'The fewest replicas.', -1);
const MAX = int32('max', 'The most replicas. Required.', -1);
const CPU_PERCENT: Flag<number> = {
  ...int32('cpu-percent', "The average CPU use to aim for, as a percentage of the pods' requests.", -1),
  deprecated: {
    by: 'cpuPercentDeprecated',
    advice:
      "Use --cpu with percentage or resource quantity format (e.g., '70%' for utilization or '500m' for milliCPU).",
  },
};
const CPU = text('cpu', 'The average CPU use to aim for, such as 70% or 500m.');

export const autoscale: Command = {
  summary: 'Create a HorizontalPodAutoscaler for a workload.',
  usage: '(-f FILENAME | TYPE NAME | TYPE/NAME) [--min=MINPODS] --max=MAXPODS [--cpu=CPU]',
  flags: [...GENERATE_FLAGS, ...FILE_FLAGS, RECORD, NAME, MIN, MAX, CPU_PERCENT, CPU],
  required: [MAX],
  unmodelled: `${UNMODELLED} memory`,
  takes: 'any',
  *run(call) {
    const [min, max] = [call.get(MIN), call.get(MAX)];
    if (max < 1) throw new Failure(`--max=MAXPODS is required and must be at least 1, max: ${max}`);
    if (max < min)
      throw new Failure(`--max=MAXPODS must be larger or equal to --min=MINPODS, max: ${max}, min: ${min}`);
    if (call.given(CPU_PERCENT) && call.given(CPU)) throw new Failure('--cpu-percent and --cpu are mutually exclusive');
    const cpu = call.get(CPU_PERCENT) > 0 ? `${call.get(CPU_PERCENT)}%` : call.get(CPU);
    const metrics = cpu ? [{ type: 'Resource', resource: { name: 'cpu', target: cpuTarget(cpu) } }] : undefined;

    yield* call.each(yield* resolve(call), function* (object) {
      const { apiVersion, kind, metadata } = object;
      if (!call.discovery.byKind(groupKindOf(object))?.scale)
        throw new Failure(
          `cannot autoscale a ${kind}: could not find scale subresource for ${groupVersionResource(resourceOf(call, groupKindOf(object)))} in discovery information`,
        );
      const scaleTargetRef = { apiVersion, kind, name: metadata.name };
      const autoscaler = {
        kind: 'HorizontalPodAutoscaler',
        metadata: { name: call.get(NAME) || metadata.name },
        spec: { scaleTargetRef, minReplicas: min > 0 ? min : undefined, maxReplicas: max, metrics },
        status: { currentMetrics: null, desiredReplicas: 0 },
      };
      yield* createGenerated(call, autoscaler, 'autoscaled');
    });
  },
};

/** A bare number is in millicores. */
const cpuTarget = (cpu: string): unknown =>
  /^\d+%$/.test(cpu)
    ? { type: 'Utilization', averageUtilization: parseInt(cpu, 10) }
    : { type: 'AverageValue', averageValue: /^[\d.]+$/.test(cpu) ? `${cpu}m` : cpu };
