import type { Timer } from '../../kernel/clock.ts';
import { formatDuration } from '../../kernel/duration.ts';
import { SECOND, type Task } from '../../kernel/task.ts';
import { byNode } from '../../model/collection.ts';
import { attempt } from '../../model/errors.ts';
import { isDeleting, type Key, keyOf, targetOf } from '../../model/meta.ts';
import { disrupted } from '../../model/pod-conditions.ts';
import { tolerates } from '../../model/pods.ts';
import type { Node, Pod, Taint } from '../../model/types/index.ts';
import { isEqual } from '../../util/json.ts';
import type { ControllerContext } from '../context.ts';

/** Deletes the pods of a node that has a NoExecute taint, each when its tolerations run out. */
export function startTaintEvictionController(context: ControllerContext): void {
  const { scope, journal, release, informers, client, events } = context;
  const { actor } = client;
  const [pods, nodes] = [informers.of('Pod'), informers.of('Node')];
  const evictions = new Map<Key, Timer>();

  function process(pod: Pod): void {
    const { nodeName = '' } = pod.spec;
    const taints = noExecuteTaints(nodes.get(nodeName));
    if (taints.length === 0) return cancel(pod);
    const key = keyOf(pod);
    const [first] = taints
      .map((taint) => ({ taint, seconds: toleratedFor(pod, taint) }))
      .toSorted((a, b) => a.seconds - b.seconds);
    // A countdown that has begun is not moved by later taints, unless one is not tolerated at all.
    if (first && first.seconds >= 0 && first.seconds < Infinity && evictions.has(key)) return;
    cancel(pod);
    if (!first || first.seconds === Infinity) return;

    const delay = Math.max(0, first.seconds) * SECOND;
    const tolerance = first.seconds < 0 ? 'does not tolerate' : `tolerates for ${formatDuration(delay)}`;
    const because = `Its node ${nodeName} has the taint ${first.taint.key}:NoExecute, which it ${tolerance}.`;
    const timer = scope.after(delay, () => {
      evictions.delete(key);
      journal.decide(actor, targetOf(pod), undefined);
      // Upstream gives up too, after retrying for some milliseconds.
      scope.spawn(attempt(evict(pod, because)));
    });
    evictions.set(key, timer);
    if (delay > 0 && !isDeleting(pod))
      journal.decide(actor, targetOf(pod), { because: `${because} Then it is evicted.`, until: timer.due });
  }

  function cancel(pod: Pod): void {
    if (evictions.size === 0) return;
    const key = keyOf(pod);
    evictions.get(key)?.cancel();
    if (!evictions.delete(key)) return;
    journal.decide(actor, targetOf(pod), undefined);
    events.normal(pod, 'TaintManagerEviction', `Cancelling deletion of Pod ${key}`);
  }

  function* evict(pod: Pod, reason: string): Task {
    const key = keyOf(pod);
    events.normal(pod, 'TaintManagerEviction', `Marking for deletion Pod ${key}`);
    const mark = (current: Pod): Pod =>
      current.metadata.uid === pod.metadata.uid
        ? disrupted(context, current, 'DeletionByTaintManager', 'Taint manager: deleting due to NoExecute taint')
        : current;
    if (release.has('disruptionTarget')) yield* client.patchStatus('Pod', key, mark, reason);
    yield* client.delete('Pod', key, reason, { uid: pod.metadata.uid });
  }

  nodes.on(({ key, old, object }) => {
    if (object && !isEqual(noExecuteTaints(old), noExecuteTaints(object))) pods.by(byNode, key).forEach(process);
  });
  pods.on(({ old, object, last }) => {
    if (!object) return cancel(last);
    const { nodeName, tolerations } = object.spec;
    if (nodeName && (old?.spec.nodeName !== nodeName || !isEqual(old.spec.tolerations, tolerations))) process(object);
  });
}

const noExecuteTaints = (node: Node | undefined): Taint[] =>
  node?.spec.taints?.filter(({ effect }) => effect === 'NoExecute') ?? [];

/** In seconds, by the first toleration that matches. −1 if none does. */
function toleratedFor(pod: Pod, taint: Taint): number {
  const toleration = pod.spec.tolerations?.find((candidate) => tolerates(candidate, taint));
  return toleration ? Math.max(0, toleration.tolerationSeconds ?? Infinity) : -1;
}
