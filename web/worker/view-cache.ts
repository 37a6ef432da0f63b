import type { Session, ViewName, ViewParams } from '../../engine/dashboard/index.ts';
import { unlessBrokenOff } from './lazy.ts';
import { viewIfLoaded } from './on-demand.ts';

export interface Query<Name extends ViewName = ViewName> {
  id: string;
  name: Name;
  params: ViewParams<Name>;
}

/** A view that throws costs the page one component, not every frame. */
export interface Answer {
  result?: unknown;
  error?: string;
}

/** While the run moves by itself, no view is made more often than this, and together they get a quarter of the time. */
const LEAST_INTERVAL = 80;
const COST_FACTOR = 4;
/** After this many milliseconds the remaining views wait for the next frame, so that pause is heard. */
const LONGEST_FRAME = 25;
/** These tell of all that has been played, wherever the cursor is. */
const OF_WHOLE_RUN = new Set<ViewName>(['chart', 'chartSteps', 'verdict']);

/** What a person's action may have changed. */
export type Effect = 'anything' | 'cursor';

/** Remembers what the page has, so that it is sent only what has changed. */
export class ViewCache {
  /** Whether the last frame ran out of time. */
  hasMore = false;
  private sent = new Map<string, { name: ViewName; json: string; state: string; freshUntil: number }>();

  /** After a person's action, every view that it may have changed is made again at once. */
  expire(effect: Effect = 'anything'): void {
    for (const view of this.sent.values()) {
      view.freshUntil = 0;
      if (effect === 'anything' || !OF_WHOLE_RUN.has(view.name)) view.state = '';
    }
  }

  changed(session: Session, queries: Query[], isMoving: boolean): [id: string, Answer][] {
    const { simulation, time } = session;
    const played = `${simulation.reached} ${simulation.connection.scope.clock.work} ${session.peekDelays}`;
    const deadline = performance.now() + LONGEST_FRAME;
    const known = this.sent;
    this.sent = new Map();
    this.hasMore = false;
    return queries.flatMap((query): [string, Answer][] => {
      const start = performance.now();
      const state = OF_WHOLE_RUN.has(query.name) ? played : `${time} ${played}`;
      const last = known.get(query.id);
      if (last) this.sent.set(query.id, last);
      if (last && (last.state === state || (isMoving && start < last.freshUntil))) return [];
      this.hasMore = start > deadline;
      if (this.hasMore) return [];
      const answer = answerTo(session, query);
      if (!answer) return [];
      const json = JSON.stringify(answer);
      const freshUntil = start + Math.max(LEAST_INTERVAL, (performance.now() - start) * COST_FACTOR * queries.length);
      this.sent.set(query.id, { name: query.name, json, state, freshUntil });
      return last && last.json === json ? [] : [[query.id, answer]];
    });
  }
}

function answerTo<Name extends ViewName>(session: Session, { name, params }: Query<Name>): Answer | undefined {
  try {
    const view = viewIfLoaded(name);
    return view && unlessBrokenOff(() => ({ result: view(session, params) }))?.value;
  } catch (error) {
    return { error: error instanceof Error ? error.message : String(error) };
  }
}
