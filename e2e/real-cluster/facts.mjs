// Reduces a run to facts that do not depend on generated names: each is a value that changes over time.

const COUNTERS = {
  Deployment: 'replicas updatedReplicas readyReplicas availableReplicas unavailableReplicas',
  ReplicaSet: 'replicas readyReplicas availableReplicas',
  ReplicationController: 'replicas readyReplicas availableReplicas',
  StatefulSet: 'replicas readyReplicas availableReplicas currentReplicas updatedReplicas',
  DaemonSet: 'desiredNumberScheduled currentNumberScheduled updatedNumberScheduled numberReady numberAvailable',
  Job: 'active ready succeeded failed',
  PodDisruptionBudget: 'currentHealthy desiredHealthy expectedPods disruptionsAllowed',
};
// The recorder watches these through APIs that arrived in 1.21.
const UNWATCHED_BEFORE_1_21 = ['CronJob', 'PodDisruptionBudget', 'EndpointSlice'];
const WATCHED_KINDS = new Set([
  ...Object.keys(COUNTERS),
  ...UNWATCHED_BEFORE_1_21,
  'Node',
  'Pod',
  'Service',
  'PersistentVolumeClaim',
  'ResourceQuota',
  'ControllerRevision',
]);
const OWNERS_FIRST = [
  'CronJob',
  'Deployment',
  'StatefulSet',
  'DaemonSet',
  'ReplicationController',
  'ReplicaSet',
  'Job',
];

const controllerOf = (object) => object.metadata.ownerReferences?.find((owner) => owner.controller);
const conditionOf = (object, type) => object.status?.conditions?.find((condition) => condition.type === type);
const isSystem = ({ metadata }) => metadata.namespace?.startsWith('kube-') || metadata.name === 'kubernetes';
const hasRandomName = ({ kind, metadata }) =>
  kind === 'Pod' && metadata.generateName && !metadata.labels?.['statefulset.kubernetes.io/pod-name'];

/** Gives each object a name that two runs share: a ReplicaSet is `Deployment/web#2`, a pod goes by its first owner. */
function namer() {
  const names = new Map();
  const children = new Map();
  function choose(object) {
    const owner = names.get(controllerOf(object)?.uid);
    const { namespace = 'default', name, generateName } = object.metadata;
    if (hasRandomName(object)) return `pods of ${owner ?? generateName}`;
    if (owner && object.kind === 'ControllerRevision') return `revisions of ${owner}`;
    if (owner && ['ReplicaSet', 'Job'].includes(object.kind)) {
      children.set(owner, (children.get(owner) ?? 0) + 1);
      return `${owner}#${children.get(owner)}`;
    }
    return `${object.kind}/${namespace === 'default' ? '' : `${namespace}/`}${name}`;
  }
  return (object) =>
    names.get(object.metadata.uid) ?? names.set(object.metadata.uid, choose(object)).get(object.metadata.uid);
}

/** States that a real kubelet flips between at its own pace count as one. */
function containerState(pod, status) {
  const { running, waiting, terminated } = status?.state ?? {};
  if (running) return 'running';
  if (terminated) return ['Succeeded', 'Failed'].includes(pod.status.phase) ? `exited ${terminated.exitCode}` : 'down';
  const folded = {
    CrashLoopBackOff: 'down',
    ErrImagePull: 'ImagePullBackOff',
    ContainerCreating: 'starting',
    PodInitializing: 'starting',
  };
  return folded[waiting?.reason] ?? waiting?.reason ?? 'starting';
}

