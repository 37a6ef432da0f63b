import { suitsNode } from '../model/labels.ts';
import type { ContainerPort } from '../model/types/index.ts';
import { hasClaims } from '../model/volumes.ts';
import { advertise } from './cures.ts';
import type { CycleState, Filter, Rejection } from './cycle.ts';
import type { NodeInfo, Placement } from './node-info.ts';
import { isTolerated, nodeRules } from './node-rules.ts';
import type { NodeTable } from './node-table.ts';
import { podAffinityFilters } from './pod-affinity.ts';
import type { PodInfo } from './pod-info.ts';
import { spreadFilters } from './spread.ts';
import { volumeFilters } from './volumes.lazy.ts';

/** Whether one pod may go on a node. `search` visits hundreds of nodes a pod, so it does only what this pod needs. */
export class Filters {
  private readonly ruleResults: Int8Array;
  private readonly ports: Filter[];
  private readonly volumes: Filter[];
  /** The filters that most pods need none of. */
  private readonly others: Filter[];
  private readonly isPlain: boolean;
  private readonly table: NodeTable;

  constructor(private readonly cycle: CycleState) {
    const { pod, podInfo, cache } = cycle;
    this.table = cache.table;
    this.ruleResults = cache.table.ruleResultsFor(podInfo.nodeRules);
    this.ports = podInfo.hostPorts.length > 0 ? [(node) => portRejection(cycle, node)] : [];
    this.volumes = hasClaims(pod) ? volumeFilters(cycle) : [];
    this.others = this.volumes.concat(spreadFilters(cycle), podAffinityFilters(cycle));
    this.isPlain = podInfo.extended.length + this.ports.length + this.others.length + cache.nominated.size === 0;
  }

  /** Whether a node's answer depends on nothing but that node and the pods on it. */
  get isLocal(): boolean {
    return this.others.length === 0;
  }

  fits(node: NodeInfo): boolean {
    return this.fitsAt(node.index);
  }

  suitsVolumes(node: NodeInfo): boolean {
    return !firstRejection(this.volumes, node);
  }

  /** The indexes of up to `enough` nodes that fit, looking on from `start`, and where the search stopped. */
  search(start: number, enough: number): { indexes: Int32Array; end: number } {
    const { nodes, scratch } = this.table;
    let found = 0;
    let index = start;
    for (let left = nodes.length; left > 0 && found < enough; left--, index++) {
      if (index >= nodes.length) index = 0;
      if (this.fitsAt(index)) scratch.indexes[found++] = index;
    }
    return { indexes: scratch.indexes.subarray(0, found), end: index };
  }

  /** What the first filter that fails says, in upstream's order. */
  rejection(node: NodeInfo): Rejection | undefined {
    const { usable, taints, affinity } = nodeRules(this.cycle);
    const resources: Filter = () => resourceRejection(this.cycle, node);
    const { release } = this.cycle;
    const first = release.has('taintsFilteredFirst')
      ? [taints, affinity, ...this.ports, resources]
      : [resources, ...this.ports, affinity, taints];
    const filters = [usable, ...first, ...this.others];
    const combine =
      release.has('everyFilterReports') && !release.has('firstFilterReports') ? everyRejection : firstRejection;
    return this.withNominees(node, () => combine(filters, node)) ?? combine(this.others, node);
  }

  private fitsAt(index: number): boolean {
    const { cpu, memory } = this.cycle.podInfo;
    if ((this.ruleResults[index] || this.checkRules(index)) < 0 || !this.table.resources.holds(index, cpu, memory))
      return false;
    return this.isPlain || this.passesTheRest(index);
  }

  private checkRules(index: number): number {
    const node = this.table.nodes[index];
    return (this.ruleResults[index] = node && !firstRejection(Object.values(nodeRules(this.cycle)), node) ? 1 : -1);
  }

  private passesTheRest(index: number): boolean {
    const node = this.table.nodes[index];
    if (!node) return false;
    if (node.nominees.size > 0 && this.nomineesOn(node).length > 0) return !this.rejection(node);
    const hasExtended = this.cycle.podInfo.extended.every(([name, amount]) => amount <= node.free(name));
    return hasExtended && !firstRejection(this.ports, node) && !firstRejection(this.others, node);
  }

