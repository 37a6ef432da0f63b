import { ApiError, attempt } from '../../model/errors.ts';
import { isDeleting } from '../../model/meta.ts';
import { isActive, isAvailable, isFinished } from '../../model/pods.ts';
import { oldestFirst } from '../../model/templates.ts';
import type { DaemonSet, Pod, PodTemplate } from '../../model/types/index.ts';
import type { Task } from '../../kernel/task.ts';
import type { ControllerContext } from '../context.ts';
import { REVISION_HASH } from '../shared/revisions.ts';
import { daemonTemplate, type Eligibility, eligibility, targetNodeOf } from './placement.ts';

const TEMPLATE_GENERATION = 'pod-template-generation';

/** A node and the DaemonSet's pods for it. */
export interface Site {
  node: string;
  /** Undefined for a node that does not exist. */
  eligibility: Eligibility | undefined;
  /** Bound ones first, then the oldest. */
  pods: Pod[];
}

/**
 * Where one generation of a DaemonSet stands, node by node. Upstream visits every node in every sync. Here a node that
 * has just its one available pod is only counted until something about it changes, so a sync costs what is unsettled.
 */
export class Census {
  /** False until every node has been visited, and when pods may have to be adopted or released. */
  isValid = false;
  /** What new pods are made from, before they are pinned to a node. */
  readonly template: PodTemplate;
  /** The settled nodes, by whether their pod has the latest template. */
  readonly updated = new Map<string, Pod>();
  readonly outdated = new Map<string, Pod>();
  /** By node: when a failed pod was last replaced there, and how long the next must wait. */
  readonly failures = new Map<string, { at: number; delay: number }>();
  private readonly unsettled = new Map<string, Site>();
  private readonly touched = new Set<string>();

  constructor(
    readonly context: ControllerContext,
    /** Its status is not kept up to date. */
    readonly set: DaemonSet,
    private readonly hash: string,
    private readonly podsOn: (node: string) => Pod[],
  ) {
    const { metadata, spec } = daemonTemplate(set);
    const generation = set.metadata.annotations?.['deprecated.daemonset.template.generation'];
    const labels = {
      ...metadata?.labels,
      [REVISION_HASH]: hash,
      ...(generation && { [TEMPLATE_GENERATION]: generation }),
    };
    this.template = { metadata: { ...metadata, labels }, spec };
  }

  isFor({ metadata }: DaemonSet): boolean {
    return metadata.uid === this.set.metadata.uid && metadata.generation === this.set.metadata.generation;
  }

  invalidate(): void {
    this.isValid = false;
  }

  touch(node: string | undefined): void {
    if (node !== undefined) this.touched.add(node);
  }

  /** Visits every node, with the pods that `claim` gives: the cache does not show an adoption yet. */
  *survey(claim: Task<Pod[]>): Task {
    this.touched.clear();
    this.isValid = true;
    const pods = yield* attempt(claim);
    if (pods instanceof ApiError) {
      this.invalidate();
      throw pods;
    }
    const byNode = new Map<string | undefined, Pod[]>();
    for (const { metadata } of this.context.informers.of('Node').all()) byNode.set(metadata.name, []);
    for (const pod of pods) byNode.set(targetNodeOf(pod), [...(byNode.get(targetNodeOf(pod)) ?? []), pod]);
    for (const nodes of [this.updated, this.outdated, this.unsettled]) nodes.clear();
    for (const [node, own] of byNode) if (node !== undefined) this.file(node, own);
  }

  /** Brings the census up to date, and gives the nodes that are not settled. */
  sites(): Site[] {
    for (const node of this.touched) this.file(node, this.podsOn(node));
    this.touched.clear();
    return [...this.unsettled.values()];
  }

  /** How many nodes should have a pod. */
  desired(): number {
    const unsettled = this.sites().filter((site) => site.eligibility === 'run');
    return unsettled.length + this.updated.size + this.outdated.size;
  }

  isUpdated({ metadata: { labels } }: Pod): boolean {
    const generation = this.template.metadata?.labels?.[TEMPLATE_GENERATION];
    return (
      labels?.[REVISION_HASH] === this.hash ||
      (generation !== undefined && labels?.[TEMPLATE_GENERATION] === generation)
    );
  }

  isAvailable(pod: Pod): boolean {
    return isAvailable(pod, this.set.spec.minReadySeconds, this.context.scope.now);
  }

  private file(name: string, own: readonly Pod[]): void {
    const node = this.context.informers.of('Node').get(name);
    // A deleted pod whose containers have stopped no longer holds its place.
    const pods = own.filter((pod) => !(isDeleting(pod) && isFinished(pod))).toSorted(boundThenOldest);
    const site = { node: name, eligibility: node && eligibility(this.template.spec, node), pods };
    const [pod, second] = pods;
    for (const nodes of [this.updated, this.outdated, this.unsettled]) nodes.delete(name);
    if (site.eligibility === 'run' && pod && !second && isActive(pod) && this.isAvailable(pod))
      (this.isUpdated(pod) ? this.updated : this.outdated).set(name, pod);
    else if (pod || site.eligibility === 'run') this.unsettled.set(name, site);
  }
}

const boundThenOldest = (a: Pod, b: Pod): number =>
  Number(!a.spec.nodeName) - Number(!b.spec.nodeName) || oldestFirst(a, b);
