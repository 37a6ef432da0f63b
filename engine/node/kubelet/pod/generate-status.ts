import { isDeleting } from '../../../model/meta.ts';
import { isFinished, isSidecar } from '../../../model/pods.ts';
import { timestamp } from '../../../model/time.ts';
import type { Container, ContainerState, ContainerStatus, PodStatus } from '../../../model/types/index.ts';
import { isEqual } from '../../../util/json.ts';
import { memoized } from '../../../util/memoize.ts';
import { KILLED, type Process } from '../../runtime/process.ts';
import { podConditions } from './conditions.ts';
import { isInit, phaseOfContainers, shouldRestart } from './lifecycle.ts';
import type { PodWorker } from './worker.ts';

type States = Pick<Required<ContainerStatus>, 'state' | 'lastState'>;

/** The pod's status as the runtime and the probes give it now. It shares what has not changed with the last one. */
export function generateStatus(worker: PodWorker): PodStatus {
  const { pod, status: old } = worker;
  return assemble(
    worker,
    phaseOf(worker),
    pod.spec.initContainers && statusesOf(worker, pod.spec.initContainers, old.initContainerStatuses),
    statusesOf(worker, byName(pod.spec.containers), old.containerStatuses),
  );
}

/** The statuses of main containers are sorted, while those of init containers keep the order of the spec. */
const byName = (containers: Container[]): Container[] =>
  containers.length > 1 ? containers.toSorted((a, b) => (a.name < b.name ? -1 : 1)) : containers;

/** The last status with the probes' latest results. Between syncs, the kubelet does not look at the runtime. */
export function withProbeResults(worker: PodWorker): PodStatus {
  const { status, probes, sandbox } = worker;
  function refresh(old: ContainerStatus): ContainerStatus {
    const process = sandbox.latest(old.name);
    const isProbed = old.state.running && old.started !== false && old.containerID === process?.launch.id;
    if (!isProbed || !process?.spec.readinessProbe || probes.isReady(process) === old.ready) return old;
    return { ...old, ready: !old.ready };
  }
  const phase = worker.failure ? phaseOf(worker) : status.phase;
  const { initContainerStatuses: init, containerStatuses: main } = status;
  return assemble(worker, phase, init && mapped(init, refresh), main && mapped(main, refresh));
}

function phaseOf({ pod, sandbox, failure, stage, hasStopped, kubelet }: PodWorker): PodStatus['phase'] {
  if (isFinished(pod)) return pod.status.phase;
  const { release } = kubelet;
  const isOver = hasStopped && (isDeleting(pod) || failure !== undefined) && release.has('deletedPodsFinish');
  const phase = phaseOfContainers(pod.spec, sandbox, isOver);
  if (failure && failure.phase !== 'unchanged') {
    const mayYield = failure.phase === 'by exit codes' && hasStopped && release.has('terminalPhaseAfterStop');
    return mayYield && phase === 'Succeeded' ? phase : 'Failed';
  }
  // Sidecars keep it Running until they have been stopped.
  if (
    isTerminal(phase) &&
    sandbox.running().length > 0 &&
    pod.spec.containers.every(({ name }) => sandbox.latest(name))
  )
    return 'Running';
  return isOver && stage === 'reclaimed' && phase === 'Pending' ? 'Failed' : phase;
}

export const isTerminal = (phase: PodStatus['phase']): boolean => phase === 'Succeeded' || phase === 'Failed';

function assemble(
  worker: PodWorker,
  phase: PodStatus['phase'],
  initContainerStatuses: ContainerStatus[] | undefined,
  containerStatuses: ContainerStatus[] | undefined,
): PodStatus {
  const { pod, sandbox, status: old, stage, kubelet } = worker;
  const { release } = kubelet;
  const hostIP = kubelet.host.runtime.addresses.host;
  const podIP = pod.spec.hostNetwork ? hostIP : sandbox.address;
  const failure = phase === 'Succeeded' ? undefined : worker.failure;
  const status: PodStatus = {
    observedGeneration: release.has('podGeneration') ? pod.metadata.generation : undefined,
    phase,
    conditions: undefined,
    message: failure?.message ?? pod.status.message,
    reason: failure?.reason ?? pod.status.reason,
    hostIP,
    hostIPs: release.has('hostIPsField') ? (old.hostIPs ?? [{ ip: hostIP }]) : undefined,
    podIP,
    podIPs: podIP && release.has('podIPsField') ? (podIP === old.podIP && old.podIPs) || [{ ip: podIP }] : undefined,
    startTime: old.startTime ?? timestamp(kubelet.scope.now),
    initContainerStatuses,
    containerStatuses,
    qosClass: pod.status.qosClass,
  };
  if (pod.spec.ephemeralContainers)
    status.ephemeralContainerStatuses = byName(pod.spec.ephemeralContainers).map((one) => ephemeralStatus(worker, one));
  status.conditions = podConditions(worker, status);
  // Controllers take a terminal phase to mean that nothing runs any more.
  const mayRun = stage === 'running' || stage === 'stopping';
  if (!isTerminal(phase) || isFinished(pod) || !mayRun || !release.has('terminalPhaseAfterStop')) return status;
  return { ...status, phase: old.phase, message: old.message, reason: old.reason };
}

