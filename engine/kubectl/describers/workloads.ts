import type { Component } from '../../client/api.ts';
import { jobDuration, NONE, selectorText, UNSET, type Viewer } from '../../model/cells.ts';
import { controllerOf } from '../../model/meta.ts';
import { findNewReplicaSet } from '../../model/templates.ts';
import type {
  ApiObject,
  Condition,
  Deployment,
  LabelSelector,
  PodTemplate,
  ReplicaSet,
  ReplicationController,
} from '../../model/types/index.ts';
import { goValue } from '../../util/json.ts';
import { longDate } from '../printers/text.ts';
import { type Describers, fields, grid, indented, type Lines, pairs, section, sectionOrNone } from './lines.ts';
import { annotationsOf, controlledBy, heading, identity, labelling } from './metadata.ts';
import { describePod, describeTemplate } from './pod.ts';

export const WORKLOAD_DESCRIBERS: Describers = {
  Pod: describePod,
  Deployment: describeDeployment,
  ReplicaSet: describeReplicas,
  ReplicationController: describeReplicas,
  StatefulSet(set, connection) {
    const { spec, status } = set;
    const { type, rollingUpdate } = spec.updateStrategy ?? {};
    const claims = spec.volumeClaimTemplates?.map(({ metadata, spec: claim }) =>
      fields({
        Name: metadata.name,
        StorageClass: claim.storageClassName ?? '',
        Labels: pairs(metadata.labels),
        Annotations: annotationsOf(metadata),
        Capacity: claim.resources?.requests?.storage ?? '<default>',
        'Access Modes': goValue(claim.accessModes ?? []),
      }),
    );
    return [
      identity(set),
      fields({ CreationTimestamp: longDate(set.metadata.creationTimestamp), Selector: selectorText(spec.selector) }),
      labelling(set, connection),
      fields({ Replicas: `${spec.replicas} desired | ${status.replicas} total`, 'Update Strategy': type }),
      indented(fields({ Partition: rollingUpdate?.partition, MaxUnavailable: rollingUpdate?.maxUnavailable })),
      podsStatus(set, spec.selector, connection),
      template(spec.template, connection),
      sectionOrNone('Volume Claims', claims),
    ];
  },
  DaemonSet(set, connection) {
    const { spec, status } = set;
    return [
      identity(set),
      fields({
        Selector: selectorText(spec.selector),
        'Node-Selector': selectorText({ matchLabels: spec.template.spec.nodeSelector }),
      }),
      labelling(set, connection),
      `Desired Number of Nodes Scheduled: ${status.desiredNumberScheduled}`,
      `Current Number of Nodes Scheduled: ${status.currentNumberScheduled}`,
      `Number of Nodes Scheduled with Up-to-date Pods: ${status.updatedNumberScheduled ?? 0}`,
      `Number of Nodes Scheduled with Available Pods: ${status.numberAvailable ?? 0}`,
      `Number of Nodes Misscheduled: ${status.numberMisscheduled}`,
      podsStatus(set, spec.selector, connection),
      template(spec.template, connection),
    ];
  },
  Job(job, viewer) {
    const { spec, status } = job;
    const { active = 0, ready, succeeded = 0, failed = 0 } = status;
    const running = ready === undefined ? 'Running' : `Active (${ready} Ready)`;
    return [
      identity(job),
      fields({ Selector: selectorText(spec.selector) }),
      labelling(job, viewer),
      controlledBy(job),
      fields({
        Parallelism: spec.parallelism,
        Completions: spec.completions ?? UNSET,
        'Completion Mode': spec.completionMode,
        Suspend: spec.suspend,
        'Backoff Limit': spec.backoffLimit,
        'TTL Seconds After Finished': spec.ttlSecondsAfterFinished,
        'Start Time': status.startTime && longDate(status.startTime),
        'Completed At': status.completionTime && longDate(status.completionTime),
        Duration: status.completionTime && jobDuration(job, viewer),
        'Active Deadline Seconds': seconds(spec.activeDeadlineSeconds),
        'Pods Statuses': `${active} ${running} / ${succeeded} Succeeded / ${failed} Failed`,
        'Completed Indexes': spec.completionMode === 'Indexed' ? status.completedIndexes || NONE : undefined,
      }),
      template(spec.template, viewer),
    ];
  },
  CronJob(cronJob, viewer) {
    const { spec, status } = cronJob;
    const job = spec.jobTemplate.spec;
    return [
      heading(cronJob, viewer),
      fields({
        Schedule: spec.schedule,
        'Concurrency Policy': spec.concurrencyPolicy,
        Suspend: spec.suspend ? 'True' : 'False',
        'Successful Job History Limit': spec.successfulJobsHistoryLimit ?? UNSET,
        'Failed Job History Limit': spec.failedJobsHistoryLimit ?? UNSET,
        'Starting Deadline Seconds': seconds(spec.startingDeadlineSeconds) ?? UNSET,
        Selector: job.selector ? selectorText(job.selector) : UNSET,
        Parallelism: job.parallelism ?? UNSET,
        Completions: job.completions ?? UNSET,
        'Active Deadline Seconds': seconds(job.activeDeadlineSeconds),
      }),
      template(job.template, viewer),
      fields({
        'Last Schedule Time': status.lastScheduleTime ? longDate(status.lastScheduleTime) : UNSET,
        'Active Jobs': status.active?.map(({ name }) => name).join(', ') || NONE,
      }),
    ];
  },
};

