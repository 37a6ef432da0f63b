import type { Informer } from '../../client/informer.ts';
import type { Index } from '../../model/collection.ts';
import { matches, selectorOf } from '../../model/labels.ts';
import { isKind, keyOf } from '../../model/meta.ts';
import type { ApiObject, Labels, LabelSelector, ObjectOf, Pod } from '../../model/types/index.ts';
import type { Counter } from './counter.ts';

const podSelector = (owner: ApiObject): LabelSelector | undefined =>
  isKind(owner, 'PodDisruptionBudget') ? owner.spec.selector : selectorOf(owner);

const byFirstLabel: Index<ApiObject> = (owner) =>
  indexKey(owner, Object.entries(podSelector(owner)?.matchLabels ?? {})[0]);

const bySelectingNamespace: Index<ApiObject> = (owner) => podSelector(owner) && owner.metadata.namespace;

const indexKey = ({ metadata }: ApiObject, label?: [string, string]): string =>
  `${metadata.namespace}/${label?.join('=') ?? ''}`;

/** Which objects of one kind, such as Services, select which pods. */
export class Selection<Kind extends string, Totals extends Counter<Pod> = never> {
  /** The pods of one workload share their labels object, and so the answer. */
  private answers: WeakMap<Labels, { namespace: string | undefined; found: readonly ObjectOf<Kind>[] }> | undefined;
  /** By the owner's UID. They last as long as its spec does. */
  readonly totals = new Map<string, Totals>();

  /** With `pods`, it keeps `totals` up to date. */
  constructor(
    private readonly owners: Informer<Kind>,
    private readonly pods?: Informer<'Pod'>,
  ) {
    owners.watch(({ old, object, last }) => {
      this.answers = undefined;
      if (old?.spec !== object?.spec) this.totals.delete(last.metadata.uid);
    });
    pods?.watch(({ key, old, last }) => {
      if (this.totals.size === 0) return;
      if (old && old.metadata.labels !== last.metadata.labels)
        for (const { metadata } of this.ownersOf(old)) this.totals.get(metadata.uid)?.set(key, undefined);
      for (const { metadata } of this.ownersOf(last)) this.totals.get(metadata.uid)?.touch(key);
    });
  }

  /** Those whose selectors match the object. It does not visit the others. */
  ownersOf(object: ApiObject): readonly ObjectOf<Kind>[] {
    if (this.owners.size === 0) return [];
    const { labels = {}, namespace } = object.metadata;
    const known = this.answers?.get(labels);
    if (known && known.namespace === namespace) return known.found;
    // The default namespace has a Service, but one without a selector.
    if (this.owners.count(bySelectingNamespace, namespace ?? '') === 0) return [];
    const found: ObjectOf<Kind>[] = [];
    for (const label of [undefined, ...Object.entries(labels)])
      for (const owner of this.owners.by(byFirstLabel, indexKey(object, label)))
        if (matches(podSelector(owner), labels)) found.push(owner);
    (this.answers ??= new WeakMap()).set(labels, { namespace, found });
    return found;
  }

  /** The totals over the pods that an owner selects now. `create` gives empty ones. */
  count(owner: ApiObject, create: () => Totals): Totals {
    const { uid, namespace } = owner.metadata;
    const selector = podSelector(owner);
    let totals = this.totals.get(uid);
    if (!totals) {
      this.totals.set(uid, (totals = create()));
      for (const pod of this.pods?.matching(namespace, selector) ?? []) totals.set(keyOf(pod), pod);
    }
    totals.refresh((key) => {
      const pod = this.pods?.get(key);
      return matches(selector, pod?.metadata.labels) ? pod : undefined;
    });
    return totals;
  }
}
