import type { Listers } from '../../model/collection.ts';
import type { Discovery } from '../../model/discovery.ts';
import { isDeleting, keyOf } from '../../model/meta.ts';
import { chargeFor, formatUsage, kindCountedBy } from '../../model/quota.ts';
import type { ApiObject, ResourceList, ResourceQuota } from '../../model/types/index.ts';
import { Counter, type Member } from '../shared/counter.ts';

/** What a namespace uses of the resources that a quota limits. An object is counted under `KIND KEY`. */
export class Usage extends Counter<ApiObject> {
  /** In thousandths. It leaves out `terminating`. */
  private readonly used: Map<string, bigint>;
  /** What these use depends on the time. */
  private readonly terminating = new Set<ApiObject>();

  constructor(
    private readonly quota: ResourceQuota,
    readonly kinds: string[],
    private readonly objects: Listers,
    private readonly discovery: Discovery,
  ) {
    super();
    const counted = Object.keys(quota.spec.hard ?? {}).filter((name) => kindCountedBy(name, discovery));
    this.used = new Map(counted.map((name) => [name, 0n]));
    for (const kind of kinds)
      for (const object of objects.of(kind).inNamespace(quota.metadata.namespace))
        this.set(`${kind} ${keyOf(object)}`, object);
  }

  /** The whole of `status.used`. */
  at(now: number): ResourceList {
    this.refresh((id) => {
      const space = id.indexOf(' ');
      return this.objects.of(id.slice(0, space)).get(id.slice(space + 1));
    });
    const used = new Map(this.used);
    for (const object of this.terminating) add(used, chargeFor(object, this.quota, this.discovery, now), 1);
    const list: Record<string, string> = {};
    for (const [name, amount] of used) list[name] = formatUsage(name, Number(amount));
    return list;
  }

  protected count({ object }: Member<ApiObject>, sign: 1 | -1): void {
    if (isDeleting(object)) this.terminating[sign > 0 ? 'add' : 'delete'](object);
    else add(this.used, chargeFor(object, this.quota, this.discovery, 0), sign);
  }
}

/** Thousandths of bytes soon pass what a number holds exactly, and then taking one out would leave a remainder. */
function add(totals: Map<string, bigint>, charge: Map<string, number>, sign: number): void {
  for (const [name, amount] of charge)
    totals.set(name, (totals.get(name) ?? 0n) + BigInt(sign * Math.min(amount, Number.MAX_VALUE)));
}
