import type { Release } from '../../config/releases.ts';
import { isKind, withMeta } from '../../model/meta.ts';
import type {
  ApiObject,
  HorizontalPodAutoscaler,
  LimitRange,
  Namespace,
  ResourceList,
  Secret,
  Service,
} from '../../model/types/index.ts';
import { each, fill, refine } from './fill.ts';
import { defaultPodSpec } from './pod.ts';
import {
  defaultCronJob,
  defaultDaemonSet,
  defaultDeployment,
  defaultJob,
  defaultReplicaSet,
  defaultReplicationController,
  defaultStatefulSet,
} from './workloads.ts';

const NAME_LABEL = 'kubernetes.io/metadata.name';

/** Fills in what the object's `apiVersion` lets a person leave out. */
export function withDefaults(object: ApiObject, release: Release): ApiObject {
  if (isKind(object, 'Pod')) return refine(object, { spec: (spec) => defaultPodSpec(spec, release) });
  if (isKind(object, 'Event')) return object.eventTime === undefined ? fill(object, NO_TIMES) : object;
  if (isKind(object, 'ReplicationController')) return defaultReplicationController(object);
  if (isKind(object, 'ReplicaSet')) return defaultReplicaSet(object);
  if (isKind(object, 'Deployment')) return defaultDeployment(object, release);
  if (isKind(object, 'DaemonSet')) return defaultDaemonSet(object, release);
  if (isKind(object, 'StatefulSet')) return defaultStatefulSet(object, release);
  if (isKind(object, 'Job')) return defaultJob(object, release);
  if (isKind(object, 'CronJob')) return defaultCronJob(object);
  if (isKind(object, 'Service')) return refine(object, { spec: (spec) => defaultService(spec, release) });
  if (isKind(object, 'EndpointSlice')) return fill(object, { endpoints: null, ports: null });
  if (isKind(object, 'Secret')) return defaultSecret(object);
  if (isKind(object, 'Namespace')) return defaultNamespace(object, release);
  if (isKind(object, 'LimitRange')) return refine(object, { spec: defaultLimits });
  if (isKind(object, 'HorizontalPodAutoscaler')) return refine(object, { spec: defaultAutoscaler });
  if (isKind(object, 'StorageClass')) return fill(object, { reclaimPolicy: 'Delete', volumeBindingMode: 'Immediate' });
  if (isKind(object, 'PersistentVolumeClaim'))
    return refine(object, { spec: (spec) => fill(spec, { volumeMode: 'Filesystem' }) });
  if (isKind(object, 'PersistentVolume'))
    return refine(object, {
      spec: (spec) => fill(spec, { volumeMode: 'Filesystem', persistentVolumeReclaimPolicy: 'Retain' }),
    });
  if (isKind(object, 'PriorityClass'))
    return fill(object, { preemptionPolicy: release.has('preemptionPolicy') ? 'PreemptLowerPriority' : undefined });
  return object;
}

const NO_TIMES = { firstTimestamp: null, lastTimestamp: null, eventTime: null };

function defaultService(given: Service['spec'], release: Release): Service['spec'] {
  const spec = refine(fill(given, { type: 'ClusterIP', sessionAffinity: 'None' }), {
    ports: each((port) => fill(port, { protocol: 'TCP', targetPort: port.port })),
  });
  if (spec.type === 'ExternalName') return spec;
  const isDualStack = release.has('dualStackServices');
  const hasPolicies = release.has('serviceTrafficDefaults');
  return fill(spec, {
    ipFamilies: isDualStack ? ['IPv4'] : undefined,
    ipFamilyPolicy: isDualStack ? 'SingleStack' : undefined,
    internalTrafficPolicy: hasPolicies ? 'Cluster' : undefined,
    externalTrafficPolicy: spec.type === 'ClusterIP' ? undefined : 'Cluster',
    allocateLoadBalancerNodePorts: hasPolicies && spec.type === 'LoadBalancer' ? true : undefined,
  });
}

function defaultSecret({ stringData, ...secret }: Secret): Secret {
  const encoded = Object.entries(stringData ?? {}).map(([key, text]) => [key, toBase64(text)] as const);
  return fill(stringData ? { ...secret, data: { ...secret.data, ...Object.fromEntries(encoded) } } : secret, {
    type: 'Opaque',
  });
}

const toBase64 = (text: string): string =>
  btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(''));

function defaultNamespace(namespace: Namespace, release: Release): Namespace {
  const { name, labels } = namespace.metadata;
  if (!release.has('namespaceNameLabel') || labels?.[NAME_LABEL] === name) return namespace;
  return withMeta(namespace, { labels: { ...labels, [NAME_LABEL]: name } });
}

const defaultLimits = (spec: LimitRange['spec']): LimitRange['spec'] =>
  refine(spec, {
    limits: each((item) => {
      if (item.type !== 'Container') return item;
      const limit = merged(item.max, item.default);
      return { ...item, default: limit, defaultRequest: merged(merged(item.min, limit), item.defaultRequest) };
    }),
  });

const merged = (weaker?: ResourceList, stronger?: ResourceList): ResourceList | undefined =>
  weaker && stronger ? { ...weaker, ...stronger } : (stronger ?? weaker);

function defaultAutoscaler(spec: HorizontalPodAutoscaler['spec']): HorizontalPodAutoscaler['spec'] {
  const percent = { type: 'Percent', value: 100, periodSeconds: 15 } as const;
  const filled = fill(spec, {
    minReplicas: 1,
    metrics: [{ type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 80 } } }],
  });
  return refine(filled, {
    behavior: ({ scaleUp, scaleDown }) => ({
      scaleUp: {
        stabilizationWindowSeconds: 0,
        selectPolicy: 'Max',
        policies: [{ type: 'Pods', value: 4, periodSeconds: 15 }, percent],
        ...scaleUp,
      },
      scaleDown: { selectPolicy: 'Max', policies: [percent], ...scaleDown },
    }),
  });
}