function* podFacts(pod, name) {
  const statuses = [...(pod.status?.initContainerStatuses ?? []), ...(pod.status?.containerStatuses ?? [])];
  const count = (state) => [`${name}: ${state}`, 1];
  yield count(`phase ${pod.status?.phase}`);
  yield [`${name}: restarts`, statuses.reduce((sum, status) => sum + status.restartCount, 0)];
  if (pod.metadata.deletionTimestamp) yield count('terminating');
  if (controllerOf(pod)) yield count('controlled');
  if (conditionOf(pod, 'Ready')?.status === 'True') yield count('ready');
  if (conditionOf(pod, 'DisruptionTarget')?.status === 'True') yield count(conditionOf(pod, 'DisruptionTarget').reason);
  if (!pod.spec.nodeName) return yield count('unscheduled');
  for (const container of [...(pod.spec.initContainers ?? []), ...pod.spec.containers]) {
    yield count(`${container.name} has image ${container.image}`);
    yield count(
      `${container.name} ${containerState(
        pod,
        statuses.find((status) => status.name === container.name),
      )}`,
    );
  }
}

/** Yields [fact, number]; the numbers of objects that share a name are summed. */
function* factsOf(object, name) {
  const { kind, metadata, spec, status } = object;
  if (kind === 'Node') {
    yield [`nodes: Ready ${conditionOf(object, 'Ready')?.status}`, 1];
    for (const taint of spec?.taints ?? []) yield [`nodes: taint ${taint.key}:${taint.effect}`, 1];
    return;
  }
  if (kind === 'EndpointSlice') {
    for (const { conditions } of object.endpoints ?? []) {
      for (const state of ['ready', 'serving', 'terminating']) {
        if (conditions[state]) yield [`endpoints of ${metadata.labels['kubernetes.io/service-name']}: ${state}`, 1];
      }
    }
    return;
  }
  yield [`${name}: exists`, 1];
  if (kind === 'Pod') return yield* podFacts(object, name);
  if (metadata.deletionTimestamp) yield [`${name}: terminating`, 1];
  if (spec?.replicas) yield [`${name}: spec.replicas`, spec.replicas];
  if (kind === 'CronJob') yield [`${name}: active jobs`, status?.active?.length ?? 0];
  if (kind === 'PersistentVolumeClaim') yield [`${name}: phase ${status?.phase}`, 1];
  if (kind === 'ResourceQuota') yield [`${name}: pods used`, Number(status?.used?.pods ?? 0)];
  if (!COUNTERS[kind]) return;
  yield [`${name}: revision`, Number(metadata.annotations?.['deployment.kubernetes.io/revision'] ?? 0)];
  for (const field of COUNTERS[kind].split(' ')) yield [`${name}: status.${field}`, status?.[field] ?? 0];
  for (const { type, status: holds, reason } of status?.conditions ?? [])
    yield [`${name}: ${type} ${holds} ${reason}`, 1];
}

/** Returns Map<fact, [seconds, number][]>. A fact is 0 until its first entry. */
export function timelines({ kubernetes, changes }) {
  const unwatched = Number(kubernetes.split('.')[1]) < 21 ? UNWATCHED_BEFORE_1_21 : [];
  const nameOf = namer();
  const shares = new Map();
  const result = new Map();
  function add(t, fact, amount) {
    if (!result.has(fact)) result.set(fact, [[-Infinity, 0]]);
    result.get(fact).push([t, result.get(fact).at(-1)[1] + amount]);
  }
  const relevant = changes.filter(
    ({ object }) => WATCHED_KINDS.has(object.kind) && !unwatched.includes(object.kind) && !isSystem(object),
  );
  // Kinds arrive on separate watches, so a child can be seen just before its owner.
  for (const kind of OWNERS_FIRST) for (const { object } of relevant) if (object.kind === kind) nameOf(object);

  for (const { t, type, object } of relevant) {
    const before = shares.get(object.metadata.uid);
    const after = new Map();
    if (type !== 'DELETED')
      for (const [fact, amount] of factsOf(object, nameOf(object))) after.set(fact, (after.get(fact) ?? 0) + amount);
    if (!before && object.kind === 'Pod') add(t, `${nameOf(object)}: ever created`, 1);
    for (const fact of new Set([...(before?.keys() ?? []), ...after.keys()])) {
      const difference = (after.get(fact) ?? 0) - (before?.get(fact) ?? 0);
      if (difference !== 0) add(t, fact, difference);
    }
    shares.set(object.metadata.uid, after);
  }
  return result;
}
