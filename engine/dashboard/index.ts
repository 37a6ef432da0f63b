// What the dashboard's worker calls. Unlike `engine/index.ts`, it is no promise to anyone else.
export { InputError } from '../util/input-error.ts';
export { decodeText } from '../scenario/manifests/text.ts';
export type { Target } from '../model/meta.ts';
export type { Cure } from '../journal/entries.ts';
export { describeSettings } from '../config/configuration.ts';
export { checkScenario } from '../scenario/check.ts';
export { durationOf, milliseconds, type Scenario, type Step } from '../scenario/format.ts';
export { isLink } from '../scenario/manifests/text.ts';
export { readInput } from '../scenario/input.ts';
export { parseLink } from '../scenario/link.ts';
export type { Compared, Recording, SideBySide } from './compare/index.ts';
export const loadComparing = () => import('./compare/index.ts');
export type { Configuration, Option } from './configuring.ts';
export const loadConfiguring = () => import('./configuring.ts');
export type { PodSummary } from './pod-summary.ts';
export { Session } from './session.ts';
export { render, type ViewName, type ViewParams, type ViewResult } from './views.ts';
export type { Stage } from '../analysis/pod-life.ts';