/** The status of an ephemeral container that has been started, as the API has it. */
export const earlierRun = ({ pod }: PodWorker, { name }: Container): ContainerStatus | undefined =>
  pod.status.ephemeralContainerStatuses?.find((status) => status.name === name && status.containerID);

function ephemeralStatus(worker: PodWorker, container: Container): ContainerStatus {
  const earlier = worker.sandbox.latest(container.name) ? undefined : earlierRun(worker, container);
  return earlier ?? { ...containerStatus(worker, container, undefined), ready: false, started: undefined };
}

function statusesOf(worker: PodWorker, containers: Container[], old: ContainerStatus[] | undefined): ContainerStatus[] {
  const statuses = mapped(containers, (container, i) => containerStatus(worker, container, old?.[i]));
  return old?.length === statuses.length && statuses.every((status, i) => status === old[i]) ? old : statuses;
}

function containerStatus(worker: PodWorker, container: Container, old: ContainerStatus | undefined): ContainerStatus {
  const { pod, sandbox, probes, kubelet } = worker;
  const { release } = kubelet;
  const process = sandbox.latest(container.name);
  const { state, lastState } = statesOf(worker, container, process);
  const isRunning = process !== undefined && !process.exit;
  const isOverlooked = isRunning && probes.overlooks(process);
  const started = isOverlooked || (isRunning && probes.hasStarted(process));

  const hasResources = process && release.has('resourcesInStatus');
  return shared(old, {
    name: container.name,
    state,
    lastState,
    ready: isInit(pod.spec, container)
      ? state.terminated?.exitCode === 0
      : isOverlooked || (isRunning && started && probes.isReady(process)),
    restartCount: process ? process.restarts + Number(process.isReset) : 0,
    image: process?.launch.image.name ?? container.image,
    imageID: process?.launch.image.id ?? '',
    containerID: process?.launch.id,
    started: release.has('startupProbes') ? started : undefined,
    allocatedResources: hasResources ? container.resources?.requests : undefined,
    resources: hasResources ? (isRunning ? process : container).resources : undefined,
    volumeMounts: release.has('volumeMountsInStatus') ? (old?.volumeMounts ?? mountsOf(container)) : undefined,
  });
}

function statesOf(worker: PodWorker, container: Container, process: Process | undefined): States {
  const { spec } = worker.pod;
  const startError = worker.startErrors?.get(container.name);
  if (startError && (!process || shouldRestart(spec, container, process)))
    return { state: { waiting: startError.waiting }, lastState: stateOf(process) };
  if (process?.isReset && !worker.isTerminating)
    return {
      state: { waiting: { reason: process.exit?.reason, message: process.exit?.message } },
      lastState: stateOf(process),
    };
  if (process) return { state: stateOf(process), lastState: stateOf(process.previous) };
  if (worker.isReclaimed && isTerminal(phaseOf(worker)) && wasDue(worker, container))
    return { state: unknownState(), lastState: {} };
  return {
    state: { waiting: { reason: spec.initContainers?.length ? 'PodInitializing' : 'ContainerCreating' } },
    lastState: {},
  };
}

/** Of a container that never ran: whether upstream's TerminatePod takes it that its turn had come. */
function wasDue({ pod: { spec }, sandbox }: PodWorker, container: Container): boolean {
  const { initContainers = [] } = spec;
  if (initContainers.includes(container)) return container === initContainers[0];
  const last = initContainers.at(-1);
  if (!last || spec.containers.some(({ name }) => sandbox.latest(name))) return true;
  // It goes by the status from before the pod was stopped, so an init container that ends well after that does not count.
  const process = sandbox.latest(last.name);
  return process?.exit?.code === 0 && (isSidecar(last) || process.terminatedAt === undefined);
}

const unknownState = (): ContainerState => ({
  terminated: {
    exitCode: KILLED,
    reason: 'ContainerStatusUnknown',
    message: 'The container could not be located when the pod was terminated',
    startedAt: null,
    finishedAt: null,
  },
});

function stateOf(process: Process | undefined): ContainerState {
  if (!process) return {};
  const { exit, launch } = process;
  const startedAt = launch.startError ? '1970-01-01T00:00:00Z' : timestamp(process.startedAt);
  if (!exit) return { running: { startedAt } };
  const { code: exitCode, reason, message } = exit;
  return {
    terminated: { exitCode, reason, message, startedAt, finishedAt: timestamp(exit.time), containerID: launch.id },
  };
}

const mountsOf = memoized(({ volumeMounts }: Container): ContainerStatus['volumeMounts'] =>
  volumeMounts?.map(({ name, mountPath, readOnly }) =>
    readOnly ? { name, mountPath, readOnly, recursiveReadOnly: 'Disabled' } : { name, mountPath },
  ),
);

/** `map` makes another kind of array once it is optimised, and V8 then compiles every reader of statuses anew. */
function mapped<T>(items: T[], convert: (item: T, i: number) => ContainerStatus): ContainerStatus[] {
  const statuses: ContainerStatus[] = [];
  items.forEach((item, i) => statuses.push(convert(item, i)));
  return statuses.slice();
}

const shared = <T>(old: T | undefined, next: T): T => (old !== undefined && isEqual(old, next) ? old : next);
