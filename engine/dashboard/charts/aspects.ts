// What each of the three charts makes of one pod.
import { type PodLife, type Readiness, USUAL_LAG } from '../../analysis/pod-life.ts';
import type { Timeline } from '../../analysis/timeline.ts';
import { silenceOf } from '../pod-summary.ts';
import type { Aspect, Bar, Drawing, Mark } from './lanes.ts';

const lifecycles: Aspect = {
  start: (life) => life.createdAt,
  end: endOf,
  excess: () => 0,
  draw(life, until) {
    const { stages, goneAt = until } = life;
    const bars = stages.map(({ from, stage }, index) => ({ kind: stage, from, to: stages[index + 1]?.from ?? goneAt }));
    return {
      bars: [...bars, ...truthsOf(life, until)],
      marks: life.restarts.map((at) => ({ kind: 'restart', at })),
      restarts: life.restartCount,
    };
  },
};

const availability: Aspect = {
  start: ({ readiness }) => readiness[0]?.readyAt,
  end: ({ readiness }, until) => waitEnd(readiness.at(-1), until),
  excess: ({ readiness }, until) => readiness.reduce((most, one) => Math.max(most, latenessOf(one, until)), 0),
  draw({ readiness }, until) {
    const last = readiness.at(-1);
    return {
      bars: readiness.flatMap((one): Bar[] => [
        { kind: 'minReady', from: one.readyAt, to: Math.min(one.dueAt, waitEnd(one, until)) },
        { kind: latenessOf(one, until) < USUAL_LAG ? 'minReady' : 'late', from: one.dueAt, to: waitEnd(one, until) },
      ]),
      marks: readiness.flatMap(({ readyAt, dueAt, countedAt, lostAt = Infinity }) =>
        marksAt(['turnedReady', readyAt], ['due', dueAt <= lostAt ? dueAt : undefined], ['counted', countedAt]),
      ),
      isOpen: (last?.countedAt ?? last?.lostAt) === undefined,
    };
  },
};

const termination: Aspect = {
  // A pod that never started is deleted at once, and has nothing to show.
  start: (life) =>
    endOf(life, Infinity) === life.termination?.requestedAt ? undefined : life.termination?.requestedAt,
  end: endOf,
  excess: ({ termination, goneAt = Infinity }, until) =>
    Math.max(0, Math.min(goneAt, until) - (termination?.deadline ?? Infinity)),
  draw(life, until, timeline) {
    if (!life.termination) return { bars: [], marks: [] };
    const { requestedAt, deadline, preStopAt, sigtermAt, sigkillAt, exitedAt = until } = life.termination;
    const { goneAt = until } = life;
    const isOpen = life.goneAt === undefined;
    const stray = truthsOf(life, until).filter(({ kind }) => kind === 'stray');
    const bars: Bar[] = [
      { kind: 'grace', from: requestedAt, to: Math.min(deadline, goneAt) },
      { kind: 'overdue', from: deadline, to: goneAt },
      { kind: 'preStop', from: preStopAt ?? Infinity, to: sigtermAt ?? exitedAt },
      { kind: 'stopping', from: sigtermAt ?? Infinity, to: exitedAt },
    ];
    return {
      bars: [...bars, ...stray],
      marks: marksAt(['deadline', deadline], ['sigterm', sigtermAt], ['gone', life.goneAt], ['sigkill', sigkillAt]),
      isOpen,
      wait: goneAt > deadline ? waitOf(life, timeline, { from: deadline, to: goneAt }) : undefined,
    };
  },
};

export const ASPECTS = { lifecycles, availability, termination };

/** A process may outlive its pod. */
function endOf({ goneAt, truths }: PodLife, until: number): number {
  const last = truths?.at(-1);
  return last?.kind === 'stray' ? (last.to ?? until) : (goneAt ?? until);
}

const truthsOf = ({ truths = [] }: PodLife, until: number): Bar[] =>
  truths
    .map(({ kind, from, to = until }) => ({ kind, from, to }))
    .filter(({ kind, from, to }) => kind !== 'dead' || to - from >= USUAL_LAG);

const waitEnd = (readiness: Readiness | undefined, until: number): number =>
  readiness?.countedAt ?? readiness?.lostAt ?? until;

export const latenessOf = (readiness: Readiness, until: number): number =>
  Math.max(0, Math.min(waitEnd(readiness, until), until) - readiness.dueAt);

const marksAt = (...times: [Mark['kind'], number | undefined][]): Mark[] =>
  times.flatMap(([kind, at]) => (at === undefined ? [] : [{ kind, at }]));

/** What kept a pod past its deadline. */
function waitOf(
  { node = '', termination, processes }: PodLife,
  { nodes }: Timeline,
  overdue: Omit<Bar, 'kind'>,
): Drawing['wait'] {
  if (termination?.finalizers)
    return { for: `its finalizers: ${termination.finalizers.join(', ')}`, cause: 'finalizers' };
  const states = (nodes.get(node) ?? []).filter(
    ({ from }, index, all) => from <= overdue.to && (all[index + 1]?.from ?? Infinity) > overdue.from,
  );
  const fault =
    states.map(({ machine }) => machine && silenceOf(machine)).findLast(Boolean) ??
    (states.some(({ isReady }) => !isReady) ? 'not Ready' : undefined);
  if (fault) return { for: `its kubelet (${node} ${fault})`, cause: `${node} ${fault}` };
  const ranOn =
    (termination?.exitedAt ?? (processes ? overdue.to : 0)) - overdue.from > (overdue.to - overdue.from) / 2;
  return ranOn
    ? { for: 'its containers to stop', cause: 'slow to stop' }
    : { for: 'its kubelet to confirm', cause: 'kubelet' };
}
