import { isSidecar, podResources } from '../model/pods.ts';
import type {
  Container,
  ContainerPort,
  Labels,
  LabelSelector,
  Pod,
  PodAffinity,
  PodAffinityTerm,
  PodSpec,
} from '../model/types/index.ts';
import { extended, isEqual } from '../util/json.ts';
import { allOf } from './selectors.ts';

/** What scoring assumes of a container that requests nothing. */
const DEFAULT_REQUESTS = { cpu: '100m', memory: '200Mi' };

/** A pod affinity or anti-affinity term, with its defaults filled in. */
export interface Term {
  /** Equal for equal terms. */
  id: string;
  required: boolean;
  /** Negative for anti-affinity. A required term has 1 or −1. */
  weight: number;
  topologyKey: string;
  selector: LabelSelector | undefined;
  namespaces: string[];
  namespaceSelector?: LabelSelector;
}

/** All that placement depends on, worked out once for the pods that are alike in it. Amounts are in thousandths. */
export class PodInfo {
  readonly requests: ReadonlyMap<string, number>;
  readonly cpu: number;
  readonly memory: number;
  /** The requests besides CPU and memory. */
  readonly extended: [name: string, amount: number][];
  readonly scoredCpu: number;
  readonly scoredMemory: number;
  readonly hostPorts: ContainerPort[];
  /** Those of `hostPorts` that older releases overlook. */
  readonly sidecarPorts: ContainerPort[];
  readonly terms: Term[];
  readonly priority: number;
  /** Equal for pods that accept and prefer the same nodes, whatever runs there. */
  readonly nodeRules: string;

  /** `pod` is any one of them. */
  constructor(readonly pod: Pod) {
    const { spec } = pod;
    this.requests = podResources(spec);
    this.cpu = this.requests.get('cpu') ?? 0;
    this.memory = this.requests.get('memory') ?? 0;
    this.extended = [...this.requests].filter(([name, amount]) => amount > 0 && name !== 'cpu' && name !== 'memory');
    const scored = podResources(
      extended(spec, {
        containers: spec.containers.map(withDefaultRequests),
        initContainers: spec.initContainers?.map(withDefaultRequests),
      }),
    );
    this.scoredCpu = scored.get('cpu') ?? 0;
    this.scoredMemory = scored.get('memory') ?? 0;
    this.sidecarPorts = hostPortsOf(spec.initContainers?.filter(isSidecar));
    this.hostPorts = [...hostPortsOf(spec.containers), ...this.sidecarPorts];
    this.terms = [...termsOf(pod, spec.affinity?.podAffinity, 1), ...termsOf(pod, spec.affinity?.podAntiAffinity, -1)];
    this.priority = spec.priority ?? 0;
    const { nodeSelector, affinity, tolerations } = spec;
    this.nodeRules = JSON.stringify([nodeSelector, affinity?.nodeAffinity, tolerations, pod.status.qosClass]);
  }
}

/** The pods of one owner share its labels object, which makes it a key that is freed with them. */
const podInfos = new WeakMap<Labels, PodInfo>();

export function podInfoOf(pod: Pod): PodInfo {
  const { labels, namespace } = pod.metadata;
  const known = labels && podInfos.get(labels);
  if (known && known.pod.metadata.namespace === namespace && areAlike(known.pod.spec, pod.spec)) return known;
  const podInfo = new PodInfo(pod);
  if (labels) podInfos.set(labels, podInfo);
  return podInfo;
}

const FIELDS = [
  'nodeSelector',
  'affinity',
  'tolerations',
  'topologySpreadConstraints',
  'priority',
  'preemptionPolicy',
  'resources',
  'overhead',
] as const;

const areAlike = (a: PodSpec, b: PodSpec): boolean =>
  a === b ||
  (FIELDS.every((field) => isEqual(a[field], b[field])) &&
    askAlike(a.containers, b.containers) &&
    askAlike(a.initContainers, b.initContainers));

const askAlike = (a: Container[] = [], b: Container[] = []): boolean =>
  a.length === b.length &&
  a.every(
    ({ resources, ports, restartPolicy }, i) =>
      isEqual(resources, b[i]?.resources) && isEqual(ports, b[i]?.ports) && restartPolicy === b[i]?.restartPolicy,
  );

const hostPortsOf = (containers: Container[] = []): ContainerPort[] =>
  containers.flatMap(({ ports }) => ports?.filter(({ hostPort }) => hostPort) ?? []);

const withDefaultRequests = (container: Container): Container =>
  extended(container, { resources: { requests: { ...DEFAULT_REQUESTS, ...container.resources?.requests } } });

function termsOf(pod: Pod, affinity: PodAffinity | undefined, sign: number): Term[] {
  const { namespace = '' } = pod.metadata;
  function resolve(term: PodAffinityTerm, required: boolean, weight: number): Term {
    const { topologyKey, namespaceSelector } = term;
    const selector = allOf([term.labelSelector]);
    const namespaces = term.namespaces?.length ? term.namespaces : namespaceSelector ? [] : [namespace];
    const resolved = { required, weight: sign * weight, topologyKey, selector, namespaces, namespaceSelector };
    return { id: JSON.stringify(resolved), ...resolved };
  }
  return [
    ...(affinity?.requiredDuringSchedulingIgnoredDuringExecution?.map((term) => resolve(term, true, 1)) ?? []),
    ...(affinity?.preferredDuringSchedulingIgnoredDuringExecution?.map(({ podAffinityTerm, weight }) =>
      resolve(podAffinityTerm, false, weight),
    ) ?? []),
  ];
}
