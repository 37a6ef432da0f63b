import { HOUR, MINUTE, SECOND } from '../kernel/task.ts';
import type { Behaviour, Release } from './releases.ts';

export interface Flag<Value> {
  /** Durations are in milliseconds. */
  default: Value;
  /** The default of the releases that lack a behaviour. */
  before?: [Behaviour, Value];
  /** One sentence on what it sets. */
  what: string;
}

const flag = <Value>(value: Value, what: string, before?: [Behaviour, Value]): Flag<Value> => ({
  default: value,
  before,
  what,
});

const workers = (count: number, of: string): Flag<number> => flag(count, `How many ${of} are synced at once.`);

// prettier-ignore
const API_SERVER = {
  'default-not-ready-toleration-seconds': flag(300, 'How long a pod stays on a node that is not ready, unless it has a toleration of its own.'),
  'default-unreachable-toleration-seconds': flag(300, 'How long a pod stays on a silent node, unless it has a toleration of its own.'),
  'event-ttl': flag(HOUR, 'How long an event is kept after its last write.'),
  'service-node-port-range': flag({ least: 30_000, most: 32_767 }, 'The node ports that Services can have.'),
};

// prettier-ignore
const CONTROLLER_MANAGER = {
  'kube-api-qps': flag(20, 'How many API calls a second each controller may make.'),
  'kube-api-burst': flag(30, 'How many API calls a controller may make at once after a rest.'),
  'node-monitor-period': flag(5 * SECOND, 'How often the health of nodes is checked.'),
  'node-monitor-grace-period': flag(50 * SECOND, 'How long a node may be silent before it is Unknown.', ['longerNodeGrace', 40 * SECOND]),
  'node-startup-grace-period': flag(MINUTE, 'The same for a node that has never posted a status.'),
  'pod-eviction-timeout': flag(5 * MINUTE, 'How long pods stay on an unready node, where eviction is not by taints.'),
  'node-eviction-rate': flag(0.1, 'How many unready nodes a second a zone starts to evict.'),
  'secondary-node-eviction-rate': flag(0.01, 'The same for a large zone that is unhealthy.'),
  'large-cluster-size-threshold': flag(50, 'An unhealthy zone with up to this many nodes evicts nothing.'),
  'unhealthy-zone-threshold': flag(0.55, 'The share of unready nodes, three at least, that makes a zone unhealthy.'),
  'terminated-pod-gc-threshold': flag(12_500, 'How many finished pods are kept.'),
  'horizontal-pod-autoscaler-sync-period': flag(15 * SECOND, 'How often an autoscaler looks at its metrics.', ['autoscalerStabilization', 30 * SECOND]),
  'horizontal-pod-autoscaler-tolerance': flag(0.1, 'How far from its target a metric may be, as a share, before an autoscaler acts.'),
  'horizontal-pod-autoscaler-downscale-stabilization': flag(5 * MINUTE, 'How far back an autoscaler looks for a higher recommendation before it scales down.'),
  'horizontal-pod-autoscaler-cpu-initialization-period': flag(5 * MINUTE, 'For how long after its start the CPU use of an unready pod is ignored.'),
  'horizontal-pod-autoscaler-initial-readiness-delay': flag(30 * SECOND, 'A pod that turned unready this soon after its start counts as never having been ready.'),
  'horizontal-pod-autoscaler-upscale-delay': flag(3 * MINUTE, 'How long an autoscaler without stabilization waits after a change before it scales up.'),
  'horizontal-pod-autoscaler-downscale-delay': flag(5 * MINUTE, 'How long it waits before it scales down.'),
  'max-endpoints-per-slice': flag(100, 'How many endpoints an EndpointSlice holds.'),
  'pvclaimbinder-sync-period': flag(15 * SECOND, 'How often a pending claim looks for a volume.'),
  'resource-quota-sync-period': flag(5 * MINUTE, 'How often a ResourceQuota is recounted.'),
  'concurrent-deployment-syncs': workers(5, 'Deployments'),
  'concurrent-replicaset-syncs': workers(5, 'ReplicaSets'),
  'concurrent-rc-syncs': workers(5, 'ReplicationControllers'),
  'concurrent-statefulset-syncs': workers(5, 'StatefulSets'),
  'concurrent-daemonset-syncs': workers(5, 'DaemonSets'),
  'concurrent-job-syncs': workers(5, 'Jobs'),
  'concurrent-cron-job-syncs': workers(5, 'CronJobs'),
  'concurrent-ttl-after-finished-syncs': workers(5, 'expired Jobs'),
  'concurrent-horizontal-pod-autoscaler-syncs': workers(5, 'autoscalers'),
  'concurrent-endpoint-syncs': workers(5, 'Endpoints'),
  'concurrent-service-endpoint-syncs': workers(5, "Services' EndpointSlices"),
  'concurrent-resource-quota-syncs': workers(5, 'ResourceQuotas'),
  'concurrent-namespace-syncs': workers(10, 'terminating namespaces'),
  'concurrent-gc-syncs': workers(20, 'objects of a kind that may be garbage'),
};

