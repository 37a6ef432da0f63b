import { byNode, type Listers } from '../model/collection.ts';
import { isDeleting, type Key, keyOf } from '../model/meta.ts';
import { isFinished } from '../model/pods.ts';
import { asCounted, askAlike } from '../model/resize.ts';
import type { ApiObject, Node, Pod } from '../model/types/index.ts';
import { isEqual } from '../util/json.ts';
import { getOrCreate } from '../util/memoize.ts';
import { addTo } from '../util/totals.ts';
import { Bindings } from './bindings.ts';
import { NodeInfo, type Placement } from './node-info.ts';
import { counts, NodeTable, type CountQuery, DomainCounts } from './node-table.ts';
import { type PodInfo, podInfoOf, type Term } from './pod-info.ts';
import { SelectorIndex } from './selectors.ts';
import type { Constraints } from './spread-constraints.ts';

/** An affinity term of pods that have a node, and how many of them each node has. */
interface ExistingPodTerm {
  term: Term;
  holders: Map<NodeInfo, number>;
  podCounts?: DomainCounts;
}

/** Which pod is on which node. Every count that a filter or a score needs is kept up to date as pods come and go. */
export class Cache {
  /** Grows with each change that could alter a decision. */
  version = 0;
  /** Replaced when a Service changes, as the default constraints depend on Services. */
  spreadConstraints = new WeakMap<PodInfo, Constraints>();
  readonly nodes = new Map<string, NodeInfo>();
  readonly softTainted = new Set<NodeInfo>();
  /** Pods that wait for their victims to leave, by UID. Pods of the same or lower priority cannot take their room. */
  readonly nominated = new Map<string, Placement>();
  /** What the scheduler is about to write in place of a version of a claim or a volume. */
  readonly assumed = new Map<ApiObject, ApiObject>();
  readonly bindings = new Bindings();
  /** Set once some `DomainCounts` depend on taints. */
  countsFollowTaints = false;
  private readonly placements = new Map<Key, Placement>();
  private readonly priorities = new Map<number, number>();
  private readonly existingTerms = new Map<string, ExistingPodTerm>();
  private readonly existingTermIndex = new SelectorIndex<ExistingPodTerm>();
  private currentTable: NodeTable | undefined;

  constructor(readonly objects: Listers) {}

  get table(): NodeTable {
    return (this.currentTable ??= new NodeTable(this.nodes.values()));
  }

  get lowestPriority(): number {
    return Math.min(...this.priorities.keys());
  }

  setNode(node: Node): void {
    this.version++;
    const { name, labels } = node.metadata;
    const known = this.nodes.get(name);
    const info = known ?? new NodeInfo(node);
    if (!known || this.countsFollowTaints || !isEqual(labels, known.node.metadata.labels)) this.dropTable();
    info.setNode(node);
    this.currentTable?.nodeChanged(info);
    this.nodes.set(name, info);
    this.softTainted[info.softTaints.length > 0 ? 'add' : 'delete'](info);
    if (!known)
      for (const pod of this.objects.of('Pod').by(byNode, name))
        if (!isFinished(pod)) this.place(keyOf(pod), asCounted(pod), name);
  }

  removeNode(name: string): void {
    const info = this.nodes.get(name);
    if (!info) return;
    this.dropTable();
    for (const { pod } of info.placements) this.remove(keyOf(pod));
    for (const { pod } of info.nominees) this.nominated.delete(pod.metadata.uid);
    this.nodes.delete(name);
    this.softTainted.delete(info);
  }

  /** Adds or updates a pod. Gives whether that changes anything for other pods. */
  place(key: Key, pod: Pod, nodeName: string): boolean {
    const old = this.placements.get(key);
    if (old?.node.name === nodeName && countsAlike(old.pod, pod)) {
      old.pod = pod;
      old.node.version++;
      return false;
    }
    if (old) this.remove(key);
    const node = this.nodes.get(nodeName);
    if (!node) return false;
    const placement = { pod, podInfo: podInfoOf(pod), node };
    this.placements.set(key, placement);
    this.count(placement, 1);
    node.version++;
    this.version++;
    return true;
  }

