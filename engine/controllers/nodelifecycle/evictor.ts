import { byNode } from '../../model/collection.ts';
import { attempt, ignoring } from '../../model/errors.ts';
import { conditionOf, controllerOf, isDeleting, isKind, keyOf } from '../../model/meta.ts';
import type { Node, Pod, Taint } from '../../model/types/index.ts';
import { SECOND, type Task } from '../../kernel/task.ts';
import type { ControllerContext } from '../context.ts';
import { NOT_READY, swapTaints, UNREACHABLE } from './taints.ts';

/** Gets the pods off an unready node: with a NoExecute taint or, on old releases, by deleting them. */
export class Evictor {
  constructor(private readonly context: ControllerContext) {}

  *evict(name: string): Task {
    const node = this.context.informers.of('Node').get(name);
    const wanted = node && taintFor(node);
    if (!node || !wanted) return;
    if (!this.context.release.has('taintBasedEviction')) return yield* this.deletePods(node);
    const reason = 'The node is unready, and it is its turn to have its pods evicted.';
    yield* swapTaints(this.context.client, name, [wanted], [], reason);
  }

  /** A node that has one of the two taints gets the other without queueing. Gives whether it had one. */
  *swapTaint(node: Node): Task<boolean> {
    const present = taintsOn(node);
    const wanted = taintFor(node);
    const stale = present.filter(({ key }) => key !== wanted?.key);
    if (wanted && stale.length > 0)
      yield* swapTaints(
        this.context.client,
        node.metadata.name,
        [wanted],
        stale,
        `Its Ready condition now calls for ${wanted.key}.`,
      );
    return present.length > 0;
  }

  removeTaints(name: string, reason: string): Task {
    return swapTaints(this.context.client, name, [], taintsOn(this.context.informers.of('Node').get(name)), reason);
  }

  private *deletePods(node: Node): Task {
    const { name } = node.metadata;
    const pods = this.context.informers.of('Pod').by(byNode, name);
    if (pods.length > 0)
      this.context.events.normal(node, 'DeletingAllPods', `Node ${name} event: Deleting all Pods from Node ${name}.`);
    for (const pod of pods) yield* ignoring(['NotFound', 'Conflict'], this.deletePod(pod, name));
  }

  private *deletePod(pod: Pod, node: string): Task {
    const { scope, release } = this.context;
    const { name, uid } = pod.metadata;
    const key = keyOf(pod);
    const reason = `Its node ${node} has been unready for 5 minutes.`;
    const lost = { reason: 'NodeLost', message: `Node ${node} which was running pod ${name} is unresponsive` };
    if (release.has('podsOutliveSilentNode'))
      yield* this.context.client.patchStatus(
        'Pod',
        key,
        (current) => ({ ...current, status: { ...current.status, ...lost } }),
        reason,
      );
    if (isKind(controllerOf(pod), 'DaemonSet')) return;
    if (!isDeleting(pod)) {
      this.context.events.normal(pod, 'NodeControllerEviction', `Marking for deletion Pod ${name} from Node ${node}`);
      yield* this.context.client.delete('Pod', key, reason, { uid });
    }
    if (release.has('podsOutliveSilentNode')) return;
    const force = this.context.client.delete(
      'Pod',
      key,
      'Its grace period is over, and its node cannot confirm that it has stopped.',
      { uid, gracePeriodSeconds: 0 },
    );
    scope.after((pod.spec.terminationGracePeriodSeconds ?? 0) * SECOND, () => {
      if (this.context.informers.of('Pod').get(key)) scope.spawn(attempt(force));
    });
  }
}

function taintFor(node: Node): Taint | undefined {
  const status = conditionOf(node.status, 'Ready')?.status;
  return status && status !== 'True'
    ? { key: status === 'False' ? NOT_READY : UNREACHABLE, effect: 'NoExecute' }
    : undefined;
}

export const taintsOn = (node: Node | undefined): Taint[] =>
  node?.spec.taints?.filter(
    ({ key, effect }) => effect === 'NoExecute' && (key === NOT_READY || key === UNREACHABLE),
  ) ?? [];
