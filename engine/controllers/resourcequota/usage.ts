import type { Listers } from '../../model/collection.ts';
import { Discovery } from '../../model/discovery.ts';
import { isDeleting } from '../../model/meta.ts';
import { chargeFor, formatUsage, quotaKinds } from '../../model/quota.ts';
import type { ApiObject, ResourceList, ResourceQuota } from '../../model/types/index.ts';
import { Selection } from '../shared/selection.ts';

/** What the namespace uses of the resources that one version of a quota's spec limits. */
export class Usage {
  readonly kinds: string[];
  private readonly selections: Selection<ApiObject>[];
  /** In thousandths. */
  private readonly settled: Map<string, bigint>;
  /** What these take depends on the time. */
  private readonly deleting = new Set<ApiObject>();

  constructor(
    readonly quota: ResourceQuota,
    objects: Listers,
    private readonly discovery: Discovery,
  ) {
    this.settled = new Map(Object.keys(quota.spec.hard ?? {}).map((name) => [name, 0n]));
    this.kinds = quotaKinds(quota, discovery);
    this.selections = this.kinds.map(
      (kind) => new Selection(objects.of(kind), quota.metadata.namespace, {}, ({ object }) => this.count(object)),
    );
  }

  /** The whole of `status.used`. */
  at(now: number): ResourceList {
    for (const selection of this.selections) selection.refresh();
    const used = new Map(this.settled);
    for (const object of this.deleting) add(used, chargeFor(object, this.quota, this.discovery, now), 1n);
    return Object.fromEntries([...used].map(([name, amount]) => [name, formatUsage(name, Number(amount))]));
  }

  private count(object: ApiObject): () => void {
    if (isDeleting(object)) {
      this.deleting.add(object);
      return () => void this.deleting.delete(object);
    }
    const charge = chargeFor(object, this.quota, this.discovery, 0);
    add(this.settled, charge, 1n);
    return () => add(this.settled, charge, -1n);
  }
}

/** Thousandths of bytes soon pass what a number holds exactly, and then taking one out would leave a remainder. */
function add(totals: Map<string, bigint>, charge: Map<string, number>, sign: bigint): void {
  for (const [name, amount] of charge)
    totals.set(name, (totals.get(name) ?? 0n) + sign * BigInt(Math.min(amount, Number.MAX_VALUE)));
}
