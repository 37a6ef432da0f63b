import { byNode } from '../../model/collection.ts';
import { ApiError, attempt } from '../../model/errors.ts';
import { conditionOf, holds, keyOf, setCondition } from '../../model/meta.ts';
import { zoneOf } from '../../model/nodes.ts';
import { isReady } from '../../model/pods.ts';
import { timeOf, timestamp } from '../../model/time.ts';
import type { Condition, Node, Pod } from '../../model/types/index.ts';
import type { Leases } from '../../client/leases.ts';
import type { Informer } from '../../client/informer.ts';
import { formatDuration } from '../../kernel/duration.ts';
import { PeriodicLoop } from '../../client/periodic-loop.ts';
import { all, SECOND, type Task } from '../../kernel/task.ts';
import type { ControllerContext } from '../context.ts';
import { startConditionTaints } from './condition-taints.ts';
import { Evictor, taintsOn } from './evictor.ts';
import { Zones } from './zones.ts';

const WORKERS = 8;

/** Upstream looks at every node in each period. This looks at the same moments, but only at nodes for which something is due. */
export class NodeLifecycleController {
  private readonly nodes: Informer<'Node'>;
  private readonly evictor: Evictor;
  private readonly zones: Zones;
  private readonly loop: PeriodicLoop<string>;
  private readonly leases: Leases;
  private readonly grace: number;
  /** For each known node, the latest sign of life other than its lease. */
  private readonly seenAt = new Map<string, number>();
  /** For each node, the journal entry that last changed its health or its taints. Other writes only have it looked at. */
  private readonly causes = new Map<string, number>();
  /** When evictions last resumed, which gives every node a fresh grace period. */
  private resumedAt = 0;

  constructor(private readonly context: ControllerContext) {
    startConditionTaints(context);
    this.nodes = context.informers.of('Node');
    this.evictor = new Evictor(context);
    this.zones = new Zones(context, (name) => this.evictor.evict(name));
    const flags = context.flags.controllerManager;
    this.loop = new PeriodicLoop(
      context.scope,
      flags['node-monitor-period'],
      context.random.fresh('node monitor'),
      (due) => this.monitorNodeHealth([...due.keys()]),
    );
    this.grace = flags['node-monitor-grace-period'];
    this.leases = context.api.watchLeases((name) => this.loop.add(name));
    const { scope } = context;
    this.nodes.on(({ key, old, object }) => {
      if (
        old &&
        object &&
        readyOf(old)?.lastHeartbeatTime !== readyOf(object)?.lastHeartbeatTime &&
        this.seenAt.has(key)
      )
        this.seenAt.set(key, scope.now);
      if (healthOf(old) !== healthOf(object)) this.causes.set(key, scope.clock.cause);
      this.loop.add(key);
    });
  }

  private *monitorNodeHealth(names: string[]): Task {
    const pending = names.values();
    yield* all(Array.from({ length: Math.min(WORKERS, names.length) }, () => this.checkEach(pending)));
    const change = this.zones.handleDisruption();
    if (change === 'resumed') this.resumedAt = this.context.scope.now;
    if (!change) return;
    for (const name of this.zones.unready()) {
      this.loop.add(name);
      if (change === 'stopped')
        yield* this.cancelEviction(
          name,
          'No node is Ready, so the fault may lie with the control plane: evictions stop.',
        );
    }
  }

  private *checkEach(names: Iterable<string>): Task {
    for (const name of names) if ((yield* attempt(this.check(name))) instanceof ApiError) this.loop.add(name);
  }