function describeDeployment(deployment: Deployment, connection: Component): Lines {
  const { release } = connection;
  const { metadata, spec, status } = deployment;
  const { replicas = 0, updatedReplicas = 0, availableReplicas = 0, unavailableReplicas = 0 } = status;
  const counts = release.has('describeShowsTemplate')
    ? `${spec.replicas} desired | ${updatedReplicas} updated | ${replicas} total`
    : `${updatedReplicas} updated | ${spec.replicas} total`;
  const limits = spec.strategy.rollingUpdate;
  const sets = dependents('ReplicaSet', deployment, spec.selector, connection);
  const newest = findNewReplicaSet(deployment, sets);
  const old = sets.filter(
    (set) => set !== newest && (set.spec.replicas > 0 || release.has('describeEmptyReplicaSets')),
  );
  const created = (set: ReplicaSet): string =>
    `${set.metadata.name} (${set.status.replicas}/${set.spec.replicas} replicas created)`;
  return [
    identity(deployment),
    fields({ CreationTimestamp: longDate(metadata.creationTimestamp) }),
    labelling(deployment, connection),
    fields({
      Selector: selectorText(spec.selector),
      Replicas: `${counts} | ${availableReplicas} available | ${unavailableReplicas} unavailable`,
      StrategyType: spec.strategy.type,
      MinReadySeconds: spec.minReadySeconds ?? 0,
      RollingUpdateStrategy: limits && `${limits.maxUnavailable} max unavailable, ${limits.maxSurge} max surge`,
    }),
    release.has('describeShowsTemplate') && describeTemplate(spec.template, connection),
    conditionReasons(status.conditions),
    fields({ OldReplicaSets: old.map(created).join(', ') || NONE, NewReplicaSet: newest ? created(newest) : NONE }),
  ];
}

function describeReplicas(set: ReplicaSet | ReplicationController, connection: Component): Lines {
  const selector = set.kind === 'ReplicaSet' ? set.spec.selector : { matchLabels: set.spec.selector };
  return [
    identity(set),
    fields({ Selector: selectorText(selector) }),
    labelling(set, connection),
    controlledBy(set),
    fields({ Replicas: `${set.status.replicas} current / ${set.spec.replicas} desired` }),
    podsStatus(set, selector, connection),
    template(set.spec.template, connection),
    conditionReasons(set.status.conditions),
  ];
}

/** What the owner controls. On releases without owner references, all that its selector matches. */
function dependents<Kind extends string>(kind: Kind, owner: ApiObject, selector: LabelSelector, connection: Component) {
  const matching = connection.api.read(kind).matching(owner.metadata.namespace, selector);
  if (!connection.release.has('workloadControllerRef')) return matching;
  return matching.filter((object) => controllerOf(object)?.uid === owner.metadata.uid);
}

function podsStatus(owner: ApiObject, selector: LabelSelector, connection: Component): Lines {
  const pods = dependents('Pod', owner, selector, connection);
  const count = (phase: string, label = phase): string =>
    `${pods.filter(({ status }) => status.phase === phase).length} ${label}`;
  return `Pods Status:\t${[count('Running'), count('Pending', 'Waiting'), count('Succeeded'), count('Failed')].join(' / ')}`;
}

function conditionReasons(conditions: Condition[] = []): Lines {
  const rows = conditions.map(({ type, status, reason }) => [`${type} `, status, reason]);
  return section('Conditions', grid(['Type', 'Status', 'Reason'], rows));
}

const template = (pod: PodTemplate, viewer: Viewer): Lines =>
  viewer.release.has('describeShowsTemplate')
    ? describeTemplate(pod, viewer)
    : `Image(s):\t${pod.spec.containers.map(({ image }) => image).join(',')}`;

const seconds = (count: number | undefined): string | undefined => (count === undefined ? undefined : `${count}s`);
