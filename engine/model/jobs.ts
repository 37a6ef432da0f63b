import type { Condition, Job } from './types/index.ts';

/** The Job's Complete or Failed condition, once it has one. */
export const outcomeOf = ({ status }: Job): Condition | undefined =>
  status.conditions?.find(({ type, status }) => (type === 'Complete' || type === 'Failed') && status === 'True');
