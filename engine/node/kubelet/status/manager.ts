import type { Options } from '../../../client/client.ts';
import type { Task } from '../../../kernel/task.ts';
import { ApiError, attempt } from '../../../model/errors.ts';
import { conditionOf, isDeleting, type Key, withParts } from '../../../model/meta.ts';
import type { Pod, PodStatus } from '../../../model/types/index.ts';
import { isEqual } from '../../../util/json.ts';
import { type KubeletContext, SLOW_LOOP } from '../context.ts';
import { summarize } from './summary.ts';

/** All that the status manager knows of a pod. */
export interface StatusSource {
  readonly key: Key;
  readonly pod: Pod;
  readonly status: PodStatus;
  /** Nothing of it is left on the machine, so it may be deleted. */
  readonly isReclaimed: boolean;
  /** The API no longer has it. */
  readonly removed: boolean;
  written: PodStatus | undefined;
  /** How its latest write has failed, if the API server has refused it. */
  noteRefusal(error: ApiError | undefined): void;
}

const READ: Options = { skips: 'latency' };
const WRITE: Options = { subresource: 'status', skips: 'latency' };

interface Update {
  source: StatusSource;
  status: PodStatus;
  mayDelete: boolean;
  time: number;
  /** The journal entry behind it. */
  cause: number;
}

/** Sends pods' statuses to the API one at a time, and deletes the pods that have stopped. */
export class StatusManager {
  private queue: Update[] = [];
  /** Statuses that could not be sent, or that someone else has changed. They wait for the next 10 s batch. */
  private readonly deferred = new Map<StatusSource, number>();
  private sending = false;
  private batching = false;

  constructor(private readonly kubelet: KubeletContext) {}

  send(source: StatusSource, cause = this.kubelet.scope.clock.cause): void {
    const { status, isReclaimed } = source;
    this.queue.push({ source, status, mayDelete: isReclaimed, time: this.kubelet.scope.now, cause });
    if (this.sending) return;
    this.sending = true;
    this.kubelet.scope.start(this.drain());
  }

  sendLater(source: StatusSource): void {
    this.deferred.set(source, this.kubelet.scope.clock.cause);
    this.retry();
  }

  retry(): void {
    const { scope, connected } = this.kubelet;
    if (this.batching || this.deferred.size === 0 || !connected) return;
    this.batching = true;
    scope.at(this.kubelet.nextSlowTick(), () => {
      this.batching = false;
      for (const [source, cause] of this.deferred) this.send(source, cause);
      this.deferred.clear();
    });
  }

  private *drain(): Task {
    const { client, scope } = this.kubelet;
    for (let oldest = this.queue.shift(); oldest; oldest = this.queue.shift()) {
      if (oldest.source.removed) continue;
      const begun = scope.now;
      // One wait stands for both calls of `syncPod`.
      yield client.latencyOf(2);
      const update = this.take(oldest, begun);
      const { source, cause } = update;
      scope.clock.cause = cause;
      const outcome = yield* attempt(this.syncPod(update));
      const error = outcome instanceof ApiError ? outcome : undefined;
      source.noteRefusal(error?.reason === 'InternalError' ? error : undefined);
      if (error?.reason === 'Unreachable' || error?.reason === 'InternalError') this.sendLater(source);
    }
    this.sending = false;
  }

  /** An old kubelet sends every version of a status, unless its batch has overtaken them with the latest. */
  private take(oldest: Update, begun: number): Update {
    if (this.queue.length === 0) return oldest;
    const isOwn = ({ source, time }: Update): boolean => source === oldest.source && time <= begun;
    const isOvertaken = this.kubelet.release.has('statusUpdatesCoalesce') || begun - oldest.time >= SLOW_LOOP;
    const latest = isOvertaken ? this.queue.findLast(isOwn) : undefined;
    if (latest) this.queue = this.queue.filter((update) => !isOwn(update));
    return latest ?? oldest;
  }

  private *syncPod({ source, status, mayDelete }: Update): Task {
    const { client } = this.kubelet;
    const { key } = source;
    const { uid } = source.pod.metadata;
    let pod = yield* client.get('Pod', key, READ);
    if (pod.metadata.uid !== uid) return;
    const merged = pod.status === status ? status : merge(pod.status, status);
    if (!isEqual(merged, pod.status)) {
      const read = pod;
      const patch = (current: Pod): Pod => {
        if (current.metadata.uid !== uid) return current;
        const next = current === read ? merged : merge(current.status, status);
        return withParts(current, current.metadata, current.spec, next);
      };
      pod = yield* client.patch('Pod', key, patch, summarize(merged, pod.status), WRITE);
    }
    source.written = pod.status;
    if (!mayDelete || !isDeleting(pod)) return;
    yield this.kubelet.jitter.within(this.kubelet.latencies.reply);
    yield* client.delete('Pod', key, 'Its containers have stopped, so it can go.', { gracePeriodSeconds: 0, uid });
  }
}

/** Conditions that the kubelet does not own, such as readiness gates, are kept and come first. */
function merge(current: PodStatus, own: PodStatus): PodStatus {
  const others = current.conditions?.filter(({ type }) => !conditionOf(own, type) && !type.startsWith('PodResize'));
  return others?.length ? { ...own, conditions: [...others, ...(own.conditions ?? [])] } : own;
}
