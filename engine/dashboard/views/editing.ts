export { fieldSuggestions } from '../editing/completion.ts';
export { controlCommand, quickControls } from '../editing/controls.ts';
export { draftPlan, scenarioPlan } from '../editing/drafts.ts';
export { glimpse } from '../editing/output.ts';
export { undoneDraft, undoneVersions } from '../editing/rebase.ts';
export {
  changedSteps,
  cursorAsDuration,
  latestStepTime,
  sentOutcome,
  scenarioAsText,
  stepList,
  typedStep,
} from '../editing/steps.ts';
export { commandIntent, tabCompletion } from '../editing/terminal.ts';
export { editableText, otherChoices, workloadChoices } from '../editing/workloads.ts';
