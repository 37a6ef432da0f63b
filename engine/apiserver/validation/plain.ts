import { allContainers } from '../../model/pods.ts';
import type { Container, PodSpec, Service, Volume } from '../../model/types/index.ts';

const setOf = (names: string): ReadonlySet<string> => new Set(names.split(/\s+/));

const POD = setOf(
  `containers initContainers volumes restartPolicy terminationGracePeriodSeconds activeDeadlineSeconds nodeName
  schedulerName serviceAccountName priorityClassName runtimeClassName tolerations priority preemptionPolicy serviceAccount
  hostname subdomain dnsPolicy enableServiceLinks securityContext`,
);
const CONTAINER = setOf(
  `name image imagePullPolicy command args ports env resources volumeMounts livenessProbe readinessProbe startupProbe
  lifecycle terminationMessagePath terminationMessagePolicy restartPolicy`,
);
const SERVICE = setOf(
  `type selector ports clusterIP clusterIPs ipFamilies ipFamilyPolicy sessionAffinity internalTrafficPolicy
  publishNotReadyAddresses`,
);
const VALUE_SOURCE = setOf('configMapKeyRef secretKeyRef fileKeyRef');
const MOUNT = setOf('name mountPath readOnly');
const RESOURCES = setOf('cpu memory');
const NOTHING = new Set<string>();

/** Whether a spec has only the commonest fields, so that the rules and warnings for the others need not be loaded. */
export function isPlain(spec: PodSpec): boolean {
  const containers = allContainers(spec);
  const ports = containers.flatMap((container) => container.ports?.map(({ containerPort }) => containerPort) ?? []);
  return (
    hasOnly(spec, POD) &&
    hasOnly(spec.securityContext, NOTHING) &&
    spec.dnsPolicy !== 'None' &&
    (spec.terminationGracePeriodSeconds ?? 0) >= 0 &&
    !spec.runtimeClassName &&
    areDistinct(ports) &&
    containers.every(isPlainContainer) &&
    (spec.volumes ?? []).every(isPlainVolume)
  );
}

export const isPlainService = (spec: Service['spec']): boolean =>
  spec.type === 'ClusterIP' &&
  hasOnly(spec, SERVICE) &&
  /^(None$|10\.96\.)/.test(spec.clusterIP || 'None') &&
  spec.ipFamilyPolicy !== 'RequireDualStack' &&
  !spec.ipFamilies?.includes('IPv6') &&
  areDistinct(spec.ports?.map(({ port }) => port) ?? []);

function hasOnly<T extends object>(struct: T | undefined, names: ReadonlySet<string>): boolean {
  for (const name in struct) if (!names.has(name) && struct[name] !== undefined) return false;
  return true;
}

const areDistinct = (values: unknown[]): boolean => new Set(values).size === values.length;

function isPlainContainer(container: Container): boolean {
  const { env = [], volumeMounts = [], resources, livenessProbe, readinessProbe, startupProbe, lifecycle } = container;
  const handlers = [livenessProbe, readinessProbe, startupProbe, lifecycle?.postStart, lifecycle?.preStop];
  return (
    hasOnly(container, CONTAINER) &&
    areDistinct(env.map(({ name }) => name)) &&
    env.every(({ valueFrom }) => hasOnly(valueFrom, VALUE_SOURCE)) &&
    volumeMounts.every((mount) => hasOnly(mount, MOUNT)) &&
    handlers.every((handler) => !handler?.httpGet?.httpHeaders) &&
    !resources?.claims &&
    [resources?.requests, resources?.limits].every((list) => hasOnly(list, RESOURCES) && !list?.memory?.endsWith('m'))
  );
}

function isPlainVolume({ name, emptyDir, configMap, secret, persistentVolumeClaim }: Volume): boolean {
  const files = configMap ?? secret;
  if (files) return !files.items && files.defaultMode === 0o644;
  return emptyDir ? !emptyDir.sizeLimit : Boolean(persistentVolumeClaim) || name.startsWith('kube-api-access-');
}
