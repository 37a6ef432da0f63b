import { byNode, type Listers } from '../model/collection.ts';
import { isEqual } from '../util/json.ts';
import { isDeleting, type Key, keyOf } from '../model/meta.ts';
import { isFinished } from '../model/pods.ts';
import { getOrCreate } from '../util/memoize.ts';
import { addTo } from '../util/totals.ts';
import type { Node, Pod } from '../model/types/index.ts';
import { counts, Layout, type Query, Tally } from './layout.ts';
import { NodeInfo, type Placement } from './node-info.ts';
import { SelectorIndex } from './selectors.ts';
import { templateOf, type Term } from './template.ts';

/** An affinity term of pods that have a node, and how many of them each node has. */
interface HeldTerm {
  term: Term;
  holders: Map<NodeInfo, number>;
  tally?: Tally;
}

/** What is where. Every count that a filter or a score needs is kept up to date as pods come and go. */
export class Cache {
  /** Grows with each change that could alter a decision. */
  version = 0;
  /** Grows with each change to a Service, on which default spreading depends. */
  servicesVersion = 0;
  readonly nodes = new Map<string, NodeInfo>();
  readonly softTainted = new Set<NodeInfo>();
  /** Pods that wait for their victims to leave, by UID. They hold their room against pods of no higher priority. */
  readonly nominated = new Map<string, Placement>();
  /** Set once a tally depends on taints. */
  talliesFollowTaints = false;
  private readonly placements = new Map<Key, Placement>();
  private readonly priorities = new Map<number, number>();
  private readonly heldTerms = new Map<string, HeldTerm>();
  private readonly heldTermIndex = new SelectorIndex<HeldTerm>();
  private currentLayout: Layout | undefined;

  constructor(readonly objects: Listers) {}

  get layout(): Layout {
    return (this.currentLayout ??= new Layout(this.nodes.values()));
  }

  get lowestPriority(): number {
    return Math.min(...this.priorities.keys());
  }

  setNode(node: Node): void {
    this.version++;
    const { name, labels } = node.metadata;
    const known = this.nodes.get(name);
    const info = known ?? new NodeInfo(node);
    if (!known || this.talliesFollowTaints || !isEqual(labels, known.node.metadata.labels)) this.dropLayout();
    info.setNode(node);
    this.currentLayout?.nodeChanged(info);
    this.nodes.set(name, info);
    this.softTainted[info.softTaints.length > 0 ? 'add' : 'delete'](info);
    if (!known)
      for (const pod of this.objects.of('Pod').by(byNode, name))
        if (!isFinished(pod)) this.place(keyOf(pod), pod, name);
  }

  removeNode(name: string): void {
    const info = this.nodes.get(name);
    if (!info) return;
    this.dropLayout();
    for (const { pod } of info.placements) this.remove(keyOf(pod));
    for (const [uid, { node }] of this.nominated) if (node === info) this.nominated.delete(uid);
    this.nodes.delete(name);
    this.softTainted.delete(info);
  }

  /** Adds or updates a pod. Gives whether that changes anything for other pods. */
  place(key: Key, pod: Pod, nodeName: string): boolean {
    const old = this.placements.get(key);
    if (old?.node.name === nodeName && countsAlike(old.pod, pod)) {
      old.pod = pod;
      return false;
    }
    if (old) this.remove(key);
    const node = this.nodes.get(nodeName);
    if (!node) return false;
    const placement = { pod, template: templateOf(pod), node };
    this.placements.set(key, placement);
    this.count(placement, 1);
    this.version++;
    return true;
  }

  isPlaced(key: Key): boolean {
    return this.placements.has(key);
  }

  remove(key: Key): boolean {
    const placement = this.placements.get(key);
    if (!placement) return false;
    this.placements.delete(key);
    this.count(placement, -1);
    for (const { id, selector } of placement.template.terms) {
      const held = this.heldTerms.get(id);
      if (held?.holders.size === 0 && this.heldTerms.delete(id)) this.heldTermIndex.delete(selector, held);
    }
    this.version++;
    return true;
  }

  /** Gives whether the pod had a nomination before. */
  nominate(pod: Pod, nodeName: string | undefined): boolean {
    if (nodeName === undefined && this.nominated.size === 0) return false;
    const had = this.nominated.delete(pod.metadata.uid);
    const node = this.nodes.get(nodeName ?? '');
    if (node) this.nominated.set(pod.metadata.uid, { pod, template: templateOf(pod), node });
    if (had || node) this.version++;
    return had;
  }

  /** Also for trying what would be if a pod came or went. The caller then undoes it, and asks for no new tally meanwhile. */
  count(placement: Placement, sign: 1 | -1): void {
    const { pod, template, node } = placement;
    node.count(placement, sign);
    addTo(this.priorities, template.priority, sign);
    this.currentLayout?.count(pod, node, sign);
    for (const term of template.terms) {
      const held = getOrCreate(this.heldTerms, term.id, (): HeldTerm => ({ term, holders: new Map() }));
      addTo(held.holders, node, sign);
      held.tally?.add(node, sign);
      if (sign > 0) this.heldTermIndex.add(term.selector, held);
    }
  }

  tally(query: Query): Tally {
    return this.layout.tally(query, (tally) => {
      for (const pod of this.objects.of('Pod').matching(query.namespace, query.selector)) {
        const placement = this.placements.get(keyOf(pod));
        if (placement && counts(query, placement.pod, placement.node)) tally.add(placement.node, 1);
      }
    });
  }

  /** The terms of placed pods that may be about this pod. */
  termsAbout(pod: Pod): HeldTerm[] {
    return this.heldTermIndex.candidates(pod.metadata.labels);
  }

  holdersOf(held: HeldTerm): Tally {
    if (held.tally) return held.tally;
    held.tally = new Tally(this.layout.topology(held.term.topologyKey));
    for (const [node, count] of held.holders) held.tally.add(node, count);
    return held.tally;
  }

  dropLayout(): void {
    this.version++;
    if (this.currentLayout) for (const held of this.heldTerms.values()) held.tally = undefined;
    this.currentLayout = undefined;
  }
}

const countsAlike = (a: Pod, b: Pod): boolean =>
  a.metadata.labels === b.metadata.labels && a.spec.containers === b.spec.containers && isDeleting(a) === isDeleting(b);