  /** False too while preemption tries out removing the pod. */
  isCounted(key: Key): boolean {
    const placement = this.placements.get(key);
    return placement?.node.placements.has(placement) ?? false;
  }

  asAssumed<T extends ApiObject>(object: T): T;
  asAssumed(object: ApiObject): ApiObject {
    return this.assumed.get(object) ?? object;
  }

  remove(key: Key): boolean {
    const placement = this.placements.get(key);
    if (!placement) return false;
    this.placements.delete(key);
    this.count(placement, -1);
    placement.node.version++;
    this.bindings.wake(key);
    for (const { id, selector } of placement.podInfo.terms) {
      const existing = this.existingTerms.get(id);
      if (existing?.holders.size === 0 && this.existingTerms.delete(id))
        this.existingTermIndex.delete(selector, existing);
    }
    this.version++;
    return true;
  }

  /** Gives whether the pod had a nomination before. */
  nominate(pod: Pod, nodeName: string | undefined): boolean {
    if (nodeName === undefined && this.nominated.size === 0) return false;
    const old = this.nominated.get(pod.metadata.uid);
    if (old) {
      this.nominated.delete(pod.metadata.uid);
      old.node.nominees.delete(old);
      old.node.version++;
    }
    const node = this.nodes.get(nodeName ?? '');
    if (node) {
      const nominee = { pod, podInfo: podInfoOf(pod), node };
      this.nominated.set(pod.metadata.uid, nominee);
      node.nominees.add(nominee);
      node.version++;
    }
    if (old || node) this.version++;
    return old !== undefined;
  }

  /** Also used to try out adding or removing a pod. The caller must undo that before it asks for new `podCounts`. */
  count(placement: Placement, sign: 1 | -1): void {
    const { pod, podInfo, node } = placement;
    node.count(placement, sign);
    addTo(this.priorities, podInfo.priority, sign);
    this.currentTable?.count(pod, node, sign);
    for (const term of podInfo.terms) {
      const existing = getOrCreate(this.existingTerms, term.id, (): ExistingPodTerm => ({ term, holders: new Map() }));
      addTo(existing.holders, node, sign);
      existing.podCounts?.add(node, sign);
      if (sign > 0) this.existingTermIndex.add(term.selector, existing);
    }
  }

  podCounts(query: CountQuery): DomainCounts {
    return this.table.podCounts(query, (podCounts) => {
      for (const pod of this.objects.of('Pod').matching(query.namespace, query.selector)) {
        const placement = this.placements.get(keyOf(pod));
        if (placement && counts(query, placement.pod, placement.node)) podCounts.add(placement.node, 1);
      }
    });
  }

  get hasPlacedTerms(): boolean {
    return this.existingTerms.size > 0;
  }

  /** The terms of placed pods that may be about this pod. */
  termsAbout(pod: Pod): ExistingPodTerm[] {
    return this.existingTermIndex.candidates(pod.metadata.labels);
  }

  holdersOf(existing: ExistingPodTerm): DomainCounts {
    if (existing.podCounts) return existing.podCounts;
    existing.podCounts = new DomainCounts(this.table.topology(existing.term.topologyKey));
    for (const [node, count] of existing.holders) existing.podCounts.add(node, count);
    return existing.podCounts;
  }

  dropTable(): void {
    this.version++;
    if (this.currentTable) for (const existing of this.existingTerms.values()) existing.podCounts = undefined;
    this.currentTable = undefined;
  }
}

const countsAlike = (a: Pod, b: Pod): boolean =>
  a.metadata.labels === b.metadata.labels &&
  a.spec.containers === b.spec.containers &&
  askAlike(a.spec, b.spec) &&
  isDeleting(a) === isDeleting(b);
