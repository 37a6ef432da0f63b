import { SECOND, type Task } from '../../kernel/task.ts';
import { byNode } from '../../model/collection.ts';
import { attempt, ignoring } from '../../model/errors.ts';
import { conditionOf, controllerOf, isDeleting, isKind, keyOf } from '../../model/meta.ts';
import type { Node, Pod, Taint } from '../../model/types/index.ts';
import type { ControllerContext } from '../context.ts';
import { NOT_READY, swapTaints, UNREACHABLE } from './taints.ts';

/** Gets the pods off an unready node: with a NoExecute taint or, on old releases, by deleting them. */
export function* evictNode(context: ControllerContext, name: string): Task {
  const { release, informers, events } = context;
  const node = informers.of('Node').get(name);
  const wanted = node && taintFor(node);
  if (!node || !wanted) return;
  const reason = 'The node is unready, and it is its turn to have its pods evicted.';
  if (release.has('taintBasedEviction')) return yield* swapTaints(context, name, [wanted], [], reason);
  const pods = informers.of('Pod').by(byNode, name);
  if (pods.length > 0)
    events.normal(node, 'DeletingAllPods', `Node ${name} event: Deleting all Pods from Node ${name}.`);
  for (const pod of pods) yield* ignoring(['NotFound', 'Conflict'], deletePod(context, pod, name));
}

/** A node that has one of the two NoExecute taints gets the other without queueing. Gives whether it had one. */
export function* correctTaint(context: ControllerContext, node: Node): Task<boolean> {
  const present = taintsOn(node);
  const wanted = taintFor(node);
  const stale = present.filter(({ key }) => key !== wanted?.key);
  const reason = `Its Ready condition now calls for ${wanted?.key}.`;
  if (wanted && stale.length > 0) yield* swapTaints(context, node.metadata.name, [wanted], stale, reason);
  return present.length > 0;
}

function* deletePod({ scope, release, informers, client, events }: ControllerContext, pod: Pod, node: string): Task {
  const { name, uid } = pod.metadata;
  const key = keyOf(pod);
  const reason = `Its node ${node} has been unready for 5 minutes.`;
  const lost = { reason: 'NodeLost', message: `Node ${node} which was running pod ${name} is unresponsive` };
  const markLost = (current: Pod): Pod => ({ ...current, status: { ...current.status, ...lost } });
  if (release.has('podsOutliveSilentNode')) yield* client.patchStatus('Pod', key, markLost, reason);
  if (isKind(controllerOf(pod), 'DaemonSet')) return;
  if (!isDeleting(pod)) {
    events.normal(pod, 'NodeControllerEviction', `Marking for deletion Pod ${name} from Node ${node}`);
    yield* client.delete('Pod', key, reason, { uid });
  }
  if (release.has('podsOutliveSilentNode')) return;
  const whyForced = 'Its grace period is over, and its node cannot confirm that it has stopped.';
  const force = client.delete('Pod', key, whyForced, { uid, gracePeriodSeconds: 0 });
  scope.after((pod.spec.terminationGracePeriodSeconds ?? 0) * SECOND, () => {
    if (informers.of('Pod').get(key)) scope.spawn(attempt(force));
  });
}

function taintFor(node: Node): Taint | undefined {
  const status = conditionOf(node.status, 'Ready')?.status;
  if (!status || status === 'True') return undefined;
  return { key: status === 'False' ? NOT_READY : UNREACHABLE, effect: 'NoExecute' };
}

export const taintsOn = (node: Node | undefined): Taint[] =>
  node?.spec.taints?.filter(
    ({ key, effect }) => effect === 'NoExecute' && (key === NOT_READY || key === UNREACHABLE),
  ) ?? [];
