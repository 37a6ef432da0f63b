import { tooLarge } from '../../model/size.ts';

/** A schema's defaults and alternatives multiply the work on an object, so each pass over one is cut off here. */
const MOST_STEPS = 1_000_000;

export type Step = (count?: number) => void;

export function countSteps(): Step {
  let left = MOST_STEPS;
  return (count = 1) => {
    if ((left -= count) < 0) throw tooLarge(`its schema takes more than ${MOST_STEPS} steps to apply`);
  };
}
