import type { StepRun } from '../simulation/steps.ts';
import type { Session } from './session.ts';

export const isRunningAt = ({ startedAt = Infinity, finishedAt = Infinity }: StepRun, time: number): boolean =>
  startedAt <= time && time < finishedAt;

/** A step that has not finished by the end of the run has not met its expectation. */
export const verdictOf = (
  { step, met, finishedAt = Infinity }: StepRun,
  { time }: Session,
  end: number,
): boolean | undefined => (finishedAt <= time ? met : step.expect !== undefined && time >= end ? false : undefined);
