import { onlyReads } from '../../simulation/peek.ts';
import type { Session } from '../session.ts';

const MOST_STEPS = 200;

export const previousScenario = (session: Session) => session.previous;

/** The latest of the steps that change something, by their place in `session.scenario`. */
export const actingSteps = ({ scenario: { steps = [] } }: Session): number[] =>
  steps.flatMap(({ run }, index) => (run && !onlyReads(run) ? [index] : [])).slice(-MOST_STEPS);
