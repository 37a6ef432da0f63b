import { suitsNode } from '../../model/labels.ts';
import { isDeleting } from '../../model/meta.ts';
import { isCritical, isFinished, isSidecar, podResources, tolerates } from '../../model/pods.ts';
import { milli } from '../../model/quantity.ts';
import type { Container, ContainerPort, Node, Pod, PodSpec, Taint } from '../../model/types/index.ts';
import { memoized } from '../../util/memoize.ts';
import { addTo } from '../../util/totals.ts';
import { noticeTightFit } from './eviction/reserve.ts';
import type { Kubelet } from './kubelet.ts';
import type { PodWorker } from './pod/worker.ts';
import { makeRoom } from './preemption.lazy.ts';
import { retryResizes } from './resize.lazy.ts';
import { checkSysctls } from './sysctls.lazy.ts';

export type Requests = ReadonlyMap<string, number>;

export interface Refusal {
  reason: string;
  message: string;
}

const MEMORY_PRESSURE: Taint = { key: 'node.kubernetes.io/memory-pressure', effect: 'NoSchedule' };
const SHUTTING_DOWN: Refusal = { reason: 'NodeShutdown', message: 'Pod was rejected as the node is shutting down.' };

/** The kubelet's own check that a pod fits, which catches the pods that bypass the scheduler or race with it. */
export class Admission {
  /** Set once a resize has had to wait for room. */
  hasDeferred = false;
  private readonly admitted = new Map<PodWorker, Requests>();
  /** In thousandths, by resource. */
  private readonly used = new Map<string, number>();

  constructor(private readonly kubelet: Kubelet) {}

  admit(worker: PodWorker): void {
    const { pod } = worker;
    if (isFinished(pod)) return;
    const requests = requestsOf(pod);
    const isExempt = isDeleting(pod) || (this.kubelet.isTakingOver && worker.sandbox.ready);
    const refusal = isExempt ? undefined : this.check(worker, requests);
    if (refusal) return worker.reject(refusal.reason, refusal.message);
    this.count(worker, requests);
  }

  release(worker: PodWorker): void {
    const requests = this.admitted.get(worker);
    if (!requests) return;
    this.admitted.delete(worker);
    requests.forEach((amount, name) => addTo(this.used, name, -amount));
    if (this.hasDeferred) this.kubelet.scope.after(0, () => retryResizes(this.kubelet));
  }

  /** Counts a pod anew, once it has been resized. */
  reallocate(worker: PodWorker): void {
    this.release(worker);
    this.count(worker, requestsOf(worker.pod));
  }

  /** In thousandths. */
  usedOf(resource: string): number {
    return this.used.get(resource) ?? 0;
  }

  private count(worker: PodWorker, requests: Requests): void {
    this.admitted.set(worker, requests);
    requests.forEach((amount, name) => addTo(this.used, name, amount));
  }

  /** Upstream's admit handlers, in their order. */
  private check(worker: PodWorker, requests: Requests): Refusal | undefined {
    const { pod } = worker;
    const { kubelet } = this;
    return (
      this.checkPressure(pod) ??
      (pod.spec.securityContext?.sysctls ? checkSysctls(kubelet, pod.spec) : undefined) ??
      (kubelet.release.has('kubeletChecksOs') ? checkOs(pod) : undefined) ??
      this.checkPredicates(worker, requests) ??
      (kubelet.host.state.shuttingDown ? SHUTTING_DOWN : undefined)
    );
  }

  private checkPressure(pod: Pod): Refusal | undefined {
    const { evictions } = this.kubelet;
    const memory = evictions.reports('memory');
    const disk = evictions.reports('disk');
    if ((!memory && !disk) || isCritical(pod)) return undefined;
    const toleratesMemory = pod.spec.tolerations?.some((toleration) => tolerates(toleration, MEMORY_PRESSURE));
    if (!disk && (pod.status.qosClass !== 'BestEffort' || toleratesMemory)) return undefined;
    const conditions = [...(memory ? ['MemoryPressure'] : []), ...(disk ? ['DiskPressure'] : [])];
    return { reason: 'Evicted', message: `The node had condition: [${conditions.join(' ')}]. ` };
  }

