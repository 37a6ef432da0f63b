import type { PodTemplate } from '../../model/types/index.ts';
import { isList, isRecord, valueAt, withSortedKeys } from '../../util/json.ts';
import { memoized, remembering } from '../../util/memoize.ts';

/**
 * The text that upstream hashes: a dump of the template's Go value, with every field and its type. It is exact for 1.34
 * as far as `STRUCTS` goes. Any other struct is written as JSON, which gives a hash as good, but not the real one.
 */
export const goDump = memoized((template: PodTemplate): string => dump(template, 'PodTemplateSpec'));

/** Each field is `Name:type`, and a string if it has no type. `=key` follows where the JSON key differs. */
const STRUCTS: Partial<Record<string, string>> = {
  PodTemplateSpec: 'ObjectMeta:ObjectMeta=metadata Spec:PodSpec',
  ObjectMeta: `Name GenerateName Namespace SelfLink UID:types.UID ResourceVersion Generation:int64 CreationTimestamp:Time
      DeletionTimestamp:*Time DeletionGracePeriodSeconds:*int64 Labels:map[string]string Annotations:map[string]string
      OwnerReferences:[]OwnerReference Finalizers:[]string ManagedFields:[]ManagedFieldsEntry`,
  Time: 'Time:time.Time',
  'time.Time': 'wall:uint64 ext:int64 loc:*time.Location',
  PodSpec: `Volumes:[]Volume InitContainers:[]Container Containers:[]Container EphemeralContainers:[]EphemeralContainer
      RestartPolicy:RestartPolicy TerminationGracePeriodSeconds:*int64 ActiveDeadlineSeconds:*int64 DNSPolicy:DNSPolicy
      NodeSelector:map[string]string ServiceAccountName DeprecatedServiceAccount:string=serviceAccount
      AutomountServiceAccountToken:*bool NodeName HostNetwork:bool HostPID:bool HostIPC:bool ShareProcessNamespace:*bool
      SecurityContext:*PodSecurityContext ImagePullSecrets:[]LocalObjectReference Hostname Subdomain Affinity:*Affinity
      SchedulerName Tolerations:[]Toleration HostAliases:[]HostAlias PriorityClassName Priority:*int32
      DNSConfig:*PodDNSConfig ReadinessGates:[]PodReadinessGate RuntimeClassName:*string EnableServiceLinks:*bool
      PreemptionPolicy:*PreemptionPolicy Overhead:ResourceList TopologySpreadConstraints:[]TopologySpreadConstraint
      SetHostnameAsFQDN:*bool OS:*PodOS HostUsers:*bool SchedulingGates:[]PodSchedulingGate
      ResourceClaims:[]PodResourceClaim Resources:*ResourceRequirements HostnameOverride:*string`,
  PodSecurityContext: `SELinuxOptions:*SELinuxOptions WindowsOptions:*WindowsSecurityContextOptions RunAsUser:*int64
      RunAsGroup:*int64 RunAsNonRoot:*bool SupplementalGroups:[]int64 SupplementalGroupsPolicy:*SupplementalGroupsPolicy
      FSGroup:*int64 Sysctls:[]Sysctl FSGroupChangePolicy:*PodFSGroupChangePolicy SeccompProfile:*SeccompProfile
      AppArmorProfile:*AppArmorProfile SELinuxChangePolicy:*PodSELinuxChangePolicy`,
  Container: `Name Image Command:[]string Args:[]string WorkingDir Ports:[]ContainerPort EnvFrom:[]EnvFromSource
      Env:[]EnvVar Resources:ResourceRequirements ResizePolicy:[]ContainerResizePolicy
      RestartPolicy:*ContainerRestartPolicy RestartPolicyRules:[]ContainerRestartRule VolumeMounts:[]VolumeMount
      VolumeDevices:[]VolumeDevice LivenessProbe:*Probe ReadinessProbe:*Probe StartupProbe:*Probe Lifecycle:*Lifecycle
      TerminationMessagePath TerminationMessagePolicy:TerminationMessagePolicy ImagePullPolicy:PullPolicy
      SecurityContext:*SecurityContext Stdin:bool StdinOnce:bool TTY:bool`,
  ContainerPort: 'Name HostPort:int32 ContainerPort:int32 Protocol:Protocol HostIP',
  EnvVar: 'Name Value ValueFrom:*EnvVarSource',
  ResourceRequirements: 'Limits:ResourceList Requests:ResourceList Claims:[]ResourceClaim',
  Probe: `ProbeHandler:ProbeHandler=. InitialDelaySeconds:int32 TimeoutSeconds:int32 PeriodSeconds:int32
      SuccessThreshold:int32 FailureThreshold:int32 TerminationGracePeriodSeconds:*int64`,
  ProbeHandler: 'Exec:*ExecAction HTTPGet:*HTTPGetAction TCPSocket:*TCPSocketAction GRPC:*GRPCAction',
  ExecAction: 'Command:[]string',
  HTTPGetAction: 'Path Port:intstr.IntOrString Host Scheme:URIScheme HTTPHeaders:[]HTTPHeader',
  TCPSocketAction: 'Port:intstr.IntOrString Host',
  'intstr.IntOrString': 'Type:intstr.Type IntVal:int32 StrVal',
};

const fieldsOf = remembering((type: string) => STRUCTS[type]?.split(/\s+/).map(readField));

function readField(text: string): { name: string; type: string; key: string } {
  const [name = '', type = 'string', key] = text.split(/[:=]/);
  // HTTPGet is httpGet in JSON, and TTY is tty.
  return { name, type, key: key ?? name.replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (start) => start.toLowerCase()) };
}

const dump = (value: unknown, type: string): string =>
  value === undefined || value === null ? dumpZero(type) : `(${qualified(type)})${dumpValue(value, type)}`;

/** Most fields are not set. */
const dumpZero = remembering((type: string): string => `(${qualified(type)})${dumpValue(undefined, type)}`);

const qualified = remembering((type: string) => type.replace(/(?<=^|[*\]])[A-Z]/, 'v1.$&'));

function dumpValue(value: unknown, type: string): string {
  if (value === undefined && /^([*[]|map|ResourceList)/.test(type)) return '<nil>';
  if (type.startsWith('*')) return dumpValue(value, type.slice(1));
  if (isList(value)) return `[${value.map((item) => dumpValue(item, type.slice(2))).join(' ')}]`;
  const fields = fieldsOf(type);
  if (fields) {
    const struct = type === 'intstr.IntOrString' ? intOrString(value) : value;
    const parts = fields.map(
      (field) => `${field.name}:${dump(field.key === '.' ? struct : valueAt(struct, field.key), field.type)}`,
    );
    return `{${parts.join(' ')}}`;
  }
  if (value === undefined) return type === 'bool' ? 'false' : type.includes('int') ? '0' : '';
  const sorted = withSortedKeys(value);
  if (!type.startsWith('map') || !isRecord(sorted)) return typeof value === 'string' ? value : JSON.stringify(sorted);
  const pairs = Object.entries(sorted).map(([key, item]) => `${key}:${dumpValue(item, 'string')}`);
  return `map[${pairs.join(' ')}]`;
}

const intOrString = (value: unknown): object =>
  typeof value === 'string' ? { type: 1, strVal: value } : { intVal: value };
