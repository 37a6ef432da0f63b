import type { ContainerPort } from '../api/types/index.ts';
import type { Cycle, Filter, Rejection } from './cycle.ts';
import type { NodeInfo, Placement } from './node-info.ts';
import { nodeRules } from './node-rules.ts';
import { podAffinityFilters } from './pod-affinity.ts';
import { spreadFilters } from './spread.ts';
import { volumeFilters } from './volumes.ts';

/** Whether one pod may go on a node. `fits` runs for hundreds of nodes a pod, so it does only what this pod needs. */
export class Filters {
  private readonly verdicts: Int8Array;
  private readonly ports: Filter[];
  /** The filters that most pods need none of. */
  private readonly others: Filter[];
  private readonly nominees = new Map<NodeInfo, Placement[]>();
  private readonly isPlain: boolean;
  private readonly rules: ReturnType<typeof nodeRules>;

  constructor(private readonly cycle: Cycle) {
    const { pod, template, cache } = cycle;
    this.rules = nodeRules(cycle);
    this.verdicts = cache.layout.verdictsOn(template.nodeRules);
    this.ports = template.hostPorts.length > 0 ? [(node) => portRejection(template.hostPorts, node)] : [];
    this.others = [...volumeFilters(cycle), ...spreadFilters(cycle), ...podAffinityFilters(cycle)];
    for (const [uid, nominee] of cache.nominated) {
      if (uid !== pod.metadata.uid && nominee.template.priority >= template.priority)
        this.nominees.set(nominee.node, [...(this.nominees.get(nominee.node) ?? []), nominee]);
    }
    this.isPlain = this.ports.length + this.others.length + this.nominees.size === 0;
  }

  fits(node: NodeInfo): boolean {
    if ((this.verdicts[node.index] || this.judge(node)) < 0 || !node.hasRoomFor(this.cycle.template)) return false;
    return this.isPlain || this.passesTheRest(node);
  }

  /** What the first filter that fails says, in upstream's order. */
  rejection(node: NodeInfo): Rejection | undefined {
    const { usable, taints, affinity } = this.rules;
    const room: Filter = () => roomRejection(this.cycle, node);
    const first = this.cycle.release.has('taintsFilteredFirst')
      ? [taints, affinity, ...this.ports, room]
      : [room, ...this.ports, affinity, taints];
    const filters = [usable, ...first, ...this.others];
    return this.withNominees(node, () => firstRejection(filters, node)) ?? firstRejection(this.others, node);
  }

  private judge(node: NodeInfo): number {
    const { usable, taints, affinity } = this.rules;
    return (this.verdicts[node.index] = (usable(node) ?? taints(node) ?? affinity(node)) ? -1 : 1);
  }

  private passesTheRest(node: NodeInfo): boolean {
    if (this.nominees.size > 0 && this.nominees.has(node)) return !this.rejection(node);
    return !firstRejection(this.ports, node) && !firstRejection(this.others, node);
  }

  private withNominees(node: NodeInfo, check: () => Rejection | undefined): Rejection | undefined {
    const nominees = this.nominees.get(node) ?? [];
    for (const nominee of nominees) this.cycle.cache.count(nominee, 1);
    const rejection = check();
    for (const nominee of nominees) this.cycle.cache.count(nominee, -1);
    return rejection;
  }
}

function firstRejection(filters: Filter[], node: NodeInfo): Rejection | undefined {
  for (const filter of filters) {
    const rejection = filter(node);
    if (rejection) return rejection;
  }
  return undefined;
}

function roomRejection({ template, release }: Cycle, node: NodeInfo): Rejection | undefined {
  if (node.hasRoomFor(template)) return undefined;
  const lacking = [...template.requests].filter(([name, amount]) => amount > Math.max(0, node.free(name)));
  const reasons = lacking.map(([name]) => `Insufficient ${name}`);
  if (node.podCount >= node.maxPods) reasons.push('Too many pods');
  const isTooSmall =
    release.has('oversizedPodSkipsPreemption') && lacking.some(([name, amount]) => amount > node.allocatable(name));
  return { reasons, resolvable: !isTooSmall, triggers: ['podGone'] };
}

const PORT_TAKEN: Rejection = {
  reasons: ["node(s) didn't have free ports for the requested pod ports"],
  resolvable: true,
  triggers: ['podGone'],
};

function portRejection(wanted: ContainerPort[], node: NodeInfo): Rejection | undefined {
  for (const { template } of node.withHostPorts)
    if (template.hostPorts.some((taken) => wanted.some((port) => clash(port, taken)))) return PORT_TAKEN;
  return undefined;
}

function clash(a: ContainerPort, b: ContainerPort): boolean {
  const addresses = [a.hostIP || '0.0.0.0', b.hostIP || '0.0.0.0'];
  return (
    a.hostPort === b.hostPort &&
    (a.protocol ?? 'TCP') === (b.protocol ?? 'TCP') &&
    (addresses[0] === addresses[1] || addresses.includes('0.0.0.0'))
  );
}
