import type { Release } from '../../config/releases.ts';
import type {
  CronJob,
  DaemonSet,
  Deployment,
  Job,
  JobSpec,
  ReplicaSet,
  ReplicationController,
  StatefulSet,
} from '../../model/types/index.ts';
import { each, fill, refine } from './fill.ts';
import { defaultTemplate } from './pod.ts';

/** How extensions/v1beta1 spells "no limit". */
const MAX_INT32 = 2_147_483_647;

export function defaultReplicationController(controller: ReplicationController): ReplicationController {
  const labels = controller.spec.template.metadata?.labels;
  return refine(controller, {
    metadata: (metadata) => fill(metadata, { labels }),
    spec: (spec) => refine(fill(spec, { replicas: 1, selector: labels }), { template: defaultTemplate }),
  });
}

export const defaultReplicaSet = (set: ReplicaSet): ReplicaSet =>
  refine(withTemplateLabels(set), {
    spec: (spec) => refine(fill(spec, { replicas: 1 }), { template: defaultTemplate }),
  });

export function defaultDeployment(deployment: Deployment, release: Release): Deployment {
  const isExtension = deployment.apiVersion === 'extensions/v1beta1';
  const unlimited = release.has('appsV1beta1Deployments') ? MAX_INT32 : undefined;
  const step = isExtension ? 1 : '25%';
  const spec = fill(deployment.spec, {
    replicas: 1,
    strategy: { type: 'RollingUpdate' },
    revisionHistoryLimit: isExtension ? unlimited : deployment.apiVersion === 'apps/v1beta1' ? 2 : 10,
    progressDeadlineSeconds: isExtension ? unlimited : 600,
  });
  return withTemplateLabels(
    withSpec(deployment, spec, {
      template: defaultTemplate,
      strategy: (strategy) => rolling(strategy, { maxUnavailable: step, maxSurge: step }),
    }),
  );
}

export function defaultDaemonSet(set: DaemonSet, release: Release): DaemonSet {
  const spec = fill(set.spec, { updateStrategy: { type: updateTypeOf(set) }, revisionHistoryLimit: 10 });
  const maxSurge = release.has('daemonSetSurge') ? 0 : undefined;
  return withTemplateLabels(
    withSpec(set, spec, {
      template: defaultTemplate,
      updateStrategy: (strategy) =>
        rolling(fill(strategy, { type: updateTypeOf(set) }), { maxUnavailable: 1, maxSurge }),
    }),
  );
}

export function defaultStatefulSet(set: StatefulSet, release: Release): StatefulSet {
  const retain = { whenDeleted: 'Retain', whenScaled: 'Retain' } as const;
  const type = updateTypeOf(set);
  const byDefault = type === 'RollingUpdate' ? { type, rollingUpdate: {} } : { type };
  const spec = fill(set.spec, {
    replicas: 1,
    podManagementPolicy: 'OrderedReady',
    updateStrategy: byDefault,
    revisionHistoryLimit: 10,
    persistentVolumeClaimRetentionPolicy: release.has('statefulSetClaimRetention') ? retain : undefined,
  });
  return withTemplateLabels(
    withSpec(set, spec, {
      template: defaultTemplate,
      // A strategy that names its type gets no rollingUpdate of its own accord.
      updateStrategy: (strategy) =>
        refine(strategy.type ? strategy : fill(strategy, byDefault), {
          rollingUpdate: (update) => fill(update, { partition: 0 }),
        }),
      persistentVolumeClaimRetentionPolicy: (policy) => fill(policy, retain),
      volumeClaimTemplates: each((claim) =>
        refine(fill(claim, { apiVersion: 'v1', kind: 'PersistentVolumeClaim', status: { phase: 'Pending' } }), {
          spec: (claimSpec) => fill(claimSpec, { volumeMode: 'Filesystem' }),
        }),
      ),
    }),
  );
}

export function defaultJob(job: Job, release: Release): Job {
  const { parallelism, backoffLimitPerIndex, podFailurePolicy, template } = job.spec;
  const ifHas = <T>(behaviour: Parameters<Release['has']>[0], value: T): T | undefined =>
    release.has(behaviour) ? value : undefined;
  const spec = fill(job.spec, {
    parallelism: 1,
    completions: parallelism === undefined ? 1 : undefined,
    backoffLimit: ifHas('jobBackoffLimit', backoffLimitPerIndex === undefined ? 6 : MAX_INT32),
    manualSelector: false,
    completionMode: ifHas('indexedJobs', 'NonIndexed'),
    suspend: ifHas('suspendedJobs', false),
    podReplacementPolicy: ifHas('jobPodReplacementPolicy', podFailurePolicy ? 'Failed' : 'TerminatingOrFailed'),
  });
  return refine(job, {
    metadata: (metadata) => fill(metadata, { labels: template.metadata?.labels }),
    spec: () => defaultJobTemplate(spec),
  });
}

export const defaultCronJob = (cronJob: CronJob): CronJob =>
  withSpec(
    cronJob,
    fill(cronJob.spec, {
      concurrencyPolicy: 'Allow',
      suspend: false,
      successfulJobsHistoryLimit: 3,
      failedJobsHistoryLimit: 1,
    }),
    { jobTemplate: (template) => refine(fill(template, { metadata: {} }), { spec: defaultJobTemplate }) },
  );

const defaultJobTemplate = (spec: JobSpec): JobSpec =>
  refine(spec, {
    template: defaultTemplate,
    podFailurePolicy: (policy) =>
      refine(policy, {
        rules: each((rule) => refine(rule, { onPodConditions: each((pattern) => fill(pattern, { status: 'True' })) })),
      }),
  });

type Selecting = Deployment | ReplicaSet | DaemonSet | StatefulSet;

const isFirstBeta = ({ apiVersion }: Selecting): boolean => apiVersion.endsWith('/v1beta1');

const updateTypeOf = (set: Selecting): 'OnDelete' | 'RollingUpdate' =>
  isFirstBeta(set) ? 'OnDelete' : 'RollingUpdate';

/** The first beta versions took the selector and the labels from the template. */
function withTemplateLabels<T extends Selecting>(workload: T): T {
  const labels = workload.spec.template.metadata?.labels;
  if (!isFirstBeta(workload) || !labels) return workload;
  const spec = workload.spec.selector ? workload.spec : { ...workload.spec, selector: { matchLabels: labels } };
  return { ...workload, metadata: fill(workload.metadata, { labels }), spec };
}

function withSpec<T extends { spec: object }>(
  object: T,
  filled: T['spec'],
  changes: Parameters<typeof refine<T['spec']>>[1],
): T {
  const spec = refine(filled, changes);
  return spec === object.spec ? object : { ...object, spec };
}

function rolling<T extends { type: string; rollingUpdate?: object }>(
  strategy: T,
  limits: T['rollingUpdate'] & object,
): T {
  if (strategy.type && strategy.type !== 'RollingUpdate') return strategy;
  const rollingUpdate = fill(strategy.rollingUpdate ?? {}, limits);
  if (strategy.type && rollingUpdate === strategy.rollingUpdate) return strategy;
  return { ...strategy, type: 'RollingUpdate', rollingUpdate };
}
