import { SECOND } from '../kernel/task.ts';
import { memoized } from '../util/memoize.ts';
import { conditionOf, holds, isDeleting } from './meta.ts';
import { milli } from './quantity.ts';
import { timeOf } from './time.ts';
import type { Container, Pod, PodSpec, Taint, Toleration } from './types/index.ts';

export const isFinished = ({ status }: Pod): boolean => status.phase === 'Succeeded' || status.phase === 'Failed';

export const isActive = (pod: Pod): boolean => !isFinished(pod) && !isDeleting(pod);

export const isReady = (pod: Pod): boolean => holds(pod.status, 'Ready');

/** When the pod has been Ready for `minReadySeconds`. Infinity while it is not Ready. */
export function availableAt(pod: Pod, minReadySeconds = 0): number {
  const ready = conditionOf(pod.status, 'Ready');
  return ready?.status === 'True' ? timeOf(ready.lastTransitionTime) + minReadySeconds * SECOND : Infinity;
}

export const isAvailable = (pod: Pod, minReadySeconds: number | undefined, now: number): boolean =>
  minReadySeconds ? availableAt(pod, minReadySeconds) <= now : isReady(pod);

const SYSTEM_CRITICAL_PRIORITY = 2_000_000_000;

export const isCritical = ({ spec }: Pod): boolean => (spec.priority ?? 0) >= SYSTEM_CRITICAL_PRIORITY;

export const isSidecar = (container: Container): boolean => container.restartPolicy === 'Always';

export const allContainers = (spec: PodSpec): Container[] => [...(spec.initContainers ?? []), ...spec.containers];

/** With the ephemeral ones. */
export const everyContainer = (spec: PodSpec): Container[] => [
  ...allContainers(spec),
  ...(spec.ephemeralContainers ?? []),
];

export function tolerates(toleration: Toleration, taint: Taint): boolean {
  if (toleration.effect && toleration.effect !== taint.effect) return false;
  if (toleration.key && toleration.key !== taint.key) return false;
  return toleration.operator === 'Exists' || (toleration.value ?? '') === (taint.value ?? '');
}

/** What a pod takes of each resource, in thousandths: its containers together, or its largest init container. */
export function podResources(spec: PodSpec, side: Side = 'requests'): ReadonlyMap<string, number> {
  const isPlain = !spec.initContainers && !spec.resources && !spec.overhead;
  return isPlain ? resourcesOf(spec.containers)[side] : addUp(spec, side);
}

type Side = 'requests' | 'limits';

const resourcesOf = memoized((containers: Container[]) => ({
  requests: addUp({ containers }, 'requests'),
  limits: addUp({ containers }, 'limits'),
}));

function addUp(spec: PodSpec, side: Side): Map<string, number> {
  const amounts = (container: Container): [string, string][] => Object.entries(container.resources?.[side] ?? {});
  const total = new Map<string, number>();
  const add = (name: string, amount: string): unknown => total.set(name, (total.get(name) ?? 0) + milli(amount));
  const peaks: [string, number][] = [];
  for (const container of spec.initContainers ?? []) {
    for (const [name, amount] of amounts(container)) {
      if (isSidecar(container)) add(name, amount);
      else peaks.push([name, (total.get(name) ?? 0) + milli(amount)]);
    }
  }
  for (const container of spec.containers) for (const [name, amount] of amounts(container)) add(name, amount);
  for (const [name, peak] of peaks) total.set(name, Math.max(total.get(name) ?? 0, peak));
  for (const [name, amount] of Object.entries(spec.resources?.[side] ?? {})) total.set(name, milli(amount));
  for (const [name, amount] of Object.entries(spec.overhead ?? {})) add(name, amount);
  return total;
}

/** The action of a container's first restart rule that matches the exit code. */
export const restartRuleFor = ({ restartPolicyRules }: Container, code: number): string | undefined =>
  restartPolicyRules?.find(
    ({ exitCodes }) => (exitCodes?.values?.includes(code) ?? false) === (exitCodes?.operator === 'In'),
  )?.action;

/** Upstream's ContainerShouldRestart. */
export function restartsAfter(spec: PodSpec, container: Container, code: number): boolean {
  const policy = container.restartPolicy ?? spec.restartPolicy;
  return (
    restartRuleFor(container, code) !== undefined || (policy !== 'Never' && (code !== 0 || policy !== 'OnFailure'))
  );
}

export const mayRestartAll = (spec: PodSpec): boolean =>
  allContainers(spec).some(({ restartPolicyRules }) =>
    restartPolicyRules?.some(({ action }) => action === 'RestartAllContainers'),
  );
