import { PeriodicLoop } from '../../client/periodic-loop.ts';
import { formatDuration } from '../../kernel/duration.ts';
import { all, SECOND, type Task } from '../../kernel/task.ts';
import { byNode } from '../../model/collection.ts';
import { ApiError, attempt } from '../../model/errors.ts';
import { conditionOf, holds, keyOf, setCondition } from '../../model/meta.ts';
import { zoneOf } from '../../model/nodes.ts';
import { isReady } from '../../model/pods.ts';
import { timeOf, timestamp } from '../../model/time.ts';
import type { Condition, Node, Pod } from '../../model/types/index.ts';
import type { ControllerContext } from '../context.ts';
import { correctTaint, taintsOn } from './evictor.ts';
import { startConditionTaints, swapTaints } from './taints.ts';
import { Zones } from './zones.ts';

const WORKERS = 8;

/** Upstream looks at every node in each period. This looks at the same moments, but only at nodes for which something is due. */
export function startNodeLifecycleController(context: ControllerContext): void {
  const { scope, random, release, config, informers, api, client, events } = context;
  startConditionTaints(context);
  const nodes = informers.of('Node');
  const zones = new Zones(context);
  const loop = new PeriodicLoop(scope, config['node-monitor-period'], random.fresh('node monitor'), monitorNodeHealth);
  const grace = config['node-monitor-grace-period'];
  const leases = api.watchLeases((name) => loop.add(name));
  /** For each known node, the latest sign of life other than its lease. */
  const seenAt = new Map<string, number>();
  /** For each node, the journal entry that last changed its health or its taints. Other writes are not causes. */
  const causes = new Map<string, number>();
  /** When evictions last resumed, which gives every node a fresh grace period. */
  let resumedAt = 0;
  /** Silent nodes with a pod that could not be marked as not ready. */
  const nodesToRetry = new Set<string>();

  nodes.on(({ key, old, object }) => {
    const isHeartbeat = old && object && readyOf(old)?.lastHeartbeatTime !== readyOf(object)?.lastHeartbeatTime;
    if (isHeartbeat && seenAt.has(key)) seenAt.set(key, scope.now);
    if (healthOf(old) !== healthOf(object)) causes.set(key, scope.clock.cause);
    loop.add(key);
  });

  function* monitorNodeHealth(due: ReadonlyMap<string, number>): Task {
    const pending = due.keys();
    yield* all(Array.from({ length: Math.min(WORKERS, due.size) }, () => checkEach(pending)));
    const change = zones.handleDisruption();
    if (change === 'resumed') resumedAt = scope.now;
    if (!change) return;
    const reason = 'No node is Ready, so the fault may lie with the control plane: evictions stop.';
    for (const name of zones.suspects()) {
      loop.add(name);
      if (change === 'stopped') yield* cancelEviction(name, reason);
    }
  }

  function* checkEach(names: Iterable<string>): Task {
    for (const name of names) if ((yield* attempt(check(name))) instanceof ApiError) loop.add(name);
  }

  function* check(name: string): Task {
    const node = nodes.get(name);
    scope.clock.cause = causes.get(name) ?? 0;
    if (!node) return forget(name);
    if (!seenAt.has(name)) {
      seenAt.set(name, scope.now);
      events.normal(node, 'RegisteredNode', `Node ${name} event: Registered Node ${name} in Controller`);
    }
    const observed = readyOf(node);
    const probedAt = loop.next(Math.max(leases.seen.lastRenewal(name) ?? 0, seenAt.get(name) ?? 0, resumedAt));
    const deadline = observed
      ? probedAt + grace
      : timeOf(node.metadata.creationTimestamp) + config['node-startup-grace-period'];
    const mayFallSilent = observed?.status !== 'Unknown' && !leases.seen.isBeating(name, grace);
    const isOverdue = mayFallSilent && scope.now >= deadline;
    if (isOverdue) scope.clock.cause = leases.seen.stoppedBy(name) ?? scope.clock.cause;
    const current = isOverdue ? yield* markUnknown(node, scope.now - probedAt) : node;
    if (mayFallSilent && current === node) loop.add(name, deadline);
    zones.record(name, zoneOf(node), holds(current.status, 'Ready'), !isExcluded(node));

    const ready = readyOf(release.has('promptNoExecuteTaint') ? current : node);
    if (ready?.status === 'True') yield* cancelEviction(name, 'The node is Ready.');
    else if (ready?.status === 'False')
      yield* markForEviction(current, Math.max(timeOf(ready.lastTransitionTime), resumedAt));
    else if (ready) yield* markForEviction(current, probedAt);
    const hasFallenSilent = current !== node && observed?.status === 'True';
    if (hasFallenSilent) events.normal(node, 'NodeNotReady', `Node ${name} status is now: NodeNotReady`);
    const needsRetry = nodesToRetry.delete(name) && observed?.status !== 'True';
    if (hasFallenSilent || needsRetry) yield* markPodsNotReady(name);
  }

  function isExcluded({ metadata: { name, labels } }: Node): boolean {
    const isLabelled = labels?.['node.kubernetes.io/exclude-disruption'] !== undefined;
    if (isLabelled && release.has('nodeDisruptionExclusion')) return true;
    return !release.has('masterNodesCounted') && name.includes('master') && /master(-...)?$/.test(name);
  }

  function* markForEviction(node: Node, since: number): Task {
    const { name } = node.metadata;
    const due = release.has('taintBasedEviction') ? 0 : since + config['pod-eviction-timeout'];
    if (scope.now < due) loop.add(name, due);
    else if (!(yield* correctTaint(context, node))) zones.enqueue(name);
  }

  function* cancelEviction(name: string, reason: string): Task {
    zones.dequeue(name);
    const outcome = yield* attempt(swapTaints(context, name, [], taintsOn(nodes.get(name)), reason));
    if (outcome instanceof ApiError) loop.add(name);
  }

  function forget(name: string): void {
    zones.forget(name);
    causes.delete(name);
    const message = `Node ${name} event: Removing Node ${name} from Controller`;
    if (seenAt.delete(name)) events.normal({ apiVersion: 'v1', kind: 'Node', name }, 'RemovingNode', message);
  }

  function markUnknown(node: Node, silence: number): Task<Node> {
    const lastTransitionTime = timestamp(scope.now);
    const unknown = (type: string): Condition => {
      const known = conditionOf(node.status, type);
      const base = known ?? { type, lastHeartbeatTime: node.metadata.creationTimestamp };
      const reason = known ? 'NodeStatusUnknown' : 'NodeStatusNeverUpdated';
      const message = `Kubelet ${known ? 'stopped posting' : 'never posted'} node status.`;
      return { ...base, reason, message, status: 'Unknown', lastTransitionTime };
    };
    const conditions = ['Ready', 'MemoryPressure', 'DiskPressure', 'PIDPressure']
      .map(unknown)
      .reduce(setCondition, node.status.conditions ?? []);
    const reason = `No heartbeat for ${formatDuration(Math.round(silence / SECOND) * SECOND)}, and the grace period is ${formatDuration(grace)}.`;
    return client.updateStatus({ ...node, status: { ...node.status, conditions } }, reason);
  }

  /** Only Ready changes: ContainersReady stays as the kubelet left it. */
  function* markPodsNotReady(name: string): Task {
    const unready = (condition: Condition): Condition =>
      condition.type === 'Ready' && condition.status === 'True'
        ? { ...condition, status: 'False', lastTransitionTime: timestamp(scope.now) }
        : condition;
    const mark = (pod: Pod): Pod =>
      pod.spec.nodeName === name
        ? { ...pod, status: { ...pod.status, conditions: pod.status.conditions?.map(unready) } }
        : pod;
    for (const pod of informers.of('Pod').by(byNode, name).filter(isReady)) {
      const outcome = yield* attempt(client.patchStatus('Pod', keyOf(pod), mark, `Its node ${name} has gone silent.`));
      if (outcome instanceof ApiError) nodesToRetry.add(name);
      else if (release.has('podNodeNotReadyEvent')) events.warning(pod, 'NodeNotReady', 'Node is not ready');
    }
    if (nodesToRetry.has(name)) loop.add(name);
  }
}

const readyOf = (node: Node): Condition | undefined => conditionOf(node.status, 'Ready');

const healthOf = (node: Node | undefined): string | undefined =>
  node && `${readyOf(node)?.status} ${taintsOn(node).length}`;
