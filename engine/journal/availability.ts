import { byNode, type Objects } from '../model/collection.ts';
import { ownerOf, podsOf } from '../model/family.ts';
import { matches } from '../model/labels.ts';
import { controllerOf, holds, isDeleting, isKind } from '../model/meta.ts';
import { templateOf } from '../model/templates.ts';
import type { ApiObject, Pod, PodDisruptionBudget } from '../model/types/index.ts';
import {
  countsOf,
  desiredOf,
  idOf,
  isBare,
  isServing,
  isWorkload,
  SERVING_KINDS,
  type Workload,
  workloadOf,
} from '../model/workloads.ts';
import { getOrCreate } from '../util/memoize.ts';
import { type Entry, isChange } from './entries.ts';
import type { Journal } from './journal.ts';

/** The fewest healthy pods that a PodDisruptionBudget had, when that was less than it needed. */
export interface Breach {
  name: string;
  healthy: number;
  needed: number;
  at: number;
}

/** One workload's pods over a run. Only a fall below what it wants counts, so starting and scaling do not. */
export class Strength {
  desired = 0;
  available = 0;
  /** Its pods that are Ready, not being deleted, and on a machine that has power. */
  serving = 0;
  wasAvailable = false;
  fewest: { available: number; desired: number; at: number } | undefined;
  /** When its spec last changed, or it last fell from full strength. */
  disturbedAt = 0;
  /** By the budget's name. */
  breaches: Map<string, Breach> | undefined;
  private outageFrom: number | undefined;
  private earlierOutages = 0;

  /** One that is deleted and made again under its name carries on here. */
  constructor(public workload: Workload) {}

  timeWithNone(until: number): number {
    return this.earlierOutages + until - (this.outageFrom ?? until);
  }

  recount(time: number): void {
    const { workload, desired, serving, available: before } = this;
    // Only the status knows which pods have been Ready for long enough.
    const isTimed = workload.kind !== 'Pod' && workload.spec.minReadySeconds;
    const available = (this.available = isTimed ? Math.min(serving, countsOf(workload).available) : serving);
    this.wasAvailable ||= available > 0;
    if (available > 0 || desired === 0) {
      this.earlierOutages = this.timeWithNone(time);
      this.outageFrom = undefined;
    }
    if (available >= Math.min(before, desired)) return;
    if (before >= desired) this.disturbedAt = time;
    if (available < (this.fewest?.available ?? Infinity)) this.fewest = { available, desired, at: time };
    if (available === 0) this.outageFrom = time;
  }
}

/** Keeps each workload's lows as the entries come, so that they outlast the journal's folding. */
export class Availability {
  /** By `idOf`. */
  readonly workloads = new Map<string, Strength>();
  /** Hears of each pod that begins or ceases to serve. */
  onServing: ((workload: Workload, pod: Pod, serves: boolean, time: number) => void) | undefined;
  /** Where each serving pod counts, by UID. */
  private readonly counted = new Map<string, Strength>();
  private readonly short = new Set<Strength>();

  constructor(
    private readonly journal: Journal,
    private readonly objects: Objects,
  ) {
    // A dump is there before anything is played.
    for (const kind of objects.kinds().filter((known) => SERVING_KINDS.some((serving) => serving === known)))
      for (const object of objects.of(kind).all()) this.follow(0, object, undefined, false);
    journal.listen((entry) => this.add(entry));
  }

  private add(entry: Entry): void {
    if (isChange(entry)) {
      if (entry.kind !== 'Event') this.follow(entry.time, entry.object, entry.previous, entry.type === 'DELETED');
    } else if (entry.type === 'machine' && !entry.state?.powered)
      for (const pod of this.objects.of('Pod').by(byNode, entry.node)) this.count(entry.time, pod, false);
  }

