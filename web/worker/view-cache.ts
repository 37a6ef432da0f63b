import { render, type Session, type ViewName, type ViewParams } from '../../engine/dashboard/index.ts';

export interface Query {
  id: string;
  name: ViewName;
  params: ViewParams<ViewName>;
}

/** While the run moves by itself, no view is made more often than this, nor given more than a tenth of the time. */
const LEAST_INTERVAL = 80;
const COST_FACTOR = 10;

/** Remembers what the page has, so that it is sent only what has changed. */
export class ViewCache {
  private sent = new Map<string, { json: string | undefined; state: string; freshUntil: number }>();

  /** After a person's action every view is made again at once. */
  expire(): void {
    for (const view of this.sent.values()) Object.assign(view, { state: '', freshUntil: 0 });
  }

  changed(session: Session, queries: Query[]): [id: string, result: unknown][] {
    const state = `${session.time} ${session.simulation.connection.scope.clock.fired}`;
    const known = this.sent;
    this.sent = new Map();
    return queries.flatMap(({ id, name, params }): [string, unknown][] => {
      const start = performance.now();
      const last = known.get(id);
      if (last) this.sent.set(id, last);
      if (last && (last.state === state || start < last.freshUntil)) return [];
      const result = render(session, name, params);
      const json = JSON.stringify(result);
      const freshUntil = start + Math.max(LEAST_INTERVAL, (performance.now() - start) * COST_FACTOR);
      this.sent.set(id, { json, state, freshUntil });
      return last && last.json === json ? [] : [[id, result]];
    });
  }
}
