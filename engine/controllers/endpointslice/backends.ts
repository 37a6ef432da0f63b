import type { Release } from '../../config/releases.ts';
import { selectorOf } from '../../model/labels.ts';
import { conditionOf } from '../../model/meta.ts';
import { isFinished, isSidecar } from '../../model/pods.ts';
import type {
  Container,
  EndpointPort,
  Labels,
  ObjectReference,
  Pod,
  Service,
  ServicePort,
  Timestamp,
} from '../../model/types/index.ts';
import { getOrCreate, memoized } from '../../util/memoize.ts';
import { addTo } from '../../util/totals.ts';
import { byRank, Counter, type Member } from '../shared/counter.ts';
import { SortedList } from '../shared/sorted-list.ts';

const HEADLESS = 'service.kubernetes.io/headless';

/** Pods that serve the same ports. A named target port can be another number in each pod. */
interface Group<List> {
  ports: EndpointPort[];
  pods: SortedList<Member<Pod>>;
  list: List;
}

/** What a controller makes of a group's pods. */
export interface EndpointList {
  count(member: Member<Pod>, sign: 1 | -1): void;
}

/** Whether controllers keep its endpoints. */
export const isManaged = (service: Service, release: Release): boolean =>
  !(service.spec.type === 'ExternalName' && release.has('externalNameHasNoEndpoints')) && !!selectorOf(service);

/** The pods that a Service selects, and that have an address and have not finished. */
export class Backends<List extends EndpointList> extends Counter<Pod> {
  /** Those that `keep` has turned down. */
  readonly leftOut = new Set<Pod>();
  /** By `portsKey`. */
  private readonly groups = new Map<string, Group<List>>();
  /** How many pods' readiness last changed at each time. */
  private readonly transitions = new Map<Timestamp, number>();
  /** The latest of those times, while it is known. */
  private lastTransition: Timestamp | undefined;
  private readonly portsByContainers = new WeakMap<Container[], { ports: EndpointPort[]; key: string }>();

  constructor(
    readonly service: Service,
    private readonly release: Release,
    private readonly keep: (pod: Pod) => boolean,
    private readonly newList: () => List,
  ) {
    super();
  }

  /** The groups, in the order of their first pods. */
  sortedGroups(): Group<List>[] {
    const rankOf = ({ pods }: Group<List>): number => pods.items[0]?.rank ?? 0;
    return [...this.groups.values()].toSorted((a, b) => rankOf(a) - rankOf(b));
  }

  /** Dates a write by what led to it: the Service's creation, or the latest change in a pod's readiness. */
  triggerAnnotation(): Labels {
    this.lastTransition ??= [...this.transitions.keys()].reduce(later, '');
    const latest = later(this.service.metadata.creationTimestamp, this.lastTransition);
    return { 'endpoints.kubernetes.io/last-change-trigger-time': latest };
  }

  protected count(member: Member<Pod>, sign: 1 | -1): void {
    const pod = member.object;
    if (!pod.status.podIP || isFinished(pod)) return;
    if (sign < 0 && this.leftOut.delete(pod)) return;
    if (sign > 0 && !this.keep(pod)) return void this.leftOut.add(pod);
    const { ports, key } = this.portsOf(pod);
    const group = getOrCreate(this.groups, key, () => ({
      ports,
      pods: new SortedList<Member<Pod>>(byRank),
      list: this.newList(),
    }));
    group.pods.count(member, sign);
    group.list.count(member, sign);
    if (group.pods.size === 0) this.groups.delete(key);
    const time = conditionOf(pod.status, 'Ready')?.lastTransitionTime ?? '';
    addTo(this.transitions, time, sign);
    if (this.lastTransition === undefined) return;
    if (sign > 0) this.lastTransition = later(this.lastTransition, time);
    else if (time === this.lastTransition && !this.transitions.has(time)) this.lastTransition = undefined;
  }

  private portsOf(pod: Pod): { ports: EndpointPort[]; key: string } {
    const known = this.portsByContainers.get(pod.spec.containers);
    if (known) return known;
    const ports = (this.service.spec.ports ?? []).flatMap((port) => resolve(port, pod, this.release));
    const found = { ports, key: portsKey(ports) };
    this.portsByContainers.set(pod.spec.containers, found);
    return found;
  }
}

const later = (a: Timestamp, b: Timestamp): Timestamp => (b > a ? b : a);

export const portsKey = (ports: EndpointPort[] | null): string =>
  (ports ?? []).map(({ name, port, protocol }) => `${name}:${port}/${protocol}`).join();

function resolve(servicePort: ServicePort, { spec }: Pod, release: Release): EndpointPort[] {
  const { name = '', port, targetPort = port, protocol = 'TCP', appProtocol } = servicePort;
  if (typeof targetPort === 'number') return [{ name, protocol, port: targetPort, appProtocol }];
  const sidecars = release.has('sidecarNamedPorts') ? spec.initContainers?.filter(isSidecar) : undefined;
  const found = [...spec.containers, ...(sidecars ?? [])]
    .flatMap((container) => container.ports ?? [])
    .find((candidate) => candidate.name === targetPort && (candidate.protocol ?? 'TCP') === protocol);
  return found ? [{ name, protocol, port: found.containerPort, appProtocol }] : [];
}

export const isHeadless = (service: Service): boolean => service.spec.clusterIP === 'None';

export const inheritedLabels = memoized((service: Service): Readonly<Labels> => {
  const labels: Labels = { ...service.metadata.labels, [HEADLESS]: '' };
  return isHeadless(service) ? labels : without(labels, HEADLESS);
});

export const without = (labels: Labels, name: string): Labels =>
  Object.fromEntries(Object.entries(labels).filter(([key]) => key !== name));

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
