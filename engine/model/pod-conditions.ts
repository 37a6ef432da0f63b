import type { Release } from '../config/releases.ts';
import type { Scope } from '../kernel/scope.ts';
import { setCondition } from './meta.ts';
import { timestamp } from './time.ts';
import type { Condition, Pod } from './types/index.ts';

interface Context {
  scope: Scope;
  release: Release;
}

/** Sets a condition as the control plane does, stamped with the time and the pod's generation. */
export function withPodCondition({ scope, release }: Context, pod: Pod, condition: Condition): Pod {
  const observedGeneration = release.has('podGeneration') ? pod.metadata.generation : undefined;
  const stamped = { ...condition, observedGeneration, lastProbeTime: null, lastTransitionTime: timestamp(scope.now) };
  return { ...pod, status: { ...pod.status, conditions: setCondition(pod.status.conditions, stamped) } };
}

export const disrupted = (context: Context, pod: Pod, reason: string, message: string): Pod =>
  context.release.has('disruptionTarget')
    ? withPodCondition(context, pod, { type: 'DisruptionTarget', status: 'True', reason, message })
    : pod;
