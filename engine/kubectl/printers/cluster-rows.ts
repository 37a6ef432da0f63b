import { isRecord, valueAt } from '../../util/json.ts';
import { conditionOf, isDeleting, toKey } from '../../model/meta.ts';
import type { ApiObject, Event, Node, Service, StorageClass } from '../../model/types/index.ts';
import {
  accessModes,
  type ByKind,
  eventSource,
  firstFew,
  NONE,
  occurrences,
  selectorText,
  since,
  textsAt,
  UNSET,
} from './cells.ts';
import type { Row, RowOptions } from './table.ts';
import { sortedEntries } from './text.ts';

export const CLUSTER_ROWS: ByKind<RowOptions, Row> = {
  Node: nodeRow,
  Namespace: ({ status }, { AGE }) => ({ STATUS: status.phase, AGE }),
  Service: (service, { AGE, wide }) => ({
    TYPE: service.spec.type ?? 'ClusterIP',
    'CLUSTER-IP': service.spec.clusterIP || NONE,
    'EXTERNAL-IP': externalAddress(service),
    'PORT(S)':
      service.spec.ports
        ?.map(({ port, nodePort, protocol }) => `${port}${nodePort ? `:${nodePort}` : ''}/${protocol}`)
        .join(',') || NONE,
    AGE,
    ...(wide && { SELECTOR: selectorText({ matchLabels: service.spec.selector }) }),
  }),
  Endpoints({ subsets = [] }, { AGE }) {
    const listed = subsets.flatMap(({ addresses = [], ports }) =>
      (ports?.map(({ port }) => `:${port}`) ?? ['']).flatMap((port) => addresses.map(({ ip }) => ip + port)),
    );
    return { ENDPOINTS: subsets.length > 0 ? firstFew(listed) : NONE, AGE };
  },
  EndpointSlice: ({ addressType, ports, endpoints }, { AGE }) => ({
    ADDRESSTYPE: addressType,
    PORTS: firstFew((ports ?? []).map(({ port, name }) => `${port ?? name ?? '*'}`)) || UNSET,
    ENDPOINTS: firstFew((endpoints ?? []).flatMap(({ addresses }) => addresses)) || UNSET,
    AGE,
  }),
  ConfigMap: ({ data, binaryData }, { AGE }) => ({ DATA: Object.keys({ ...data, ...binaryData }).length, AGE }),
  Secret: ({ type = 'Opaque', data = {} }, { AGE }) => ({ TYPE: type, DATA: Object.keys(data).length, AGE }),
  ServiceAccount: ({ secrets = [] }, { AGE }) => ({ SECRETS: secrets.length, AGE }),
  PersistentVolumeClaim: (claim, { release, AGE, wide }) => ({
    STATUS: phaseOf(claim),
    VOLUME: claim.spec.volumeName ?? '',
    CAPACITY: claim.spec.volumeName ? (claim.status.capacity?.storage ?? 0) : '',
    'ACCESS MODES': accessModes(claim.status.accessModes),
    STORAGECLASS: claim.spec.storageClassName ?? '',
    ...(release.has('volumeAttributesColumn') && {
      VOLUMEATTRIBUTESCLASS: claim.spec.volumeAttributesClassName ?? UNSET,
    }),
    AGE,
    ...(wide && { VOLUMEMODE: claim.spec.volumeMode ?? UNSET }),
  }),
  PersistentVolume: (volume, { release, AGE, wide }) => ({
    CAPACITY: volume.spec.capacity?.storage ?? 0,
    'ACCESS MODES': accessModes(volume.spec.accessModes),
    'RECLAIM POLICY': volume.spec.persistentVolumeReclaimPolicy ?? '',
    STATUS: phaseOf(volume),
    CLAIM: toKey(volume.spec.claimRef?.namespace, volume.spec.claimRef?.name ?? ''),
    STORAGECLASS: volume.spec.storageClassName ?? '',
    ...(release.has('volumeAttributesColumn') && { VOLUMEATTRIBUTESCLASS: UNSET }),
    REASON: volume.status.reason ?? '',
    AGE,
    ...(wide && { VOLUMEMODE: volume.spec.volumeMode ?? UNSET }),
  }),
  StorageClass: (storageClass, { AGE }) => ({
    ...(isDefaultClass(storageClass) && { NAME: `${storageClass.metadata.name} (default)` }),
    PROVISIONER: storageClass.provisioner,
    RECLAIMPOLICY: storageClass.reclaimPolicy ?? 'Delete',
    VOLUMEBINDINGMODE: storageClass.volumeBindingMode ?? 'Immediate',
    ALLOWVOLUMEEXPANSION: storageClass.allowVolumeExpansion ?? false,
    AGE,
  }),
  ResourceQuota({ status: { hard, used } }, { release, AGE }) {
    const usage = sortedEntries(hard).map(([name, limit]) => `${name}: ${used?.[name] ?? 0}/${limit}`);
    const REQUEST = usage.filter((text) => !text.startsWith('limits.')).join(', ');
    const LIMIT = usage.filter((text) => text.startsWith('limits.')).join(', ');
    return release.has('quotaAgeLast') ? { REQUEST, LIMIT, AGE } : { AGE, REQUEST, LIMIT };
  },
  PriorityClass: ({ value, globalDefault = false, preemptionPolicy = '' }, { release, AGE }) => ({
    VALUE: value,
    'GLOBAL-DEFAULT': globalDefault,
    AGE,
    ...(release.has('preemptionPolicyColumn') && { PREEMPTIONPOLICY: preemptionPolicy }),
  }),
};

