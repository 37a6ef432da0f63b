// What the dashboard's editors call. It is apart from `index.ts`, so that it loads only when someone types.
export { fieldSuggestions } from './editing/completion.ts';
export { draftPlan, type Fault, type Meanwhile, type Plan, scenarioPlan } from './editing/drafts.ts';
export { type Draft, undoneDraft, undoneVersions } from './editing/rebase.ts';
