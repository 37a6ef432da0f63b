import { conditionOf } from '../../api/meta.ts';
import { isSidecar } from '../../api/pods.ts';
import { timestamp } from '../../api/time.ts';
import type { Condition, Container, ContainerStatus, Pod, PodStatus } from '../../api/types/index.ts';
import type { PodWorker } from './pod-worker.ts';

type Finding = Pick<Condition, 'status' | 'reason' | 'message'>;

const TRUE: Finding = { status: 'True' };
const FALSE: Finding = { status: 'False' };

/** The conditions that a kubelet owns. `status` has the phase and the containers that they follow from. */
export function podConditions(worker: PodWorker, status: PodStatus): Condition[] {
  const { pod, sandbox, kubelet, verdict } = worker;
  const { release } = kubelet;
  const conditions: Condition[] = [];
  function add(type: string, finding: Finding): void {
    const { observedGeneration } = status;
    const { reason, message } = finding;
    const old = conditionOf(worker.status, type);
    const holds = old?.status === finding.status;
    const isSame =
      holds && old.reason === reason && old.message === message && old.observedGeneration === observedGeneration;
    if (isSame) return void conditions.push(old);
    const lastTransitionTime = holds ? old.lastTransitionTime : timestamp(kubelet.scope.now);
    conditions.push({
      type,
      observedGeneration,
      status: finding.status,
      lastProbeTime: null,
      lastTransitionTime,
      reason,
      message,
    });
  }

  if (verdict?.reason === 'Evicted' && !sandbox.ready && release.has('disruptionTarget'))
    add('DisruptionTarget', { status: 'True', reason: 'TerminationByKubelet', message: verdict.message });
  if (release.has('readyToStartCondition')) add('PodReadyToStartContainers', sandbox.ready ? TRUE : FALSE);
  if (release.has('initializedCondition')) add('Initialized', initialized(pod, status));
  const hasFailed = status.phase === 'Failed' && release.has('podFailedReason');
  const containers: Finding = hasFailed ? { status: 'False', reason: 'PodFailed' } : containersReady(pod, status);
  add('Ready', containers === TRUE ? gatesOpen(pod) : containers);
  if (release.has('containersReadyCondition')) add('ContainersReady', containers);
  if (release.has('initializedCondition')) add('PodScheduled', TRUE);
  return conditions;
}

/** Others' conditions, such as readiness gates, stay and come first. */
export function mergeConditions(current: Condition[] = [], own: Condition[] | undefined): Condition[] | undefined {
  const others = current.filter(({ type }) => !own?.some((condition) => condition.type === type));
  return others.length > 0 ? [...others, ...(own ?? [])] : own;
}

function initialized({ spec }: Pod, status: PodStatus): Finding {
  if (status.phase === 'Succeeded') return { status: 'True', reason: 'PodCompleted' };
  if (!spec.initContainers || status.containerStatuses?.some(({ containerID }) => containerID)) return TRUE;
  const names = namesOf(spec.initContainers, status.initContainerStatuses, (container, { ready, started }) =>
    isSidecar(container) ? !started : !ready,
  );
  if (names.length === 0) return TRUE;
  const message = `containers with incomplete status: [${names.join(' ')}]`;
  return { status: 'False', reason: 'ContainersNotInitialized', message };
}

function containersReady({ spec }: Pod, status: PodStatus): Finding {
  if (status.phase === 'Succeeded') return { status: 'False', reason: 'PodCompleted' };
  const names = [
    ...namesOf(
      spec.initContainers,
      status.initContainerStatuses,
      (container, { ready }) => isSidecar(container) && !ready,
    ),
    ...namesOf(spec.containers, status.containerStatuses, (_, { ready }) => !ready),
  ];
  if (names.length === 0) return TRUE;
  return {
    status: 'False',
    reason: 'ContainersNotReady',
    message: `containers with unready status: [${names.join(' ')}]`,
  };
}

function gatesOpen({ spec, status }: Pod): Finding {
  const faults = (spec.readinessGates ?? []).flatMap(({ conditionType: type }) => {
    const gate = conditionOf(status, type);
    if (!gate) return `corresponding condition of pod readiness gate "${type}" does not exist.`;
    return gate.status === 'True' ? [] : `the status of pod readiness gate "${type}" is not "True", but ${gate.status}`;
  });
  return faults.length === 0 ? TRUE : { status: 'False', reason: 'ReadinessGatesNotReady', message: faults.join(', ') };
}

function namesOf(
  containers: Container[] = [],
  statuses: ContainerStatus[] = [],
  test: (container: Container, status: ContainerStatus) => boolean,
): string[] {
  return containers.filter((container, i) => !statuses[i] || test(container, statuses[i])).map(({ name }) => name);
}
