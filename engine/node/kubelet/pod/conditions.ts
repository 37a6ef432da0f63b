import type { Clock } from '../../../kernel/clock.ts';
import { conditionOf } from '../../../model/meta.ts';
import { isSidecar, mayRestartAll } from '../../../model/pods.ts';
import { timestamp } from '../../../model/time.ts';
import type { Condition, Container, ContainerStatus, Pod, PodStatus } from '../../../model/types/index.ts';
import { memoized } from '../../../util/memoize.ts';
import type { Sandbox } from '../../runtime/sandbox.ts';
import { restartsAll } from './lifecycle.ts';
import type { PodWorker } from './worker.ts';

type Finding = Pick<Condition, 'status' | 'reason' | 'message'>;

const TRUE: Finding = { status: 'True' };
const FALSE: Finding = { status: 'False' };

/** The conditions that a kubelet owns. They are derived from the phase and the containers in `status`. */
export function podConditions(worker: PodWorker, status: PodStatus): Condition[] {
  const { pod, sandbox, kubelet, failure } = worker;
  const { release } = kubelet;
  const conditions: Condition[] = [];
  const add = (type: string, finding: Finding): unknown =>
    conditions.push(conditionFor(worker, type, finding, status.observedGeneration));

  if (worker.resize)
    for (const [type, finding] of worker.resize.conditions)
      conditions.push(conditionFor(worker, type, { status: 'True', ...finding }, finding.observedGeneration));
  if (failure?.disruption && !sandbox.ready && release.has('disruptionTarget'))
    add('DisruptionTarget', { status: 'True', reason: 'TerminationByKubelet', message: failure.disruption });
  if (release.has('readyToStartCondition')) add('PodReadyToStartContainers', sandbox.ready ? TRUE : FALSE);
  if (release.has('initializedCondition'))
    add('Initialized', initialized(pod, status, release.has('initializedOutlastsReboot')));
  const hasFailed = status.phase === 'Failed' && release.has('podFailedReason');
  const containers: Finding = hasFailed ? { status: 'False', reason: 'PodFailed' } : containersReady(pod, status);
  add('Ready', containers === TRUE ? gatesOpen(pod) : containers);
  if (release.has('containersReadyCondition')) add('ContainersReady', containers);
  if (release.has('initializedCondition')) add('PodScheduled', TRUE);
  if (release.has('restartAllContainers') && mayRestartAll(pod.spec))
    add('AllContainersRestarting', restarting(sandbox, status));
  // `slice` drops the spare capacity that `push` leaves.
  return conditions.slice();
}

/** Gives the pod's old condition object if nothing in it has changed. */
function conditionFor(
  worker: PodWorker,
  type: string,
  finding: Finding,
  observedGeneration: number | undefined,
): Condition {
  const old = conditionOf(worker.status, type);
  if (old && saysSame(old, finding, observedGeneration)) return old;
  const { status, reason, message } = finding;
  const lastTransitionTime = old?.status === status ? old.lastTransitionTime : timestamp(worker.kubelet.scope.now);
  const latest = latestIn(worker.kubelet.scope.clock)[status === 'True' ? 0 : 1];
  const twin = latest.get(type);
  if (twin && twin.lastTransitionTime === lastTransitionTime && saysSame(twin, finding, observedGeneration))
    return twin;
  const condition = { type, observedGeneration, status, lastProbeTime: null, lastTransitionTime, reason, message };
  latest.set(type, condition);
  return condition;
}

const saysSame = (
  condition: Condition,
  { status, reason, message }: Finding,
  generation: number | undefined,
): boolean =>
  condition.status === status &&
  condition.reason === reason &&
  condition.message === message &&
  condition.observedGeneration === generation;

/** A run's latest true and false conditions, by type. Pods that change in the same second share them. */
const latestIn = memoized<Clock, [Map<string, Condition>, Map<string, Condition>]>(() => [new Map(), new Map()]);

function initialized({ spec }: Pod, status: PodStatus, outlastsReboot: boolean): Finding {
  if (status.phase === 'Succeeded') return { status: 'True', reason: 'PodCompleted' };
  if (!spec.initContainers || (outlastsReboot && status.containerStatuses?.some(({ containerID }) => containerID)))
    return TRUE;
  const names = namesOf(spec.initContainers, status.initContainerStatuses, (container, { ready, started }) =>
    isSidecar(container) ? !started : !ready,
  );
  if (names.length === 0) return TRUE;
  const message = `containers with incomplete status: [${names.join(' ')}]`;
  return { status: 'False', reason: 'ContainersNotInitialized', message };
}

function containersReady({ spec }: Pod, status: PodStatus): Finding {
  if (status.phase === 'Succeeded') return { status: 'False', reason: 'PodCompleted' };
  if (!spec.initContainers && status.containerStatuses?.every(({ ready }) => ready)) return TRUE;
  if (!spec.initContainers && !status.containerStatuses?.some(({ ready }) => ready)) return noneReady(spec.containers);
  const names = [
    ...namesOf(spec.initContainers, status.initContainerStatuses, (init, { ready }) => isSidecar(init) && !ready),
    ...namesOf(spec.containers, status.containerStatuses, (_, { ready }) => !ready),
  ];
  return names.length === 0 ? TRUE : unready(names);
}

const unready = (names: string[]): Finding => ({
  status: 'False',
  reason: 'ContainersNotReady',
  message: `containers with unready status: [${names.join(' ')}]`,
});

const noneReady = memoized((containers: Container[]) => unready(containers.map(({ name }) => name)));

function restarting({ processes }: Sandbox, { phase }: PodStatus): Finding {
  if (phase === 'Succeeded' || phase === 'Failed')
    return { status: 'False', reason: phase === 'Failed' ? 'PodFailed' : 'PodCompleted' };
  if (!processes.some(restartsAll)) return FALSE;
  return {
    status: 'True',
    reason: 'RestartAllContainersStarted',
    message: 'container exited with restart policy rule',
  };
}

function gatesOpen({ spec, status }: Pod): Finding {
  if (!spec.readinessGates) return TRUE;
  const faults = spec.readinessGates.flatMap(({ conditionType: type }) => {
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
  return containers.flatMap((container) => {
    const status = statuses.find(({ name }) => name === container.name);
    return !status || test(container, status) ? container.name : [];
  });
}