/** For kinds that are stored, but that no controller reads. */
export function storedRow(object: ApiObject, { AGE, wide }: RowOptions): Row {
  const at = (path: string): string[] => textsAt(object, path);
  const subjects = (kind: string, field = 'name'): string[] => at(`subjects[?(@.kind=="${kind}")].${field}`);
  switch (object.kind) {
    case 'LimitRange':
    case 'Role':
    case 'ClusterRole':
    case 'CustomResourceDefinition':
      return { 'CREATED AT': object.metadata.creationTimestamp };
    case 'RoleBinding':
    case 'ClusterRoleBinding':
      return {
        ROLE: at("roleRef['kind','name']").join('/'),
        AGE,
        ...(wide && {
          USERS: subjects('User').join(', '),
          GROUPS: subjects('Group').join(', '),
          SERVICEACCOUNTS: subjects('ServiceAccount')
            .map((name, index) => `${subjects('ServiceAccount', 'namespace')[index] ?? ''}/${name}`)
            .join(', '),
        }),
      };
    case 'Ingress':
      return {
        CLASS: at('spec.ingressClassName')[0] ?? NONE,
        HOSTS: firstFew(at('spec.rules[*].host')) || '*',
        ADDRESS: at('status.loadBalancer.ingress[*].*').join(','),
        PORTS: at('spec.tls[*]').length > 0 ? '80, 443' : '80',
        AGE,
      };
    case 'NetworkPolicy': {
      const selector = valueAt(object, 'spec', 'podSelector');
      return { 'POD-SELECTOR': selectorText(isRecord(selector) ? selector : undefined), AGE };
    }
    default:
      return { AGE };
  }
}

export function eventRow(event: Event, options: RowOptions): Row {
  const { first, last, count: COUNT } = occurrences(event, options);
  const { kind, name, fieldPath: SUBOBJECT = '' } = event.involvedObject;
  const [seen, firstSeen] = [since(last, options), since(first, options)];
  const what = { TYPE: event.type, REASON: event.reason };
  const [SOURCE, MESSAGE] = [eventSource(event, event.source?.host || event.reportingInstance), event.message.trim()];
  if (!options.release.has('shortEventTable')) {
    return { LASTSEEN: seen, FIRSTSEEN: firstSeen, COUNT, NAME: name, KIND: kind, SUBOBJECT, ...what, SOURCE, MESSAGE };
  }
  const start = { 'LAST SEEN': seen, ...what, OBJECT: `${kind.toLowerCase()}/${name}` };
  if (!options.wide) return { ...start, MESSAGE };
  return { ...start, SUBOBJECT, SOURCE, MESSAGE, 'FIRST SEEN': firstSeen, COUNT, NAME: event.metadata.name };
}

function nodeRow(node: Node, { release, AGE, wide }: RowOptions): Row {
  const { nodeInfo: info, addresses } = node.status;
  const ready = conditionOf(node.status, 'Ready');
  const health = ready ? (ready.status === 'True' ? 'Ready' : 'NotReady') : 'Unknown';
  const STATUS = node.spec.unschedulable ? `${health},SchedulingDisabled` : health;
  const address = (kind: string): string => addresses?.find(({ type }) => type === kind)?.address ?? NONE;
  return {
    ...(release.has('nodeRolesColumn')
      ? { STATUS, ROLES: rolesOf(node), AGE, VERSION: info?.kubeletVersion ?? '' }
      : { STATUS, AGE }),
    ...(wide && {
      'INTERNAL-IP': address('InternalIP'),
      'EXTERNAL-IP': address('ExternalIP'),
      'OS-IMAGE': info?.osImage || '<unknown>',
      'KERNEL-VERSION': info?.kernelVersion || '<unknown>',
      'CONTAINER-RUNTIME': info?.containerRuntimeVersion || '<unknown>',
    }),
  };
}

export const rolesOf = ({ metadata }: Node): string =>
  sortedEntries(metadata.labels)
    .flatMap(([key, value]) => (key === 'kubernetes.io/role' ? value : key.split('node-role.kubernetes.io/').slice(1)))
    .join(',') || NONE;

export const isDefaultClass = ({ metadata }: StorageClass): boolean =>
  metadata.annotations?.['storageclass.kubernetes.io/is-default-class'] === 'true';

const phaseOf = (object: ApiObject & { status: { phase: string } }): string =>
  isDeleting(object) ? 'Terminating' : object.status.phase;

function externalAddress({ spec, status }: Service): string {
  if (spec.type === 'ExternalName') return spec.externalName ?? '';
  const balancers = (status.loadBalancer?.ingress ?? []).map(({ ip, hostname }) => ip ?? hostname);
  return [...balancers, ...(spec.externalIPs ?? [])].join(',') || (spec.type === 'LoadBalancer' ? '<pending>' : NONE);
}
