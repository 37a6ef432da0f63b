import { conditionOf, controllerOf, holds, isDeleting } from '../../model/meta.ts';
import { timeOf } from '../../model/time.ts';
import type {
  HorizontalPodAutoscaler,
  Job,
  LabelSelector,
  Pod,
  PodTemplate,
  ReplicaSet,
  ReplicationController,
} from '../../model/types/index.ts';
import { type ByKind, NONE, selectorText, since, type Viewer } from './cells.ts';
import { podCounts, podStatus } from './pod-status.ts';
import type { Row, RowOptions } from './table.ts';
import { humanDuration } from './text.ts';

export const WORKLOAD_ROWS: ByKind<RowOptions, Row> = {
  Pod: podRow,
  ReplicaSet: (set, options) => replicaRow(set, set.spec.selector, options),
  ReplicationController: (set, options) => replicaRow(set, { matchLabels: set.spec.selector }, options),
  Deployment: ({ spec, status }, { release, AGE, wide }) => ({
    ...(release.has('workloadReadyColumn')
      ? { READY: `${status.readyReplicas ?? 0}/${spec.replicas}` }
      : { DESIRED: spec.replicas, CURRENT: status.replicas ?? 0 }),
    'UP-TO-DATE': status.updatedReplicas ?? 0,
    AVAILABLE: status.availableReplicas ?? 0,
    AGE,
    ...(wide && templateCells(spec)),
  }),
  StatefulSet: ({ spec, status }, { release, AGE, wide }) => ({
    ...(release.has('workloadReadyColumn')
      ? { READY: `${status.readyReplicas ?? 0}/${spec.replicas}` }
      : { DESIRED: spec.replicas, CURRENT: status.replicas }),
    AGE,
    ...(wide && containerCells(spec.template)),
  }),
  DaemonSet: ({ spec, status }, { AGE, wide }) => ({
    DESIRED: status.desiredNumberScheduled,
    CURRENT: status.currentNumberScheduled,
    READY: status.numberReady,
    'UP-TO-DATE': status.updatedNumberScheduled ?? 0,
    AVAILABLE: status.numberAvailable ?? 0,
    'NODE SELECTOR': selectorText({ matchLabels: spec.template.spec.nodeSelector }),
    AGE,
    ...(wide && templateCells(spec)),
  }),
  Job: jobRow,
  CronJob: ({ spec, status }, options) => ({
    SCHEDULE: spec.schedule,
    ...(options.release.has('timeZoneColumn') && { TIMEZONE: spec.timeZone ?? NONE }),
    SUSPEND: spec.suspend ? 'True' : 'False',
    ACTIVE: status.active?.length ?? 0,
    'LAST SCHEDULE': status.lastScheduleTime ? since(status.lastScheduleTime, options) : NONE,
    AGE: options.AGE,
    ...(options.wide && templateCells(spec.jobTemplate.spec)),
  }),
  ControllerRevision(revision, { AGE }) {
    const owner = controllerOf(revision);
    const group = owner?.apiVersion.includes('/') ? `.${owner.apiVersion.split('/')[0]}` : '';
    const CONTROLLER = owner ? `${owner.kind.toLowerCase()}${group}/${owner.name}` : NONE;
    return { CONTROLLER, REVISION: revision.revision, AGE };
  },
  PodDisruptionBudget: ({ spec, status }, { AGE }) => ({
    'MIN AVAILABLE': spec.minAvailable ?? 'N/A',
    'MAX UNAVAILABLE': spec.maxUnavailable ?? 'N/A',
    'ALLOWED DISRUPTIONS': status.disruptionsAllowed,
    AGE,
  }),
  HorizontalPodAutoscaler(autoscaler, { release, AGE }) {
    const { spec, status } = autoscaler;
    const targets = metricsOf(autoscaler).map(({ name, current, target, percent }) => {
      const used = percent ? current?.averageUtilization?.toString().concat('%') : current?.averageValue;
      return `${release.has('autoscalerTargetNames') ? `${name}: ` : ''}${used ?? '<unknown>'}/${target}`;
    });
    return {
      REFERENCE: `${spec.scaleTargetRef.kind}/${spec.scaleTargetRef.name}`,
      TARGETS: targets.slice(0, 2).join(', ') + (targets.length > 2 ? ` + ${targets.length - 2} more...` : '') || NONE,
      MINPODS: spec.minReplicas ?? 1,
      MAXPODS: spec.maxReplicas,
      REPLICAS: status.currentReplicas ?? 0,
      AGE,
    };
  },
};

