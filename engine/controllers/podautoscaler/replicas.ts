import type { Flags } from '../../config/flags.ts';
import { conditionOf, isDeleting } from '../../model/meta.ts';
import { isSidecar } from '../../model/pods.ts';
import { formatQuantity, milli } from '../../model/quantity.ts';
import { timeOf } from '../../model/time.ts';
import type { Container, HorizontalPodAutoscaler, MetricValue, Pod } from '../../model/types/index.ts';

/** A workload's pods, and the millicores of those that have metrics. */
export interface Sample {
  replicas: number;
  pods: Pod[];
  usage: Map<Pod, number>;
  now: number;
  behavior: HorizontalPodAutoscaler['spec']['behavior'];
}

export interface Proposal {
  replicas: number;
  current: MetricValue;
}

/** The replicas that would bring CPU use to its target, or upstream's error: its ReplicaCalculator. */
export function proposeReplicas(
  { replicas, pods, usage, now, behavior }: Sample,
  target: MetricValue,
  flags: Flags['controllerManager'],
): Proposal | string {
  if (usage.size === 0) return 'unable to get metrics for resource cpu: no metrics returned from resource metrics API';
  const counted = pods.filter((pod) => !isDeleting(pod) && pod.status.phase !== 'Failed');
  const isUnready = (pod: Pod): boolean =>
    pod.status.phase === 'Pending' || (usage.has(pod) && isStarting(pod, now, flags));
  const unready = counted.filter(isUnready);
  const measured = counted.filter((pod) => usage.has(pod) && !isUnready(pod));
  const missing = counted.filter((pod) => !usage.has(pod) && !isUnready(pod));
  if (measured.length === 0) return 'did not receive metrics for targeted pods (pods might be unready)';
  const { averageUtilization: percent, averageValue } = target;
  const problem = percent === undefined ? undefined : pods.map(missingRequest).find(Boolean);
  if (problem) return problem;

  const goal = percent ?? milli(averageValue);
  /** In the target's unit: a percentage of requests, or millicores a pod. */
  const level = (millicores: number, among: Pod[]): number =>
    Math.floor(percent === undefined ? millicores / among.length : (millicores * 100) / sum(among, cpuRequest));
  const used = sum(measured, (pod) => usage.get(pod) ?? 0);
  const ratio = level(used, measured) / goal;
  const current = {
    averageValue: formatQuantity(Math.floor(used / measured.length)),
    averageUtilization: percent && level(used, measured),
  };

  // To be cautious, a pod without a usable metric counts as idle when scaling up, and as busy when scaling down.
  const busy = (pod: Pod): number =>
    percent === undefined ? goal : Math.floor((cpuRequest(pod) * Math.max(100, percent)) / 100);
  const assumed = ratio > 1 ? [...measured, ...missing, ...unready] : [...measured, ...missing];
  const cautious = level(used + (ratio < 1 ? sum(missing, busy) : 0), assumed) / goal;
  const proposed = Math.ceil(cautious * assumed.length);
  const turned =
    assumed.length > measured.length &&
    (ratio > 1 ? cautious < 1 || proposed < replicas : cautious > 1 || proposed > replicas);
  const own = (cautious > 1 ? behavior?.scaleUp : behavior?.scaleDown)?.tolerance;
  const tolerance = own === undefined ? flags['horizontal-pod-autoscaler-tolerance'] : milli(own) / 1000;
  const tolerated = ratio === 1 || (cautious >= 1 - tolerance && cautious <= 1 + tolerance);
  return { replicas: turned || tolerated ? replicas : proposed, current };
}

/** CPU use says nothing of the load until a pod has first been Ready. */
function isStarting({ status }: Pod, now: number, flags: Flags['controllerManager']): boolean {
  const ready = conditionOf(status, 'Ready');
  if (!ready || !status.startTime) return true;
  const start = timeOf(status.startTime);
  const isNew = now < start + flags['horizontal-pod-autoscaler-cpu-initialization-period'];
  const delay = flags['horizontal-pod-autoscaler-initial-readiness-delay'];
  const neverReady = timeOf(ready.lastTransitionTime) < start + delay;
  return ready.status === 'False' && (isNew || neverReady);
}

const longRunningContainers = ({ spec }: Pod): Container[] => [
  ...spec.containers,
  ...(spec.initContainers ?? []).filter(isSidecar),
];

const cpuRequest = (pod: Pod): number =>
  milli(pod.spec.resources?.requests?.cpu) ||
  sum(longRunningContainers(pod), ({ resources }) => milli(resources?.requests?.cpu));

function missingRequest(pod: Pod): string | undefined {
  const container = longRunningContainers(pod).find(({ resources }) => !resources?.requests?.cpu);
  if (!container && cpuRequest(pod) === 0) return 'no metrics returned matched known pods';
  if (!container || pod.spec.resources?.requests?.cpu) return undefined;
  return `missing request for cpu in container ${container.name} of Pod ${pod.metadata.name}`;
}

const sum = <T>(items: T[], amount: (item: T) => number): number =>
  items.reduce((total, item) => total + amount(item), 0);
