import { parseSchedule } from '../../model/cron.ts';
import { timeZoneNamed } from '../../model/time-zone.ts';
import type { CronJob, Job, JobSpec, PodFailureRule, PodTemplate } from '../../model/types/index.ts';
import { checkTemplate } from './apps.ts';
import type { Field } from './field.ts';
import { checkSelector } from './meta.ts';

const COUNTS = [
  'parallelism',
  'completions',
  'activeDeadlineSeconds',
  'backoffLimit',
  'ttlSecondsAfterFinished',
  'backoffLimitPerIndex',
  'maxFailedIndexes',
] as const;
const FIXED = [
  'selector',
  'completionMode',
  'podFailurePolicy',
  'backoffLimitPerIndex',
  'managedBy',
  'successPolicy',
] as const;
/** A Job's name is its CronJob's and 11 characters more, and must fit in a label. */
const MAX_CRON_JOB_NAME = 52;

export function checkJob(field: Field, { spec, metadata }: Job, old: Job | undefined): void {
  if (!spec.selector) field.at('selector').required();
  checkSelector(field.at('selector'), spec.selector);
  const selected = Object.entries(spec.selector?.matchLabels ?? {});
  if (
    !old &&
    !spec.manualSelector &&
    selected.some(([key, value]) => value !== metadata.uid && !key.endsWith('job-name'))
  )
    field.at('selector').invalid(spec.selector, '`selector` not auto-generated');
  checkJobSpec(field, spec);
  if (!old) return;
  const isElastic = spec.completionMode === 'Indexed' && spec.completions === spec.parallelism;
  if (!isElastic) field.at('completions').immutable(spec.completions, old.spec.completions);
  const hasNeverRun = old.spec.suspend && !old.status.startTime;
  field
    .at('template')
    .immutable(hasNeverRun ? withPlacementOf(old.spec.template, spec.template) : spec.template, old.spec.template);
  for (const name of FIXED) field.at(name).immutable(spec[name], old.spec[name]);
}

export function checkCronJob(root: Field, { spec, metadata }: CronJob): void {
  const field = root.at('spec');
  const schedule = parseSchedule(spec.schedule);
  if (!spec.schedule) field.at('schedule').required();
  else if (typeof schedule === 'string') field.at('schedule').invalid(spec.schedule, schedule);
  if (spec.timeZone && !timeZoneNamed(spec.timeZone))
    field.at('timeZone').invalid(spec.timeZone, `unknown time zone ${spec.timeZone}`);
  for (const name of ['startingDeadlineSeconds', 'successfulJobsHistoryLimit', 'failedJobsHistoryLimit'] as const)
    field.at(name).nonNegative(spec[name]);
  const job = field.at('jobTemplate', 'spec');
  checkJobSpec(job, spec.jobTemplate.spec);
  if (spec.jobTemplate.spec.selector)
    job.at('selector').invalid(spec.jobTemplate.spec.selector, '`selector` will be auto-generated');
  if (metadata.name.length > MAX_CRON_JOB_NAME)
    root.at('metadata', 'name').invalid(metadata.name, `must be no more than ${MAX_CRON_JOB_NAME} characters`);
}

function checkJobSpec(field: Field, spec: JobSpec): void {
  for (const name of COUNTS) field.at(name).nonNegative(spec[name]);
  if (spec.maxFailedIndexes !== undefined && spec.backoffLimitPerIndex === undefined)
    field.at('backoffLimitPerIndex').required('when maxFailedIndexes is specified');
  if (spec.completionMode !== 'Indexed') {
    for (const name of ['backoffLimitPerIndex', 'maxFailedIndexes', 'successPolicy'] as const)
      if (spec[name] !== undefined) field.at(name).invalid(spec[name], 'requires indexed completion mode');
  } else if (spec.completions === undefined) field.at('completions').required('when completion mode is Indexed');
  field
    .at('podFailurePolicy')
    .each('rules', spec.podFailurePolicy?.rules, (at, rule) => checkFailureRule(at, rule, spec));
  if (spec.podFailurePolicy) field.at('podReplacementPolicy').oneOf(spec.podReplacementPolicy, ['Failed']);
  checkTemplate(field.at('template'), spec.template, spec.selector ?? {});
  const { restartPolicy } = spec.template.spec;
  const policy = field.at('template', 'spec', 'restartPolicy');
  if (restartPolicy === 'Always') policy.required('valid values: "OnFailure", "Never"');
  else if (spec.podFailurePolicy && restartPolicy !== 'Never')
    policy.invalid(restartPolicy, 'only "Never" is supported when podFailurePolicy is specified');
}

function checkFailureRule(field: Field, { action, onExitCodes, onPodConditions }: PodFailureRule, spec: JobSpec): void {
  if (action === 'FailIndex' && spec.backoffLimitPerIndex === undefined)
    field.at('action').invalid(action, 'requires the backoffLimitPerIndex to be set');
  if (onExitCodes?.values.length === 0)
    field.at('onExitCodes', 'values').invalid(null, 'at least one value is required');
  if (onExitCodes?.operator === 'In' && onExitCodes.values.includes(0))
    field.at('onExitCodes', 'values', onExitCodes.values.indexOf(0)).invalid(0, 'must not be 0 for the In operator');
  if (onExitCodes && onPodConditions)
    field.invalid({}, 'specifying both OnExitCodes and OnPodConditions is not supported');
  if (!onExitCodes && !onPodConditions)
    field.invalid({}, 'specifying one of OnExitCodes and OnPodConditions is required');
}

/** Where the pods of a suspended Job will go may change until it first starts. */
function withPlacementOf({ metadata, spec }: PodTemplate, template: PodTemplate): PodTemplate {
  const { nodeSelector, affinity, tolerations, schedulingGates } = spec;
  return { metadata, spec: { ...template.spec, nodeSelector, affinity, tolerations, schedulingGates } };
}
