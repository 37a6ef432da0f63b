import type { Timeline, WorkloadLife } from '../../analysis/timeline.ts';
import type { Target } from '../../model/meta.ts';
import { isEqual } from '../../util/json.ts';
import { ASPECTS } from '../charts/aspects.ts';
import type { Range } from '../charts/lanes.ts';
import { Drawn } from './drawn.ts';

/** How long something took, or had lasted when it was cut short. In milliseconds. */
export interface Duration {
  time: number;
  outcome: 'finished' | 'unfinished' | 'deleted' | 'scaled to 0';
}

export interface Figures {
  /** From the last change of the pod template until only new pods were left, all available. Of several, the longest. */
  rollout?: Duration;
  /** Once all had first been available. */
  fewestAvailable?: number;
  /** The Terminating ones included. */
  mostPods: number;
  longestTermination?: Duration;
}

/** Of a workload, or else of all pods. */
export function figuresOf(timeline: Timeline, target: Target | undefined, range: Range): Figures {
  const drawn = new Drawn(timeline, target, range);
  const workloads = target ? [timeline.workload(target)] : timeline.workloads;
  const rollouts = workloads.map((one) =>
    one?.serves ? rolloutOf(one, target ? drawn : new Drawn(timeline, one.target, range)) : undefined,
  );
  return {
    rollout: longest(rollouts.filter((one) => one?.outcome === 'unfinished')) ?? longest(rollouts),
    fewestAvailable: fewestAvailable(drawn),
    mostPods: drawn.existing().highest,
    longestTermination: longest(terminationsOf(drawn)),
  };
}

const longest = (durations: (Duration | undefined)[]): Duration | undefined =>
  durations.reduce((most, one) => ((one?.time ?? -1) > (most?.time ?? -1) ? one : most), undefined);

function terminationsOf({ pods, range: { to } }: Drawn): Duration[] {
  return pods.flatMap((life): Duration[] => {
    const { goneAt = Infinity } = life;
    const start = ASPECTS.termination.start(life) ?? Infinity;
    const time = Math.min(goneAt, to) - start;
    return time > 0 ? [{ time, outcome: goneAt < to ? 'finished' : 'unfinished' }] : [];
  });
}

function rolloutOf({ rollouts, deletedAt = Infinity }: WorkloadLife, drawn: Drawn): Duration | undefined {
  const { from, to } = drawn.range;
  const change = rollouts.findLast(({ time }) => time < to);
  if (!change || change.time < from) return undefined;
  const [desired, available] = [drawn.line('desired'), drawn.line('available')];
  const living = drawn.living();
  const old = drawn.living(drawn.pods.filter(({ template }) => !isEqual(template, change.template)));
  const changes = [desired, available, living, old].flatMap(({ times }) => times);
  const moments = [
    change.time,
    ...changes.filter((at) => at > change.time && at < deletedAt).toSorted((a, b) => a - b),
  ];
  const wanted = moments.filter((at) => desired.at(at) > 0);
  if (wanted.length === 0) return undefined;
  const doneAt = wanted.find(
    (at) => old.at(at) === 0 && living.at(at) === desired.at(at) && available.at(at) >= desired.at(at),
  );
  if (doneAt !== undefined) return { time: doneAt - change.time, outcome: 'finished' };
  if (deletedAt < to) return { time: deletedAt - change.time, outcome: 'deleted' };
  if (desired.last === 0) return { time: (desired.times.at(-1) ?? to) - change.time, outcome: 'scaled to 0' };
  return { time: to - change.time, outcome: 'unfinished' };
}

function fewestAvailable(drawn: Drawn): number | undefined {
  const [desired, available] = [drawn.line('desired'), drawn.line('available')];
  const wanted = [...desired.times, ...available.times].filter((at) => desired.at(at) > 0).toSorted((a, b) => a - b);
  const up = wanted.findIndex((at) => available.at(at) >= desired.at(at));
  return up < 0 ? undefined : wanted.slice(up).reduce((least, at) => Math.min(least, available.at(at)), Infinity);
}