  /** The other pods that have a claim on the node's room, and that this one cannot displace. */
  private nomineesOn({ nominees }: NodeInfo): Placement[] {
    const { pod, podInfo } = this.cycle;
    return [...nominees].filter(
      (other) => other.pod.metadata.uid !== pod.metadata.uid && other.podInfo.priority >= podInfo.priority,
    );
  }

  private withNominees(node: NodeInfo, check: () => Rejection | undefined): Rejection | undefined {
    const nominees = this.nomineesOn(node);
    for (const nominee of nominees) this.cycle.cache.count(nominee, 1);
    const rejection = check();
    for (const nominee of nominees) this.cycle.cache.count(nominee, -1);
    return rejection;
  }
}

/** Upstream's preCheck: whether the node's kubelet would admit the pod as things are. It does not think of preemption. */
export function passesPreCheck(cycle: CycleState, node: NodeInfo): boolean {
  const { spec } = cycle.pod;
  const isBarred = node.node.spec.taints?.some((taint) => taint.effect === 'NoSchedule' && !isTolerated(spec, taint));
  return !isBarred && suitsNode(spec, node.node) && !portRejection(cycle, node) && !resourceRejection(cycle, node);
}

function firstRejection(filters: Filter[], node: NodeInfo): Rejection | undefined {
  for (const filter of filters) {
    const rejection = filter(node);
    if (rejection) return rejection;
  }
  return undefined;
}

function everyRejection(filters: Filter[], node: NodeInfo): Rejection | undefined {
  const all = filters.flatMap((filter) => filter(node) ?? []);
  if (all.length < 2) return all[0];
  return {
    reasons: [...new Set(all.flatMap(({ reasons }) => reasons))],
    resolvable: all.every(({ resolvable }) => resolvable),
    // Upstream keeps one plugin's name, that of the gravest, and so only what helps that one has the pod tried again.
    plugins: (all.find(({ resolvable }) => !resolvable) ?? all[0])?.plugins,
    on: all[0]?.on,
    cure: all[0]?.cure,
  };
}

function resourceRejection({ podInfo, release }: CycleState, node: NodeInfo): Rejection | undefined {
  const lacking = node.lacks(podInfo);
  const reasons = lacking.map(([name]) => `Insufficient ${name}`);
  if (node.placements.size >= node.maxPods) reasons.push('Too many pods');
  if (reasons.length === 0) return undefined;
  const isTooSmall =
    release.has('oversizedPodSkipsPreemption') && lacking.some(([name, amount]) => amount > node.allocatable(name));
  return {
    reasons,
    resolvable: !isTooSmall,
    plugins: ['NodeResourcesFit'],
    cure: () => advertise(node, podInfo),
  };
}

const PORT_TAKEN: Rejection = {
  reasons: ["node(s) didn't have free ports for the requested pod ports"],
  resolvable: true,
  plugins: ['NodePorts'],
};

function portRejection({ podInfo, release }: CycleState, node: NodeInfo): Rejection | undefined {
  const portsOf = ({ hostPorts, sidecarPorts }: PodInfo): ContainerPort[] =>
    release.has('sidecarHostPorts') ? hostPorts : hostPorts.filter((port) => !sidecarPorts.includes(port));
  for (const other of node.withHostPorts)
    if (portsOf(other.podInfo).some((taken) => portsOf(podInfo).some((port) => clash(port, taken)))) return PORT_TAKEN;
  return undefined;
}

function clash(a: ContainerPort, b: ContainerPort): boolean {
  const addresses = [a.hostIP || '0.0.0.0', b.hostIP || '0.0.0.0'];
  const shareAddress = addresses[0] === addresses[1] || addresses.includes('0.0.0.0');
  return shareAddress && a.hostPort === b.hostPort && (a.protocol ?? 'TCP') === (b.protocol ?? 'TCP');
}