  private *check(name: string): Task {
    const { scope, release, flags } = this.context;
    const node = this.nodes.get(name);
    scope.clock.cause = this.causes.get(name) ?? 0;
    if (!node) return this.forget(name);
    if (!this.seenAt.has(name)) {
      this.seenAt.set(name, scope.now);
      this.context.events.normal(node, 'RegisteredNode', `Node ${name} event: Registered Node ${name} in Controller`);
    }
    const observed = readyOf(node);
    const probedAt = this.loop.next(
      Math.max(this.leases.seen.lastRenewal(name) ?? 0, this.seenAt.get(name) ?? 0, this.resumedAt),
    );
    const deadline = observed
      ? probedAt + this.grace
      : timeOf(node.metadata.creationTimestamp) + flags.controllerManager['node-startup-grace-period'];
    const mayFallSilent = observed?.status !== 'Unknown' && !this.leases.seen.isBeating(name, this.grace);
    const isOverdue = mayFallSilent && scope.now >= deadline;
    if (isOverdue) scope.clock.cause = this.leases.seen.stoppedBy(name) ?? scope.clock.cause;
    const current = isOverdue ? yield* this.markUnknown(node, scope.now - probedAt) : node;
    if (mayFallSilent && current === node) this.loop.add(name, deadline);
    this.zones.record(name, zoneOf(node), holds(current.status, 'Ready'));

    const ready = readyOf(release.has('promptNoExecuteTaint') ? current : node);
    if (ready?.status === 'True') yield* this.cancelEviction(name, 'The node is Ready.');
    else if (ready)
      yield* this.markForEviction(
        current,
        ready.status === 'False' ? Math.max(timeOf(ready.lastTransitionTime), this.resumedAt) : probedAt,
      );
    if (current !== node && observed?.status === 'True') yield* this.markPodsNotReady(node);
  }

  private *markForEviction(node: Node, since: number): Task {
    const { name } = node.metadata;
    const { release, flags } = this.context;
    const due = release.has('taintBasedEviction') ? 0 : since + flags.controllerManager['pod-eviction-timeout'];
    if (this.context.scope.now < due) this.loop.add(name, due);
    else if (!(yield* this.evictor.swapTaint(node))) this.zones.enqueue(name);
  }

  private *cancelEviction(name: string, reason: string): Task {
    this.zones.dequeue(name);
    if ((yield* attempt(this.evictor.removeTaints(name, reason))) instanceof ApiError) this.loop.add(name);
  }

  private forget(name: string): void {
    this.zones.forget(name);
    this.causes.delete(name);
    if (this.seenAt.delete(name))
      this.context.events.normal(
        { apiVersion: 'v1', kind: 'Node', name },
        'RemovingNode',
        `Node ${name} event: Removing Node ${name} from Controller`,
      );
  }

  private markUnknown(node: Node, silence: number): Task<Node> {
    const lastTransitionTime = timestamp(this.context.scope.now);
    const unknown = (type: string): Condition => {
      const known = conditionOf(node.status, type);
      const why = known
        ? { ...known, reason: 'NodeStatusUnknown', message: 'Kubelet stopped posting node status.' }
        : {
            type,
            lastHeartbeatTime: node.metadata.creationTimestamp,
            reason: 'NodeStatusNeverUpdated',
            message: 'Kubelet never posted node status.',
          };
      return { ...why, status: 'Unknown', lastTransitionTime };
    };
    const conditions = ['Ready', 'MemoryPressure', 'DiskPressure', 'PIDPressure']
      .map(unknown)
      .reduce(setCondition, node.status.conditions ?? []);
    const reason = `No heartbeat for ${formatDuration(Math.round(silence / SECOND) * SECOND)}, and the grace period is ${formatDuration(this.grace)}.`;
    return this.context.client.updateStatus({ ...node, status: { ...node.status, conditions } }, reason);
  }

  /** Only Ready changes: ContainersReady stays as the kubelet left it. */
  private *markPodsNotReady(node: Node): Task {
    const { scope, informers, release } = this.context;
    const { name } = node.metadata;
    this.context.events.normal(node, 'NodeNotReady', `Node ${name} status is now: NodeNotReady`);
    const unready = (condition: Condition): Condition =>
      condition.type === 'Ready' && condition.status === 'True'
        ? { ...condition, status: 'False', lastTransitionTime: timestamp(scope.now) }
        : condition;
    const mark = (pod: Pod): Pod =>
      pod.spec.nodeName === name
        ? { ...pod, status: { ...pod.status, conditions: pod.status.conditions?.map(unready) } }
        : pod;
    for (const pod of informers.of('Pod').by(byNode, name).filter(isReady)) {
      const outcome = yield* attempt(
        this.context.client.patchStatus('Pod', keyOf(pod), mark, `Its node ${name} has gone silent.`),
      );
      if (!(outcome instanceof ApiError) && release.has('podNodeNotReadyEvent'))
        this.context.events.warning(pod, 'NodeNotReady', 'Node is not ready');
    }
  }
}

const readyOf = (node: Node): Condition | undefined => conditionOf(node.status, 'Ready');

const healthOf = (node: Node | undefined): string | undefined =>
  node && `${readyOf(node)?.status} ${taintsOn(node).length}`;
