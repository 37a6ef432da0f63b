import type { Target } from '../model/meta.ts';
import { SECOND } from '../kernel/task.ts';
import { Curve } from './curve.ts';
import { type PodLife, type Stage, USUAL_LAG } from './pod-life.ts';
import type { Timeline, WorkloadLife } from './timeline.ts';

/** Where two runs first part ways. Pairs are in the order of the runs. */
export interface Difference {
  time: number;
  /** Undefined for the pods that have no workload. */
  workload?: Target;
  /** What is counted, such as "pods Ready". */
  what: string;
  values: [number, number];
  /** When the two agree again, if they do. */
  until?: number;
}

/** Times are in milliseconds. `isOpen` marks one that had not ended when the run did. */
export interface Figures {
  /** From the last change of the pod template until only new pods were left, all of them available. */
  rollout?: { time: number; isOpen: boolean };
  /** Once it had first been fully available. */
  fewestAvailable?: number;
  /** The Terminating ones included. */
  mostPods: number;
  longestTermination?: { time: number; isOpen: boolean };
}

/** The same thing happening this much sooner or later is jitter. */
export const TOLERANCE = USUAL_LAG;
/** A state that lasts less is a passing one. */
const BLIP = 2 * SECOND;

const inStage =
  (...stages: Stage[]) =>
  (pods: PodLife[]): Curve =>
    Curve.counting(
      pods.flatMap((pod) =>
        pod.stages.flatMap(({ from, stage }, i) =>
          stages.includes(stage) ? [{ from, to: pod.stages[i + 1]?.from ?? pod.goneAt }] : [],
        ),
      ),
    );
const existing = (pods: PodLife[]): Curve =>
  Curve.counting(pods.map(({ createdAt, goneAt }) => ({ from: createdAt, to: goneAt })));
const active = (pods: PodLife[]): Curve =>
  Curve.counting(pods.map((pod) => ({ from: pod.createdAt, to: pod.termination?.requestedAt ?? pod.goneAt })));
const inStatus =
  (field: 'desired' | 'available' | 'updated') =>
  (_: PodLife[], workload?: WorkloadLife): Curve =>
    new Curve(workload?.counts.map((counts) => ({ time: counts.time, value: counts[field] })) ?? []);

/** Counts, and never names. Of several that differ at the same moment, the earliest here is told. */
const MEASURES = Object.entries({
  'pods wanted': inStatus('desired'),
  'pods Terminating': inStage('terminating'),
  'pods in all': existing,
  'container restarts': (pods: PodLife[]) =>
    Curve.counting(pods.flatMap(({ restarts }) => restarts.map((from) => ({ from })))),
  'pods Succeeded': inStage('succeeded'),
  'pods Failed': inStage('failed'),
  'pods without a node': inStage('pending'),
  'pods Ready': inStage('ready', 'available'),
  'pods counted as available': inStatus('available'),
});

/** The first time that a count of one run has a value which the other's does not have within `TOLERANCE`. */
export function firstDifference(a: Timeline, b: Timeline, end: number): Difference | undefined {
  let first: Difference | undefined;
  for (const workload of [...workloadsOf([a, b]), undefined]) {
    const [podsA, podsB] = [podsOf(a, workload), podsOf(b, workload)];
    for (const [what, measure] of MEASURES) {
      const x = measure(podsA, workload && a.workload(workload));
      const y = measure(podsB, workload && b.workload(workload));
      const from = Math.max(a.foldedUntil, b.foldedUntil);
      const time = parting(x, y, from, first ? first.time - BLIP : end - TOLERANCE);
      if (time === undefined) continue;
      const agree = (at: number): boolean => x.at(at) === y.at(at);
      const until = momentsOf(x, y).find((at) => at > time + BLIP && at <= end && agree(at) && agree(at + BLIP));
      first = { time, workload, what, values: [x.at(time + BLIP), y.at(time + BLIP)], until };
    }
  }
  return first;
}

function parting(x: Curve, y: Curve, from: number, to: number): number | undefined {
  const isApart = (at: number): boolean =>
    !y.passes(x.at(at), at - TOLERANCE, at + TOLERANCE) || !x.passes(y.at(at), at - TOLERANCE, at + TOLERANCE);
  const differs = (at: number): boolean => x.at(at) !== y.at(at);
  const partsAtOnce = (at: number): boolean => isApart(at) && isApart(at + BLIP);
  // A value that the other run has only just left still counts as near, so each change is looked at again later.
  const partsLater = (at: number): boolean =>
    differs(at) && differs(at + TOLERANCE) && partsAtOnce(at + TOLERANCE + BLIP);
  return momentsOf(x, y).find(
    (at) => at >= from && at < to && differs(at + BLIP) && (partsAtOnce(at) || partsLater(at)),
  );
}

const momentsOf = (x: Curve, y: Curve): number[] => [...x.times, ...y.times].toSorted((a, b) => a - b);

/** Those of any of the runs, each once. */
export function workloadsOf(timelines: Timeline[]): Target[] {
  const targets = timelines.flatMap(({ workloads }) => workloads.map(({ target }) => target));
  return [...new Map(targets.map((target) => [`${target.kind}/${target.key}`, target])).values()];
}

const podsOf = (timeline: Timeline, workload: Target | undefined): PodLife[] =>
  workload
    ? [...(timeline.workload(workload)?.pods ?? [])]
    : [...timeline.pods.values()].filter((pod) => !pod.workload);

/** Of a workload, or else of all pods. */
export function figuresOf(timeline: Timeline, target: Target | undefined, end: number): Figures {
  const workload = target && timeline.workload(target);
  const pods = target ? podsOf(timeline, target) : [...timeline.pods.values()];
  const terminations = pods.flatMap(({ termination, goneAt }) =>
    termination ? [{ time: (goneAt ?? end) - termination.requestedAt, isOpen: goneAt === undefined }] : [],
  );
  return {
    ...(workload?.serves && { rollout: rolloutOf(workload, pods, end), fewestAvailable: fewestAvailable(workload) }),
    mostPods: existing(pods).highest,
    longestTermination: terminations.toSorted((a, b) => b.time - a.time)[0],
  };
}

function rolloutOf(workload: WorkloadLife, pods: PodLife[], end: number): Figures['rollout'] {
  const start = workload.rollouts.at(-1);
  if (start === undefined) return undefined;
  const desired = inStatus('desired')(pods, workload);
  const available = inStatus('available')(pods, workload);
  const updated = inStatus('updated')(pods, workload);
  const alive = active(pods);
  const isDone = (at: number): boolean =>
    alive.at(at) === desired.at(at) &&
    available.at(at) >= desired.at(at) &&
    (updated.highest === 0 || updated.at(at) >= desired.at(at));
  // Just after the change the status still describes the old template, so it has to hold for a while.
  const doneAt = [...momentsOf(available, alive), ...updated.times]
    .toSorted((a, b) => a - b)
    .find((at) => at > start && desired.at(at) > 0 && isDone(at) && isDone(at + BLIP));
  return { time: (doneAt ?? end) - start, isOpen: doneAt === undefined };
}

function fewestAvailable({ counts }: WorkloadLife): number | undefined {
  const wanted = counts.filter(({ desired }) => desired > 0);
  const up = wanted.findIndex(({ desired, available }) => available >= desired);
  return up < 0 ? undefined : wanted.slice(up).reduce((least, { available }) => Math.min(least, available), Infinity);
}