  private checkPredicates(worker: PodWorker, requests: Requests): Refusal | undefined {
    const { pod } = worker;
    const { node } = this.kubelet.nodeStatus;
    if (!node) return undefined;
    let shortage: Map<string, number> | undefined;
    for (const [name, amount] of requests) {
      const used = this.used.get(name) ?? 0;
      const allocatable = node.status.allocatable?.[name];
      const capacity = milli(allocatable);
      // An extended resource that the node does not list may be one that the cluster manages.
      if (amount === 0 || allocatable === undefined) continue;
      if (used + amount <= capacity) {
        noticeTightFit(this.kubelet, name, capacity - used - amount);
        continue;
      }
      (shortage ??= new Map()).set(name, used + amount - capacity);
      if (isCritical(pod)) continue;
      const unit = name === 'cpu' ? 1 : 1000;
      const numbers = `requested: ${amount / unit}, used: ${used / unit}, capacity: ${capacity / unit}`;
      return { reason: `OutOf${name}`, message: `Node didn't have enough resource: ${name}, ${numbers}` };
    }
    return this.checkPlacement(pod, node) ?? (shortage && makeRoom(worker, this.admitted.keys(), shortage));
  }

  private checkPlacement(pod: Pod, node: Node): Refusal | undefined {
    if (!suitsNode(pod.spec, node)) return predicate('NodeAffinity', "didn't match Pod's node affinity/selector");
    if (this.portsClash(pod)) return predicate('NodePorts', "didn't have free ports for the requested pod ports");
    if (this.kubelet.release.has('kubeletChecksTaints') && !toleratesNode(pod, node))
      return predicate('TaintToleration', "had taints that the pod didn't tolerate");
    return undefined;
  }

  private portsClash(pod: Pod): boolean {
    return hostPortsOf(pod.spec).some((wanted) =>
      [...this.admitted.keys()].some((other) => hostPortsOf(other.pod.spec).some((held) => clash(held, wanted))),
    );
  }
}

const withPodCount = memoized((requests: Requests): Requests => new Map([['pods', 1000], ...requests]));

const requestsOf = ({ spec }: Pod): Requests => withPodCount(podResources(spec));

const hostPortsIn = memoized((containers: Container[]) =>
  containers.flatMap(({ ports = [] }) => ports.filter(({ hostPort }) => hostPort)),
);

const hostPortsOf = ({ containers, initContainers }: PodSpec): ContainerPort[] =>
  hostPortsIn(initContainers?.some(isSidecar) ? [...initContainers.filter(isSidecar), ...containers] : containers);

function checkOs({ metadata, spec }: Pod): Refusal | undefined {
  if ((metadata.labels?.['kubernetes.io/os'] ?? 'linux') !== 'linux')
    return {
      reason: 'PodOSSelectorNodeLabelDoesNotMatch',
      message: "Failed to admit pod as the `kubernetes.io/os` label doesn't match node label",
    };
  if ((spec.os?.name ?? 'linux') === 'linux') return undefined;
  return { reason: 'PodOSNotSupported', message: "Failed to admit pod as the OS field doesn't match node OS" };
}

function clash(a: ContainerPort, b: ContainerPort): boolean {
  const [first, second] = [a.hostIP ?? '0.0.0.0', b.hostIP ?? '0.0.0.0'];
  const sharesAddress = first === second || first === '0.0.0.0' || second === '0.0.0.0';
  return sharesAddress && a.hostPort === b.hostPort && a.protocol === b.protocol;
}

const toleratesNode = ({ spec }: Pod, { spec: { taints = [] } }: Node): boolean =>
  taints.every((taint) => taint.effect !== 'NoExecute' || spec.tolerations?.some((each) => tolerates(each, taint)));

const predicate = (reason: string, finding: string): Refusal => ({
  reason,
  message: `Predicate ${reason} failed: node(s) ${finding}`,
});
