import { nodeCards } from './nodes.ts';
import { changeTime, narration, releaseNames, stepOutcome, stepTime, stepTimes } from './playing.ts';
import { runningSteps, stepsOpposing } from './running.ts';

/** The views of the header, the narration, the nodes and the player. All others come with `later.ts`. */
export const firstViews = {
  changeTime,
  narration,
  nodeCards,
  releaseNames,
  runningSteps,
  stepOutcome,
  stepsOpposing,
  stepTime,
  stepTimes,
};
