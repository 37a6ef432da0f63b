import type { Condition } from '../../model/types/index.ts';

/** By reason: the condition that it sets, and its message or the start of it. */
const CONDITIONS = {
  FailedGetScale: ['AbleToScale', 'False', "the HPA controller was unable to get the target's current scale: "],
  SucceededGetScale: ['AbleToScale', 'True', "the HPA controller was able to get the target's current scale"],
  SucceededRescale: ['AbleToScale', 'True', 'the HPA controller was able to update the target scale to '],
  ReadyForNewScale: ['AbleToScale', 'True', 'recommended size matches current size'],
  ScaleDownStabilized: [
    'AbleToScale',
    'True',
    'recent recommendations were higher than current one, applying the highest recent recommendation',
  ],
  ScaleUpStabilized: [
    'AbleToScale',
    'True',
    'recent recommendations were lower than current one, applying the lowest recent recommendation',
  ],
  BackoffDownscale: [
    'AbleToScale',
    'False',
    'the time since the previous scale is still within the downscale forbidden window',
  ],
  BackoffUpscale: [
    'AbleToScale',
    'False',
    'the time since the previous scale is still within the upscale forbidden window',
  ],
  ScalingDisabled: ['ScalingActive', 'False', 'scaling is disabled since the replica count of the target is zero'],
  FailedGetResourceMetric: ['ScalingActive', 'False', 'the HPA was unable to compute the replica count: '],
  ValidMetricFound: ['ScalingActive', 'True', 'the HPA was able to successfully calculate a replica count from '],
  DesiredWithinRange: ['ScalingLimited', 'False', 'the desired count is within the acceptable range'],
  TooFewReplicas: ['ScalingLimited', 'True', 'the desired replica count is less than the minimum replica count'],
  TooManyReplicas: ['ScalingLimited', 'True', 'the desired replica count is more than the maximum replica count'],
  ScaleUpLimit: [
    'ScalingLimited',
    'True',
    'the desired replica count is increasing faster than the maximum scale rate',
  ],
  ScaleDownLimit: [
    'ScalingLimited',
    'True',
    'the desired replica count is decreasing faster than the maximum scale rate',
  ],
} as const;

export type Reason = keyof typeof CONDITIONS;

export function conditionFor(reason: Reason, detail = ''): Condition {
  const [type, status, message] = CONDITIONS[reason];
  return { type, status, reason, message: message + detail };
}
