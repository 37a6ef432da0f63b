import { valueAt } from '../api/json.ts';
import { controllerOf, isDeleting, isKind, keyOf, type Target, targetOf } from '../api/meta.ts';
import type { Change } from '../api/store.ts';
import { creatorOf, TEMPLATE_HASH } from '../api/templates.ts';
import type { ApiObject, Pod } from '../api/types/index.ts';
import type { ProcessChange } from './entries.ts';
import { countAvailable, followPod, followProcess, type PodLife } from './pod-life.ts';

export const WORKLOAD_KINDS = new Set([
  'Deployment',
  'StatefulSet',
  'DaemonSet',
  'ReplicaSet',
  'ReplicationController',
  'Job',
  'CronJob',
]);
/** Past these, the older half is folded away. */
const MOST_GONE_PODS = 20_000;
const MOST_COUNTS = 10_000;

/** A workload that no other owns. One that is deleted and made again under its name carries on here. */
export interface WorkloadLife {
  target: Target;
  /** What its spec and status said, at each change. */
  counts: Counts[];
  /** When its pod template changed. */
  rollouts: number[];
  pods: Set<PodLife>;
}

export interface Counts {
  time: number;
  desired: number;
  ready: number;
  available: number;
  updated: number;
  /** Its pods that exist, the Terminating ones included. */
  existing: number;
}

interface Tracked extends WorkloadLife {
  object: ApiObject | undefined;
  existing: number;
  /** Its Ready pods that it has not counted as available yet, and those that it has. */
  uncounted: Set<PodLife>;
  counted: Set<PodLife>;
}

/** What the charts draw. It needs only API changes, so it takes a real cluster's recording too. Times are from 0s, in milliseconds. */
export class Timeline {
  /** By UID, oldest first. */
  readonly pods = new Map<string, PodLife>();
  /** Detail before this time has been folded away. */
  foldedUntil = 0;
  private readonly tracked = new Map<string, Tracked>();
  /** For each workload, and each object that one owns, by UID. */
  private readonly roots = new Map<string, Tracked>();
  private readonly gone: PodLife[] = [];

  /** `startTime` is 0s, in milliseconds since 1970. */
  constructor(readonly startTime: number) {}

  get workloads(): WorkloadLife[] {
    return [...this.tracked.values()];
  }

  workload({ kind, key }: Target): WorkloadLife | undefined {
    return this.tracked.get(`${kind}/${key}`);
  }

  addChange(time: number, type: Change['type'], object: ApiObject): void {
    if (isKind(object, 'Pod')) this.addPod(time, type, object);
    else if (WORKLOAD_KINDS.has(object.kind)) this.addWorkload(time, type, object);
  }

  addProcess(time: number, change: ProcessChange): void {
    const life = this.pods.get(change.podUid);
    if (life) followProcess(life, time, change);
  }

  private addWorkload(time: number, type: Change['type'], object: ApiObject): void {
    const root = this.rootOf(object);
    const workload = root ?? this.track(object);
    if (type === 'DELETED') this.roots.delete(object.metadata.uid);
    else this.roots.set(object.metadata.uid, workload);
    if (root) return;
    const template = (version: ApiObject | undefined): string | undefined =>
      JSON.stringify(valueAt(version?.spec, 'template'));
    if (object.spec !== workload.object?.spec && template(object) !== template(workload.object))
      workload.rollouts.push(time);
    workload.object = type === 'DELETED' ? undefined : object;
    this.count(time, workload);
  }

  private track(object: ApiObject): Tracked {
    const id = `${object.kind}/${keyOf(object)}`;
    const blank = (): Tracked => ({
      target: targetOf(object),
      object: undefined,
      counts: [],
      rollouts: [],
      existing: 0,
      pods: new Set(),
      uncounted: new Set(),
      counted: new Set(),
    });
    const workload = this.tracked.get(id) ?? blank();
    this.tracked.set(id, workload);
    return workload;
  }

