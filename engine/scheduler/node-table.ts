import { zoneOf } from '../model/nodes.ts';
import type { LabelSelector, Pod } from '../model/types/index.ts';
import { getOrCreate } from '../util/memoize.ts';
import type { NodeInfo } from './node-info.ts';
import { NodeResources } from './node-resources.ts';
import { SelectorIndex } from './selectors.ts';

/** Bounds memory: what is dropped is worked out again when it is next needed. */
const MOST_REMEMBERED = 2000;

/** Which pods to count in each domain of a topology, such as each zone. */
export interface CountQuery {
  /** Equal for equal queries. */
  id: string;
  topologyKey: string;
  /** With `selector`, it covers at least the pods that count. */
  namespace: string | undefined;
  selector: LabelSelector | undefined;
  countsPod: (pod: Pod) => boolean;
  countsNode?: (node: NodeInfo) => boolean;
}

/** The nodes in a fixed order, so that what is known about each fits in arrays. It lasts until they or their labels change. */
export class NodeTable {
  /** Zone by zone in turn, as upstream's node tree lists them. */
  readonly nodes: NodeInfo[];
  readonly hasZones: boolean;
  readonly resources: NodeResources;
  /** Working space for one pod at a time, with a cell for each node. */
  readonly scratch: { indexes: Int32Array; points: Int32Array; values: Float64Array };
  /** By node rules: whether each node meets them. 1 is yes, −1 no, and 0 not known yet. */
  private readonly ruleResults = new Map<string, Int8Array>();
  private readonly topologies = new Map<string, Topology>();
  private readonly allCounts = new Map<string, DomainCounts>();
  private bySelector = new SelectorIndex<{ query: CountQuery; podCounts: DomainCounts }>();

  constructor(nodes: Iterable<NodeInfo>) {
    const turns = new Map<string, number>();
    const ranked = [...nodes].map((info) => {
      const zone = zoneOf(info.node);
      const turn = turns.get(zone) ?? 0;
      turns.set(zone, turn + 1);
      return { info, turn };
    });
    this.nodes = ranked.toSorted((a, b) => a.turn - b.turn).map(({ info }) => info);
    this.nodes.forEach((node, index) => (node.index = index));
    this.hasZones = [...turns.keys()].some(Boolean);
    this.resources = new NodeResources(this.nodes);
    const { length } = this.nodes;
    this.scratch = {
      indexes: new Int32Array(length),
      points: new Int32Array(length),
      values: new Float64Array(length),
    };
  }

  ruleResultsFor(nodeRules: string): Int8Array {
    if (this.ruleResults.size > MOST_REMEMBERED) this.ruleResults.clear();
    return getOrCreate(this.ruleResults, nodeRules, () => new Int8Array(this.nodes.length));
  }

  nodeChanged(node: NodeInfo): void {
    this.resources.update(node);
    for (const ruleResults of this.ruleResults.values()) ruleResults[node.index] = 0;
  }

  topology(key: string): Topology {
    return getOrCreate(this.topologies, key, () => {
      const ids = new Map<string, number>();
      const domains = Int32Array.from(this.nodes, ({ node }) => {
        const { labels = {} } = node.metadata;
        return Object.hasOwn(labels, key) ? getOrCreate(ids, labels[key] ?? '', () => ids.size + 1) : 0;
      });
      return { domains, size: ids.size };
    });
  }

  /** `fill` counts the pods that are there already; `count` keeps the result up to date from then on. */
  podCounts(query: CountQuery, fill: (podCounts: DomainCounts) => void): DomainCounts {
    return getOrCreate(this.allCounts, query.id, () => {
      const podCounts = new DomainCounts(this.topology(query.topologyKey));
      fill(podCounts);
      this.bySelector.add(query.selector, { query, podCounts });
      return podCounts;
    });
  }

  count(pod: Pod, node: NodeInfo, sign: number): void {
    this.resources.update(node);
    for (const { query, podCounts } of this.bySelector.candidates(pod.metadata.labels))
      if (counts(query, pod, node)) podCounts.add(node, sign);
  }

  /** Call between pods only: counts that are dropped are no longer kept up to date. */
  trim(): void {
    if (this.allCounts.size <= MOST_REMEMBERED) return;
    this.allCounts.clear();
    this.bySelector = new SelectorIndex();
  }
}

export const counts = ({ countsPod, countsNode }: CountQuery, pod: Pod, node: NodeInfo): boolean =>
  countsPod(pod) && (countsNode?.(node) ?? true);

interface Topology {
  /** Each node's domain, numbered from 1. A node that lacks the label has 0. */
  domains: Int32Array;
  size: number;
}

/** A number of pods in each domain. */
export class DomainCounts {
  total = 0;
  readonly domains: Int32Array;
  readonly counts: Int32Array;
  private eligible: number[] | undefined;
  private knownLeast: number | undefined;

  constructor({ domains, size }: Topology) {
    this.domains = domains;
    this.counts = new Int32Array(size + 1);
  }

  /** Whether the node has the topology's label. */
  covers(node: NodeInfo): boolean {
    return this.domains[node.index] !== 0;
  }

  /** The count in the node's domain. */
  around(node: NodeInfo): number {
    return this.counts[this.domains[node.index] ?? 0] ?? 0;
  }

  add(node: NodeInfo, amount: number): void {
    if (!this.covers(node)) return;
    this.counts[this.domains[node.index] ?? 0] = this.around(node) + amount;
    this.total += amount;
    this.knownLeast = undefined;
  }

  /** How many domains have a node that counts. Those are the ones that `least` is about. */
  eligibleDomains(nodes: NodeInfo[], countsNode: (node: NodeInfo) => boolean): number {
    this.eligible ??= [...new Set(nodes.filter(countsNode).map(({ index }) => this.domains[index] ?? 0))];
    return this.eligible.length;
  }

  get least(): number {
    if (this.total < (this.eligible?.length ?? 0)) return 0;
    return (this.knownLeast ??=
      this.eligible?.reduce((least, domain) => Math.min(least, this.counts[domain] ?? 0), Infinity) ?? 0);
  }
}
