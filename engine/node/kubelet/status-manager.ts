import { ApiError, attempt } from '../../model/errors.ts';
import { isEqual } from '../../util/json.ts';
import { isDeleting, withParts } from '../../model/meta.ts';
import type { Pod, PodStatus } from '../../model/types/index.ts';
import type { Task } from '../../kernel/task.ts';
import { mergeConditions } from './conditions.ts';
import { SLOW_LOOP } from './host.ts';
import type { Kubelet } from './kubelet.ts';
import type { PodWorker } from './pod-worker.ts';
import { summarize } from './summary.ts';

interface Update {
  worker: PodWorker;
  status: PodStatus;
  mayDelete: boolean;
  time: number;
  /** The journal entry behind it. */
  cause: number;
}

/** Sends pods' statuses to the API one at a time, and deletes the pods that have stopped. */
export class StatusManager {
  private queue: Update[] = [];
  /** Those that could not be sent, or that someone else has changed. They wait for the batch that comes every 10 s. */
  private readonly deferred = new Map<PodWorker, number>();
  private sending = false;
  private batching = false;

  constructor(private readonly kubelet: Kubelet) {}

  send(worker: PodWorker, cause = this.kubelet.scope.clock.cause): void {
    const { status, stage } = worker;
    this.queue.push({ worker, status, mayDelete: stage === 'reclaimed', time: this.kubelet.scope.now, cause });
    if (this.sending) return;
    this.sending = true;
    this.kubelet.scope.spawn(this.drain());
  }

  sendLater(worker: PodWorker): void {
    this.deferred.set(worker, this.kubelet.scope.clock.cause);
    this.retry();
  }

  retry(): void {
    const { scope, connected } = this.kubelet;
    if (this.batching || this.deferred.size === 0 || !connected) return;
    this.batching = true;
    scope.at(this.kubelet.nextSlowTick(), () => {
      this.batching = false;
      for (const [worker, cause] of this.deferred) this.send(worker, cause);
      this.deferred.clear();
    });
  }

  private *drain(): Task {
    for (let oldest = this.queue.shift(); oldest; oldest = this.queue.shift()) {
      const update = this.take(oldest);
      const { worker, cause } = update;
      if (worker.removed) continue;
      this.kubelet.scope.clock.cause = cause;
      const outcome = yield* attempt(this.syncPod(update));
      if (outcome instanceof ApiError && outcome.reason === 'Unreachable') this.sendLater(worker);
    }
    this.sending = false;
  }

  /** An old kubelet sends every version of a status, unless its batch has overtaken them with the latest. */
  private take(oldest: Update): Update {
    const { release, scope } = this.kubelet;
    const isOwn = ({ worker }: Update): boolean => worker === oldest.worker;
    const isOvertaken = release.has('statusUpdatesCoalesce') || scope.now - oldest.time >= SLOW_LOOP;
    const latest = isOvertaken ? this.queue.findLast(isOwn) : undefined;
    if (latest) this.queue = this.queue.filter((update) => !isOwn(update));
    return latest ?? oldest;
  }

  private *syncPod({ worker, status, mayDelete }: Update): Task {
    const { client } = this.kubelet;
    const { key } = worker;
    const { uid } = worker.pod.metadata;
    let pod = yield* client.get('Pod', key);
    if (pod.metadata.uid !== uid) return;
    const merged = pod.status === status ? status : merge(pod.status, status);
    if (!isEqual(merged, pod.status)) {
      const read = pod;
      const patch = (current: Pod): Pod =>
        current.metadata.uid === uid
          ? withParts(
              current,
              current.metadata,
              current.spec,
              current === read ? merged : merge(current.status, status),
            )
          : current;
      pod = yield* client.patch('Pod', key, patch, summarize(merged, pod.status), { subresource: 'status' });
    }
    worker.written = pod.status;
    if (mayDelete && isDeleting(pod))
      yield* client.delete('Pod', key, 'Its containers have stopped, so it can go.', { gracePeriodSeconds: 0, uid });
  }
}

/** Keeps what other components have put in the status. */
function merge(current: PodStatus, own: PodStatus): PodStatus {
  const conditions = mergeConditions(current, own);
  return conditions === own.conditions ? own : { ...own, conditions };
}