  /** By name where the owner is unknown: a recording's watches are not in step, and old releases name no owner. */
  private rootOf(object: ApiObject): Tracked | undefined {
    const { namespace, name, labels } = object.metadata;
    const known = this.roots.get(controllerOf(object)?.uid ?? '');
    if (known) return known;
    const creator = controllerOf(object) ?? (isKind(object, 'Pod') ? creatorOf(object) : undefined);
    const direct = creator && this.tracked.get(`${creator.kind}/${namespace}/${creator.name}`);
    if (direct || !labels?.[TEMPLATE_HASH] || object.kind === 'Deployment') return direct;
    return this.tracked.get(`Deployment/${namespace}/${(creator?.name ?? name).replace(/-\w+$/, '')}`);
  }

  private addPod(time: number, type: Change['type'], pod: Pod): void {
    const { uid } = pod.metadata;
    const known = this.pods.get(uid);
    const life = known ?? {
      uid,
      key: keyOf(pod),
      name: pod.metadata.name,
      createdAt: time,
      stages: [],
      restarts: [],
      restartCount: 0,
      readiness: [],
    };
    this.pods.set(uid, life);
    const workload = this.roots.get(uid) ?? this.rootOf(pod);
    if (workload && !life.workload) {
      life.workload = workload.target;
      workload.pods.add(life);
      workload.existing++;
      this.roots.set(uid, workload);
    }
    const minReadySeconds = Number(valueAt(workload?.object?.spec, 'minReadySeconds') ?? 0);
    followPod(life, time, pod, { startTime: this.startTime, minReadySeconds, isGone: type === 'DELETED' });
    if (type === 'DELETED') this.bury(life);
    if (!workload) return;
    const isCandidate =
      type !== 'DELETED' &&
      !isDeleting(pod) &&
      life.readiness.length > 0 &&
      life.readiness.at(-1)?.lostAt === undefined;
    if (!isCandidate) for (const set of [workload.uncounted, workload.counted]) set.delete(life);
    else if (!workload.counted.has(life)) workload.uncounted.add(life);
    if (type === 'DELETED') workload.existing--;
    if (type === 'DELETED' || !known) this.count(time, workload);
  }

  private count(time: number, workload: Tracked): void {
    const counts = { time, ...countsOf(workload.object), existing: workload.existing };
    const last = workload.counts.at(-1);
    if (
      last &&
      (['desired', 'ready', 'available', 'updated', 'existing'] as const).every((key) => last[key] === counts[key])
    )
      return;
    if (workload.counts.push(counts) > MOST_COUNTS) {
      workload.counts.splice(0, MOST_COUNTS / 2);
      this.foldedUntil = Math.max(this.foldedUntil, workload.counts[0]?.time ?? 0);
    }
    // A status gives only a number. The pods that it stands for are the ones that were due first.
    for (const life of countAvailable(workload.uncounted, counts.available - workload.counted.size, time)) {
      workload.uncounted.delete(life);
      workload.counted.add(life);
    }
  }

  private bury(life: PodLife): void {
    this.roots.delete(life.uid);
    if (this.gone.push(life) <= MOST_GONE_PODS) return;
    for (const old of this.gone.splice(0, MOST_GONE_PODS / 2)) {
      this.pods.delete(old.uid);
      if (old.workload) this.workload(old.workload)?.pods.delete(old);
      this.foldedUntil = Math.max(this.foldedUntil, old.goneAt ?? 0);
    }
  }
}

export function countsOf(object: ApiObject | undefined): Omit<Counts, 'time' | 'existing'> {
  const first = (part: unknown, ...fields: string[]): number | undefined =>
    fields.map((field) => valueAt(part, field)).find((value) => typeof value === 'number');
  const { spec, status } = object ?? {};
  const ready = first(status, 'readyReplicas', 'numberReady', 'ready');
  // Where a kind or a release has no count of available pods, Ready is all that it takes.
  const counted = first(status, 'availableReplicas', 'numberAvailable');
  const available = counted ?? (first(spec, 'minReadySeconds') ? 0 : (ready ?? 0));
  return {
    desired: first(spec, 'replicas', 'parallelism') ?? first(status, 'desiredNumberScheduled') ?? 0,
    ready: ready ?? available,
    available,
    updated: first(status, 'updatedReplicas', 'updatedNumberScheduled') ?? 0,
  };
}
