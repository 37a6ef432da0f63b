import type { Scope } from '../kernel/scope.ts';
import { byController, type Objects } from '../model/collection.ts';
import { groupKindOf } from '../model/group-kind.ts';
import { controllerOf, isDeleting, type Key, keyOf, toKey } from '../model/meta.ts';
import { isReady, podResources } from '../model/pods.ts';
import type { ApiObject, Pod } from '../model/types/index.ts';

/** The resource metrics API. A workload's load is shared equally among its ready pods, and every other pod is idle. */
export class Metrics {
  /** Millicores, by `Kind/namespace/name`. */
  private readonly loads = new Map<string, number>();
  private readonly watchers = new Set<(workload: string) => void>();

  constructor(private readonly objects: Objects) {}

  setLoad(kind: string, key: Key, millicores: number): void {
    this.loads.set(`${kind}/${key}`, millicores);
    for (const watcher of this.watchers) watcher(`${kind}/${key}`);
  }

  /** Calls `watcher` with `Kind/namespace/name` whenever a load is set, until the scope closes. */
  watch(scope: Scope, watcher: (workload: string) => void): void {
    this.watchers.add(watcher);
    scope.onClose(() => this.watchers.delete(watcher));
  }

  /** The millicores that each running pod uses, which its CPU limit caps. Other pods have no metrics. */
  usageOf(pods: readonly Pod[]): Map<Pod, number> {
    const shares = new Map<ApiObject, number>();
    const demandOn = (object: ApiObject | undefined): number => {
      if (!object) return 0;
      const share = shares.get(object) ?? this.shareOf(object) + demandOn(this.ownerOf(object));
      shares.set(object, share);
      return share;
    };
    const running = pods.filter(({ status }) => status.phase === 'Running');
    return new Map(running.map((pod) => [pod, serves(pod) ? Math.min(demandOn(pod), cpuLimit(pod)) : 0]));
  }

  private shareOf(workload: ApiObject): number {
    const load = this.loads.get(`${groupKindOf(workload)}/${keyOf(workload)}`);
    return load ? Math.ceil(load / Math.max(1, this.podsOf(workload).filter(serves).length)) : 0;
  }

  private ownerOf(object: ApiObject): ApiObject | undefined {
    const owner = controllerOf(object);
    if (!owner) return undefined;
    const [kind, ownerKind] = [groupKindOf(object), groupKindOf(owner)];
    // Only a pod's owner, and a Deployment above that, count. This also rules out cycles.
    if ((kind !== 'Pod' && ownerKind !== 'Deployment') || kind === ownerKind) return undefined;
    return this.objects.of(ownerKind).get(toKey(object.metadata.namespace, owner.name));
  }

  private podsOf(workload: ApiObject): Pod[] {
    const owners = [workload, ...this.objects.of('ReplicaSet').by(byController, workload.metadata.uid)];
    return owners.flatMap(({ metadata }) => this.objects.of('Pod').by(byController, metadata.uid));
  }
}

const serves = (pod: Pod): boolean => isReady(pod) && !isDeleting(pod);

function cpuLimit({ spec }: Pod): number {
  const limited = spec.containers.every(({ resources }) => resources?.limits?.cpu);
  return (limited && podResources(spec, 'limits').get('cpu')) || Infinity;
}
