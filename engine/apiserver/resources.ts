import type { Behaviour } from '../config/releases.ts';

/** An `apiVersion`, with the behaviours that begin and end its service. */
type Version = readonly [apiVersion: string, since?: Behaviour, until?: Behaviour];

const APPS: Version[] = [
  ['apps/v1', 'appsV1'],
  ['apps/v1beta2', 'appsV1beta2', 'betaWorkloadsRemoved'],
];
const EXTENSIONS: Version = ['extensions/v1beta1', undefined, 'betaWorkloadsRemoved'];
const FIRST_EXTENSIONS: Version = ['extensions/v1beta1', undefined, 'extensionsJobsRemoved'];
const POLICY_BETA: Version = ['policy/v1beta1', 'policyV1beta1', 'policyV1beta1Removed'];

const withBeta = (group: string, since?: Behaviour, betaSince?: Behaviour): Version[] => [
  [`${group}.k8s.io/v1`, since],
  [`${group}.k8s.io/v1beta1`, betaSince, 'betaApisRemoved'],
];

/**
 * The built-in kinds, each with its short names, under their versions with the preferred one first. A kind that ends
 * in `*` has no namespace. Kinds without a controller are served on every release, as no outcome depends on them.
 */
export const BUILT_IN: readonly (readonly [versions: Version[], kinds: string])[] = [
  [
    [['v1']],
    `Pod:po ReplicationController:rc Service:svc Binding ComponentStatus*:cs ConfigMap:cm Endpoints:ep Event:ev
    LimitRange:limits Namespace*:ns Node*:no PersistentVolumeClaim:pvc PersistentVolume*:pv PodTemplate
    ResourceQuota:quota Secret ServiceAccount:sa`,
  ],
  [[...APPS, EXTENSIONS], 'DaemonSet:ds'],
  [[...APPS, ['apps/v1beta1', 'appsV1beta1Deployments', 'betaWorkloadsRemoved'], EXTENSIONS], 'Deployment:deploy'],
  [[...APPS, EXTENSIONS], 'ReplicaSet:rs'],
  [[...APPS, ['apps/v1beta1', 'appsV1beta1', 'betaWorkloadsRemoved']], 'StatefulSet:sts ControllerRevision'],
  [
    [
      ['autoscaling/v2', 'autoscalingV2'],
      ['autoscaling/v2beta2', 'autoscalingV2beta2', 'autoscalingV2beta2Removed'],
      ['autoscaling/v2beta1', 'autoscalingV2beta1', 'autoscalingV2beta1Removed'],
      ['autoscaling/v1'],
      FIRST_EXTENSIONS,
    ],
    'HorizontalPodAutoscaler:hpa',
  ],
  [
    [
      ['batch/v1', 'batchV1CronJobs'],
      ['batch/v1beta1', 'batchV1beta1', 'batchV1beta1Removed'],
    ],
    'CronJob:cj',
  ],
  [[['batch/v1'], FIRST_EXTENSIONS], 'Job'],
  [
    [
      ['discovery.k8s.io/v1', 'discoveryV1'],
      ['discovery.k8s.io/v1beta1', 'discoveryV1beta1', 'discoveryV1beta1Removed'],
    ],
    'EndpointSlice',
  ],
  [[['policy/v1', 'policyV1'], POLICY_BETA], 'PodDisruptionBudget:pdb'],
  [[POLICY_BETA, EXTENSIONS], 'PodSecurityPolicy*:psp'],
  [withBeta('scheduling', 'schedulingV1', 'podPriority'), 'PriorityClass*:pc'],
  [
    withBeta('storage'),
    'StorageClass*:sc CSIDriver* CSINode* CSIStorageCapacity VolumeAttachment* VolumeAttributesClass*:vac',
  ],
  [
    withBeta('admissionregistration'),
    `MutatingWebhookConfiguration* ValidatingAdmissionPolicy* ValidatingAdmissionPolicyBinding*
    ValidatingWebhookConfiguration*`,
  ],
  [withBeta('apiextensions'), 'CustomResourceDefinition*:crd:crds'],
  [withBeta('apiregistration'), 'APIService*'],
  [withBeta('authentication'), 'SelfSubjectReview* TokenReview*'],
  [
    withBeta('authorization'),
    'LocalSubjectAccessReview SelfSubjectAccessReview* SelfSubjectRulesReview* SubjectAccessReview*',
  ],
  [withBeta('certificates'), 'CertificateSigningRequest*:csr'],
  [withBeta('coordination'), 'Lease'],
  [withBeta('flowcontrol.apiserver'), 'FlowSchema* PriorityLevelConfiguration*'],
  [[...withBeta('networking'), ['extensions/v1beta1', undefined, 'betaApisRemoved']], 'Ingress:ing'],
  [[['networking.k8s.io/v1'], EXTENSIONS], 'NetworkPolicy:netpol'],
  [withBeta('networking'), 'IngressClass* IPAddress*:ip ServiceCIDR*'],
  [withBeta('node'), 'RuntimeClass*'],
  [withBeta('rbac.authorization'), 'ClusterRoleBinding* ClusterRole* RoleBinding Role'],
  [[['resource.k8s.io/v1']], 'DeviceClass* ResourceClaim ResourceClaimTemplate ResourceSlice*'],
];

export const IN_ALL =
  /^(Pod|ReplicationController|Service|DaemonSet|Deployment|ReplicaSet|StatefulSet|HorizontalPodAutoscaler|CronJob|Job)$/;

export function pluralOf(kind: string): string {
  const name = kind.toLowerCase();
  if (name === 'endpoints') return name;
  return /(s|x|ch|sh)$/.test(name) ? `${name}es` : `${name.replace(/(?<![aeiou])y$/, 'ie')}s`;
}

const KINDS = new Map(
  BUILT_IN.flatMap(([, kinds]) => kinds.match(/[A-Z]\w+/g) ?? []).map((kind) => [pluralOf(kind), kind]),
);

/** The built-in kind of a resource such as `deployments.apps`. */
export const kindOfResource = (resource: string): string | undefined => KINDS.get(resource.split('.')[0] ?? '');