  private follow(time: number, object: ApiObject, previous: ApiObject | undefined, isGone: boolean): void {
    const isAdopted = previous !== undefined && previous.metadata.ownerReferences !== object.metadata.ownerReferences;
    if (isKind(object, 'Pod')) {
      if (isAdopted || !object.metadata.ownerReferences) this.followWorkload(time, object, isGone);
      const serves = !isGone && isServing(object);
      if (serves || (isKind(previous, 'Pod') && isServing(previous))) this.count(time, object, serves, isAdopted);
    } else if (isWorkload(object)) {
      this.followWorkload(time, object, isGone);
      if (isAdopted) for (const pod of podsOf(object, this.objects)) this.count(time, pod, isServing(pod), true);
    } else if (isKind(object, 'PodDisruptionBudget') && isKind(previous, 'PodDisruptionBudget')) {
      if (object.status.currentHealthy < previous.status.currentHealthy) this.followBudget(time, object);
    } else if (isGone && isKind(object, 'Node')) this.releaseDaemons(time, object.metadata.name);
  }

  /** A DaemonSet wants no pod on a node that has gone, though its status says so only later. */
  private releaseDaemons(time: number, node: string): void {
    for (const pod of this.objects.of('Pod').by(byNode, node)) {
      const strength = this.counted.get(pod.metadata.uid);
      if (strength?.workload.kind !== 'DaemonSet') continue;
      if (strength.serving <= strength.desired) strength.desired--;
      this.count(time, pod, false);
    }
  }

  private followWorkload(time: number, workload: Workload, isGone: boolean): void {
    const isOwned =
      workload.kind === 'Pod'
        ? !isBare(workload)
        : isKind(controllerOf(workload) ?? ownerOf(workload, this.objects), 'Deployment');
    if (isOwned) return this.forget(workload);
    const strength = this.strengthOf(time, workload);
    if (strength.workload.metadata.generation !== workload.metadata.generation) strength.disturbedAt = time;
    // Nobody meant to be rid of a pod that was evicted.
    const isWanted = !(isGone || isDeleting(workload)) || (workload.kind === 'Pod' && wasEvicted(workload));
    strength.workload = workload;
    strength.desired = isWanted ? desiredOf(workload) : 0;
    this.recount(time, strength);
  }

  private forget(workload: Workload): void {
    const strength = this.workloads.get(idOf(workload));
    if (!strength) return;
    strength.desired = 0;
    this.short.delete(strength);
    this.workloads.delete(idOf(workload));
  }

  private strengthOf(time: number, workload: Workload): Strength {
    return getOrCreate(this.workloads, idOf(workload), () =>
      Object.assign(new Strength(workload), { disturbedAt: time }),
    );
  }

  private count(time: number, pod: Pod, seemsToServe: boolean, isAdopted = false): void {
    const { uid } = pod.metadata;
    const from = this.counted.get(uid);
    if (seemsToServe === (from !== undefined) && !isAdopted) return;
    const serves = seemsToServe && this.journal.facts.machines.get(pod.spec.nodeName ?? '')?.powered !== false;
    const workload = serves ? workloadOf(pod, this.objects) : undefined;
    const to = workload && this.strengthOf(time, workload);
    if (to === from) return;
    if (to) this.counted.set(uid, to);
    else this.counted.delete(uid);
    if (from) this.changeServing(time, from, pod, false);
    if (to) this.changeServing(time, to, pod, true);
  }

  private changeServing(time: number, strength: Strength, pod: Pod, serves: boolean): void {
    strength.serving += serves ? 1 : -1;
    this.recount(time, strength);
    this.onServing?.(strength.workload, pod, serves, time);
  }

  private recount(time: number, strength: Strength): void {
    strength.recount(time);
    this.short[strength.fewest && strength.serving < strength.desired ? 'add' : 'delete'](strength);
  }

  /** A workload that has all that it wants was scaled down or deleted, which breaks no budget. */
  private followBudget(at: number, { metadata: { namespace, name }, spec, status }: PodDisruptionBudget): void {
    const { currentHealthy: healthy, desiredHealthy: needed } = status;
    if (healthy >= needed) return;
    for (const strength of this.short) {
      const { workload, breaches } = strength;
      if (workload.metadata.namespace !== namespace || !matches(spec.selector, templateOf(workload)?.metadata?.labels))
        continue;
      if (healthy < (breaches?.get(name)?.healthy ?? Infinity))
        (strength.breaches ??= new Map()).set(name, { name, healthy, needed, at });
    }
  }
}

const wasEvicted = ({ status }: Pod): boolean => holds(status, 'DisruptionTarget');
