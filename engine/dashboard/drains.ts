import type { Cure } from '../journal/entries.ts';
import type { Moment } from '../journal/moment.ts';
import { byNode } from '../model/collection.ts';
import { targetOf } from '../model/meta.ts';
import type { Session } from './session.ts';
import { isRunningAt } from './step-state.ts';

/** What `kubectl drain` is doing to a node at the cursor. */
export interface DrainSummary {
  state: 'draining' | 'blocked' | 'refused';
  /** The steps that are draining it. A drain in the background has outlived its step, and is not among them. */
  steps: number[];
  override?: Cure;
}

/** By node. A refusal counts until the next drain, and for as long as the node is cordoned. */
export function drainsAt({ simulation }: Session, moment: Moment): Map<string, DrainSummary> {
  const { time, objects } = moment;
  const begun = simulation.steps
    .flatMap((run) => run.drains?.map((drain) => ({ ...drain, run })) ?? [])
    .filter(({ startedAt }) => startedAt <= time)
    .toSorted((a, b) => a.startedAt - b.startedAt);
  const summaries = new Map<string, DrainSummary>();
  const unfinished = begun.filter(({ finishedAt = Infinity }) => finishedAt > time);
  for (const [node, { override }] of new Map(begun.map((drain) => [drain.node, drain]))) {
    const running = unfinished.filter((drain) => drain.node === node);
    const steps = running.filter(({ run }) => isRunningAt(run, time)).map(({ run }) => run.index);
    if (running.length > 0) summaries.set(node, { state: isBlocked(node, moment) ? 'blocked' : 'draining', steps });
    else if (override && objects.of('Node').get(node)?.spec.unschedulable)
      summaries.set(node, { state: 'refused', steps, override });
  }
  return summaries;
}

/** The only wait that kubectl records for a pod is a budget's refusal. */
const isBlocked = (node: string, { objects, facts }: Moment): boolean =>
  objects
    .of('Pod')
    .by(byNode, node)
    .some((pod) => facts.waits.of(targetOf(pod))?.has('kubectl'));