// prettier-ignore
const SCHEDULER = {
  'kube-api-qps': flag(50, 'How many API calls a second the scheduler may make.'),
  'kube-api-burst': flag(100, 'How many it may make at once after a rest.'),
  'pod-max-in-unschedulable-pods-duration': flag(5 * MINUTE, 'When an unschedulable pod that no event wakes is tried again.', ['slowUnschedulableSweep', MINUTE]),
  podInitialBackoffSeconds: flag(1, 'The back-off after the first failure to schedule a pod.'),
  podMaxBackoffSeconds: flag(10, 'The longest that this back-off grows.'),
};

// prettier-ignore
const KUBELET = {
  'kube-api-qps': flag(50, 'How many API calls a second a kubelet may make.', ['fasterKubeletClient', 5]),
  'kube-api-burst': flag(100, 'How many it may make at once after a rest.', ['fasterKubeletClient', 10]),
  'event-qps': flag(50, 'How many events a second it may send.', ['fasterKubeletClient', 5]),
  'event-burst': flag(100, 'How many it may send at once after a rest.', ['fasterKubeletClient', 10]),
  'max-pods': flag(110, 'How many pods a node has room for, unless the scenario says so for that node.'),
  'sync-frequency': flag(MINUTE, "How often a pod is synced without a cause, which is when its ConfigMaps' changes arrive."),
  'node-status-update-frequency': flag(10 * SECOND, "How often a kubelet looks whether its node's status has changed."),
  'node-status-max-images': flag(50, "How many images a node's status lists."),
  'eviction-pressure-transition-period': flag(5 * MINUTE, 'How long a node reports pressure after it has ended.'),
  nodeLeaseDurationSeconds: flag(40, 'A kubelet renews its lease four times in this time.'),
  'crashLoopBackOff.maxContainerRestartPeriod': flag(5 * MINUTE, 'The longest back-off before a container is restarted.'),
};

/** The flags that the model follows, under upstream's names. One in camel case is a field of a configuration file. */
export const FLAGS = {
  'kube-apiserver': API_SERVER,
  'kube-controller-manager': CONTROLLER_MANAGER,
  'kube-scheduler': SCHEDULER,
  kubelet: KUBELET,
};

type Values<Table> = { readonly [Name in keyof Table]: Table[Name] extends Flag<infer Value> ? Value : never };

/** The value of every flag in one cluster. */
export interface Flags {
  readonly apiServer: Values<typeof API_SERVER>;
  readonly controllerManager: Values<typeof CONTROLLER_MANAGER>;
  readonly scheduler: Values<typeof SCHEDULER>;
  readonly kubelet: Values<typeof KUBELET>;
}

export const flagsOf = (release: Release): Flags => ({
  apiServer: valuesOf(API_SERVER, release),
  controllerManager: valuesOf(CONTROLLER_MANAGER, release),
  scheduler: valuesOf(SCHEDULER, release),
  kubelet: valuesOf(KUBELET, release),
});

function valuesOf<Table extends Record<string, Flag<unknown>>>(table: Table, release: Release): Values<Table>;
function valuesOf(table: Record<string, Flag<unknown>>, release: Release): Record<string, unknown> {
  return Object.fromEntries(Object.entries(table).map(([name, one]) => [name, defaultOf(one, release)]));
}

const defaultOf = <Value>({ default: value, before }: Flag<Value>, release: Release): Value =>
  before && !release.has(before[0]) ? before[1] : value;
