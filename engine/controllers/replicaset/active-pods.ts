import { matches } from '../../model/labels.ts';
import type { Draft, Pod, ReplicaSet, ReplicationController } from '../../model/types/index.ts';
import { Counter, type Member } from '../shared/counter.ts';
import { Readiness } from '../shared/readiness.ts';
import { PodsByNode } from './pods-by-node.ts';

export type Replicated = ReplicaSet | ReplicationController;

/** The pods of a set that are neither finished nor terminating. A second count holds those that are terminating. */
export class ActivePods extends Counter<Pod> {
  fullyLabeled = 0;
  /** What new pods are made from. The API server is quicker with a draft that it has seen before. */
  draft: Draft<Pod> | undefined;
  readonly readiness: Readiness;
  private nodes: PodsByNode | undefined;

  constructor(private readonly owner: Replicated) {
    super();
    this.readiness = new Readiness(owner.spec.minReadySeconds);
  }

  /** Kept from its first use on. */
  get byNode(): PodsByNode {
    if (this.nodes) return this.nodes;
    this.nodes = new PodsByNode();
    for (const member of this.members.values()) this.nodes.count(member, 1);
    return this.nodes;
  }

  /** Whether this version of the set counts its pods by the same rules. */
  isFor({ metadata, spec }: Replicated): boolean {
    const { selector, template, minReadySeconds } = this.owner.spec;
    const isSame = spec.selector === selector && spec.template === template && spec.minReadySeconds === minReadySeconds;
    return isSame && metadata.uid === this.owner.metadata.uid;
  }

  protected count(member: Member<Pod>, sign: 1 | -1): void {
    const wanted = this.owner.spec.template.metadata?.labels;
    const { labels } = member.object.metadata;
    if (labels === wanted || matches({ matchLabels: wanted }, labels)) this.fullyLabeled += sign;
    this.readiness.count(member, sign);
    this.nodes?.count(member, sign);
  }
}
