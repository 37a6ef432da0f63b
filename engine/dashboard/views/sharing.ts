import { toUrl } from '../../scenario/link.ts';
import type { Session } from '../session.ts';

export const scenario = (session: Session) => session.scenario;

export function link(session: Session, { base, time }: { base: string; time: number }): string {
  const outcome = session.simulation.outcome();
  return toUrl(base, { scenario: session.scenario, time, outcome });
}
