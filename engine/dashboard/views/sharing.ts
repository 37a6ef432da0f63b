import { formatScenario } from '../../scenario/to-text.ts';
import type { Session } from '../session.ts';

export const scenario = (session: Session) => session.scenario;

export const scenarioFile = (session: Session): string => formatScenario(session.scenario);
