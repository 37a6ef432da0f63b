import type { Collection } from '../../api/collection.ts';
import { conditionOf } from '../../api/meta.ts';
import { isFinished, isSidecar } from '../../api/pods.ts';
import type {
  EndpointPort,
  Labels,
  LabelSelector,
  ObjectReference,
  Pod,
  Service,
  ServicePort,
} from '../../api/types/index.ts';

/** Pods that serve the same ports. A named target port can be another number in each pod. */
export interface Group {
  ports: EndpointPort[];
  pods: Pod[];
}

/** Undefined for a Service whose endpoints no controller manages. */
export const selectorOf = ({ spec }: Service): LabelSelector | undefined =>
  spec.type !== 'ExternalName' && Object.keys(spec.selector ?? {}).length > 0
    ? { matchLabels: spec.selector }
    : undefined;

/** The selected pods that have an address and have not finished, by `portsKey`. */
export function backendsOf(service: Service, pods: Collection<Pod>, keep: (pod: Pod) => boolean): Map<string, Group> {
  const groups = new Map<string, Group>();
  const byContainers = new Map<unknown, Group>();
  for (const pod of pods.matching(service.metadata.namespace, selectorOf(service))) {
    if (!pod.status.podIP || isFinished(pod) || !keep(pod)) continue;
    let group = byContainers.get(pod.spec.containers);
    if (!group) {
      const ports = (service.spec.ports ?? []).flatMap((port) => resolve(port, pod));
      group = groups.get(portsKey(ports)) ?? { ports, pods: [] };
      groups.set(portsKey(ports), group);
      byContainers.set(pod.spec.containers, group);
    }
    group.pods.push(pod);
  }
  return groups;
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

/** Dates a write by what led to it: the Service's creation, or the latest change in a pod's readiness. */
export function triggerAnnotation({ metadata }: Service, groups: Iterable<Group>): Labels {
  let latest = metadata.creationTimestamp;
  for (const { pods } of groups)
    for (const { status } of pods) {
      const time = conditionOf(status, 'Ready')?.lastTransitionTime;
      if (time && time > latest) latest = time;
    }
  return { 'endpoints.kubernetes.io/last-change-trigger-time': latest };
}
