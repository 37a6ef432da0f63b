import type { Release } from '../config/releases.ts';
import { isEqual } from '../util/json.ts';
import { isKind, withMeta, withParts } from '../model/meta.ts';
import { milli } from '../model/quantity.ts';
import { memoized } from '../util/memoize.ts';
import { timestamp } from '../model/time.ts';
import type { ApiObject, Container, DaemonSet, Job, PodSpec, PodStatus } from '../model/types/index.ts';

// What each kind's registry does to an object, between admission and validation.

const TEMPLATE_GENERATION = 'deprecated.daemonset.template.generation';

const INITIAL_STATUS = new Map<string, object>(
  Object.entries({
    Pod: { phase: 'Pending' },
    Deployment: {},
    ReplicaSet: { replicas: 0 },
    ReplicationController: { replicas: 0 },
    StatefulSet: { replicas: 0, availableReplicas: 0 },
    DaemonSet: { currentNumberScheduled: 0, desiredNumberScheduled: 0, numberMisscheduled: 0, numberReady: 0 },
    Job: {},
    CronJob: {},
    Service: { loadBalancer: {} },
    Ingress: { loadBalancer: {} },
    Namespace: { phase: 'Active' },
    PodDisruptionBudget: { currentHealthy: 0, desiredHealthy: 0, expectedPods: 0, disruptionsAllowed: 0 },
    ResourceQuota: {},
    PersistentVolumeClaim: { phase: 'Pending' },
    PersistentVolume: { phase: 'Pending' },
    HorizontalPodAutoscaler: { desiredReplicas: 0, currentMetrics: null },
  }),
);

const WITHOUT_GENERATION = new Set(
  `ConfigMap ControllerRevision Endpoints Event HorizontalPodAutoscaler LimitRange Namespace Node PersistentVolume
  PersistentVolumeClaim ResourceQuota Secret Service ServiceAccount StorageClass Role RoleBinding ClusterRole
  ClusterRoleBinding Lease`.split(/\s+/),
);

/** A Node is the one kind that may bring its status. */
export const initialStatus = (kind: string, given: unknown): unknown =>
  kind === 'Node' ? (given ?? {}) : INITIAL_STATUS.get(kind);

export const hasGeneration = (kind: string, release: Release): boolean =>
  kind === 'Pod' ? release.has('podGeneration') : !WITHOUT_GENERATION.has(kind);

export function prepareForCreate(object: ApiObject, release: Release, now: number): ApiObject {
  if (isKind(object, 'Pod')) return withParts(object, object.metadata, object.spec, newPodStatus(object.spec, now));
  if (isKind(object, 'Job') && !object.spec.manualSelector) return withGeneratedSelector(object, release);
  if (isKind(object, 'DaemonSet')) return withTemplateGeneration(object, Math.max(1, templateGenerationOf(object)));
  if (isKind(object, 'Namespace'))
    return { ...object, spec: { finalizers: [...new Set([...(object.spec.finalizers ?? []), 'kubernetes'])] } };
  return object;
}

export function prepareForUpdate(object: ApiObject, old: ApiObject): ApiObject {
  if (isKind(object, 'Namespace')) return { ...object, spec: old.spec };
  const { generation } = old.metadata;
  if (!generation) return object;
  const next = changesGeneration(object, old) ? withMeta(object, { generation: generation + 1 }) : object;
  if (!isKind(next, 'DaemonSet') || !isKind(old, 'DaemonSet')) return next;
  return withTemplateGeneration(
    next,
    templateGenerationOf(old) + (isEqual(next.spec.template, old.spec.template) ? 0 : 1),
  );
}

function changesGeneration(object: ApiObject, old: ApiObject): boolean {
  // A Deployment's annotations are copied to its ReplicaSets, so they count as its spec.
  if (object.kind === 'Deployment' && !isEqual(object.metadata.annotations, old.metadata.annotations)) return true;
  return !isEqual({ ...object, apiVersion: old.apiVersion, metadata: old.metadata }, old);
}

function newPodStatus(spec: PodSpec, now: number): PodStatus {
  const qosClass = qosClassOf(spec);
  if (!spec.schedulingGates?.length) return { phase: 'Pending', qosClass };
  const gated = {
    type: 'PodScheduled',
    status: 'False',
    lastProbeTime: null,
    lastTransitionTime: timestamp(now),
    reason: 'SchedulingGated',
    message: 'Scheduling is blocked due to non-empty scheduling gates',
  } as const;
  return { phase: 'Pending', conditions: [gated], qosClass };
}

function qosClassOf({ containers, initContainers, resources }: PodSpec): PodStatus['qosClass'] {
  if (resources?.limits ?? resources?.requests)
    return qosOf([{ resources: { ...resources, requests: { ...resources.limits, ...resources.requests } } }]);
  const main = qosOf(containers);
  return !initContainers?.length || qosOf(initContainers) === main ? main : 'Burstable';
}

const qosOf = memoized((containers: Pick<Container, 'resources'>[]): PodStatus['qosClass'] => {
  const amounts = containers.flatMap(({ resources }) =>
    ['cpu', 'memory'].map((name) => [milli(resources?.requests?.[name]), milli(resources?.limits?.[name])]),
  );
  if (amounts.every(([request, limit]) => !request && !limit)) return 'BestEffort';
  return amounts.every(([request, limit]) => limit && request === limit) ? 'Guaranteed' : 'Burstable';
});

function withGeneratedSelector(job: Job, release: Release): Job {
  const { name, uid } = job.metadata;
  const { template, selector } = job.spec;
  const prefix = release.has('jobLabelsPrefixed') ? 'batch.kubernetes.io/' : '';
  const identity = { [`${prefix}controller-uid`]: uid };
  const labels = {
    ...identity,
    [`${prefix}job-name`]: name,
    'controller-uid': uid,
    'job-name': name,
    ...template.metadata?.labels,
  };
  // Upstream's default makes the two one map, so the generated labels show in both.
  const ownLabels = job.metadata.labels === template.metadata?.labels ? labels : job.metadata.labels;
  return {
    ...withMeta(job, { labels: ownLabels }),
    spec: {
      ...job.spec,
      selector: { ...selector, matchLabels: { ...identity, ...selector?.matchLabels } },
      template: { ...template, metadata: { ...template.metadata, labels } },
    },
  };
}

const templateGenerationOf = (set: DaemonSet): number => Number(set.metadata.annotations?.[TEMPLATE_GENERATION]) || 0;

const withTemplateGeneration = (set: DaemonSet, generation: number): DaemonSet =>
  withMeta(set, { annotations: { ...set.metadata.annotations, [TEMPLATE_GENERATION]: String(generation) } });