export function metricsOf({ spec, status }: HorizontalPodAutoscaler) {
  return (spec.metrics ?? []).map(({ type, resource }, index) => {
    const percent = resource?.target.averageUtilization !== undefined;
    const target = percent ? `${resource.target.averageUtilization}%` : (resource?.target.averageValue ?? '<unknown>');
    return {
      name: resource?.name ?? type,
      current: status.currentMetrics?.[index]?.resource?.current,
      target,
      percent,
    };
  });
}

function podRow(pod: Pod, options: RowOptions): Row {
  const { ready, total, restarted } = podCounts(pod);
  const { spec, status } = pod;
  const restarts = restarted.reduce((sum, { restartCount }) => sum + restartCount, 0);
  const exits = restarted.flatMap(({ lastState }) => lastState.terminated?.finishedAt ?? []);
  const lastExit = restarts > 0 && options.release.has('restartAgeColumn') && exits.toSorted().at(-1);
  const gates = (spec.readinessGates ?? []).map(({ conditionType }) => conditionOf(status, conditionType)?.status);
  return {
    READY: `${ready}/${total}`,
    STATUS: podStatus(pod, options.release),
    RESTARTS: lastExit ? `${restarts} (${since(lastExit, options)} ago)` : restarts,
    AGE: options.AGE,
    ...(options.wide && {
      IP: status.podIP ?? NONE,
      NODE: spec.nodeName ?? NONE,
      ...(options.release.has('podPriority') && {
        'NOMINATED NODE': status.nominatedNodeName ?? NONE,
        'READINESS GATES':
          gates.length > 0 ? `${gates.filter((gate) => gate === 'True').length}/${gates.length}` : NONE,
      }),
    }),
  };
}

function replicaRow(
  { spec, status }: ReplicaSet | ReplicationController,
  selector: LabelSelector,
  { release, AGE, wide }: RowOptions,
): Row {
  return {
    DESIRED: spec.replicas,
    CURRENT: status.replicas,
    ...(release.has('replicaSetReadyColumn') && { READY: status.readyReplicas ?? 0 }),
    AGE,
    ...(wide && templateCells({ template: spec.template, selector })),
  };
}

function jobRow(job: Job, options: RowOptions): Row {
  const { completions, parallelism = 1 } = job.spec;
  const { succeeded = 0 } = job.status;
  const wanted = completions ?? (parallelism > 1 ? `1 of ${parallelism}` : 1);
  return {
    ...(options.release.has('jobStatusColumn') && { STATUS: jobStatus(job) }),
    ...(options.release.has('jobCompletionsColumn')
      ? { COMPLETIONS: `${succeeded}/${wanted}`, DURATION: jobDuration(job, options) }
      : { DESIRED: completions ?? NONE, SUCCESSFUL: succeeded }),
    AGE: options.AGE,
    ...(options.wide && templateCells(job.spec)),
  };
}

function jobStatus(job: Job): string {
  const first = (...types: string[]): string | undefined => types.find((type) => holds(job.status, type));
  const unfinished = isDeleting(job) ? 'Terminating' : first('Suspended', 'FailureTarget', 'SuccessCriteriaMet');
  return first('Complete', 'Failed') ?? unfinished ?? 'Running';
}

export const jobDuration = ({ status: { startTime, completionTime } }: Job, { scope }: Viewer): string =>
  startTime ? humanDuration((timeOf(completionTime) || scope.now) - timeOf(startTime)) : '';

const containerCells = ({ spec: { containers } }: PodTemplate): Row => ({
  CONTAINERS: containers.map(({ name }) => name).join(','),
  IMAGES: containers.map(({ image }) => image).join(','),
});

const templateCells = ({ template, selector }: { template: PodTemplate; selector?: LabelSelector }): Row => ({
  ...containerCells(template),
  SELECTOR: selectorText(selector),
});
