import type { Lister } from '../../model/collection.ts';
import { conditionOf } from '../../model/meta.ts';
import { isFinished, isSidecar } from '../../model/pods.ts';
import { addTo } from '../../util/totals.ts';
import type {
  Container,
  EndpointPort,
  Labels,
  LabelSelector,
  ObjectReference,
  Pod,
  Service,
  ServicePort,
  Timestamp,
} from '../../model/types/index.ts';
import { byRank, type Member, Selection } from '../shared/selection.ts';
import { Sorted } from '../shared/sorted.ts';

/** Pods that serve the same ports. A named target port can be another number in each pod. */
interface Group<List> {
  ports: EndpointPort[];
  pods: Sorted<Member<Pod>>;
  list: List;
}

/** What a controller makes of a group's pods. */
export interface Listing {
  /** Gives a function that takes the pod out again. */
  add(member: Member<Pod>): () => void;
}

/** Undefined for a Service whose endpoints no controller manages. */
export const selectorOf = ({ spec }: Service): LabelSelector | undefined =>
  spec.type !== 'ExternalName' && Object.keys(spec.selector ?? {}).length > 0
    ? { matchLabels: spec.selector }
    : undefined;

/** The pods that one version of a Service selects, and that have an address and have not finished. */
export class Backends<List extends Listing> {
  private readonly selection: Selection<Pod>;
  /** By `portsKey`. */
  private readonly groups = new Map<string, Group<List>>();
  /** How many pods' readiness last changed at each time. */
  private readonly transitions = new Map<Timestamp, number>();
  private readonly portsByContainers = new WeakMap<Container[], { ports: EndpointPort[]; key: string }>();

  constructor(
    readonly service: Service,
    pods: Lister<Pod>,
    keep: (pod: Pod) => boolean,
    private readonly newList: () => List,
  ) {
    this.selection = new Selection(pods, service.metadata.namespace, selectorOf(service), (member) => {
      const pod = member.object;
      return pod.status.podIP && !isFinished(pod) && keep(pod) ? this.add(member) : undefined;
    });
  }

  /** The groups as they are now, in the order of their first pods. */
  current(): Group<List>[] {
    this.selection.refresh();
    const rankOf = ({ pods }: Group<List>): number => pods.items[0]?.rank ?? 0;
    return [...this.groups.values()].toSorted((a, b) => rankOf(a) - rankOf(b));
  }

  /** Dates a write by what led to it: the Service's creation, or the latest change in a pod's readiness. */
  triggerAnnotation(): Labels {
    let latest = this.service.metadata.creationTimestamp;
    for (const time of this.transitions.keys()) if (time > latest) latest = time;
    return { 'endpoints.kubernetes.io/last-change-trigger-time': latest };
  }

  private add(member: Member<Pod>): () => void {
    const { ports, key } = this.portsOf(member.object);
    const group = this.groups.get(key) ?? { ports, pods: new Sorted<Member<Pod>>(byRank), list: this.newList() };
    this.groups.set(key, group);
    const leaveGroup = group.pods.add(member);
    const leaveList = group.list.add(member);
    const time = conditionOf(member.object.status, 'Ready')?.lastTransitionTime ?? '';
    addTo(this.transitions, time, 1);
    return () => {
      addTo(this.transitions, time, -1);
      leaveList();
      leaveGroup();
      if (group.pods.items.length === 0) this.groups.delete(key);
    };
  }

  private portsOf(pod: Pod): { ports: EndpointPort[]; key: string } {
    const known = this.portsByContainers.get(pod.spec.containers);
    if (known) return known;
    const ports = (this.service.spec.ports ?? []).flatMap((port) => resolve(port, pod));
    const found = { ports, key: portsKey(ports) };
    this.portsByContainers.set(pod.spec.containers, found);
    return found;
  }
}

export const portsKey = (ports: EndpointPort[] | null): string =>
  (ports ?? []).map(({ name, port, protocol }) => `${name}:${port}/${protocol}`).join();

function resolve({ name = '', port, targetPort = port, protocol = 'TCP' }: ServicePort, { spec }: Pod): EndpointPort[] {
  if (typeof targetPort === 'number') return [{ name, protocol, port: targetPort }];
  const found = [...spec.containers, ...(spec.initContainers ?? []).filter(isSidecar)]
    .flatMap((container) => container.ports ?? [])
    .find((candidate) => candidate.name === targetPort && (candidate.protocol ?? 'TCP') === protocol);
  return found ? [{ name, protocol, port: found.containerPort }] : [];
}

export const isHeadless = (service: Service): boolean => service.spec.clusterIP === 'None';

export const inheritedLabels = (service: Service): Labels => ({
  ...service.metadata.labels,
  ...(isHeadless(service) && { 'service.kubernetes.io/headless': '' }),
});

/** What both kinds of endpoint say about their pod. */
export function identify(
  { metadata: { namespace, name, uid }, spec }: Pod,
  service: Service,
): { hostname?: string; targetRef: ObjectReference; nodeName?: string } {
  return {
    hostname: spec.subdomain === service.metadata.name ? spec.hostname : undefined,
    targetRef: { kind: 'Pod', namespace, name, uid },
    nodeName: spec.nodeName,
  };
}
