import { Release } from '../../config/releases.ts';
import { jobDuration, NONE } from '../../model/cells.ts';
import { dnsLabel } from '../../model/formats.ts';
import { holds, isDeleting, withMeta } from '../../model/meta.ts';
import type { Container, Job, JobSpec, Labels, PodTemplate } from '../../model/types/index.ts';
import { extended, isEqual, valueAt } from '../../util/json.ts';
import { each, fill, refine } from '../defaults/fill.ts';
import { defaultTemplate } from '../defaults/pod.ts';
import { Field } from '../validation/field.ts';
import { checkJobPolicies } from '../validation/job-policies.lazy.ts';
import { checkSelector } from '../validation/meta.ts';
import { checkCounts } from '../validation/status.ts';
import { checkTemplate } from '../validation/workload.ts';
import { AGE, column, type Kind } from './kind.ts';
import { MAX_INT32, templateColumns } from './workload.ts';

const COUNTS = [
  'parallelism',
  'completions',
  'activeDeadlineSeconds',
  'backoffLimit',
  'ttlSecondsAfterFinished',
  'backoffLimitPerIndex',
  'maxFailedIndexes',
] as const;
const POLICIES = [
  'backoffLimitPerIndex',
  'maxFailedIndexes',
  'podFailurePolicy',
  'successPolicy',
  'managedBy',
] as const;
const FIXED = [
  'selector',
  'completionMode',
  'podFailurePolicy',
  'backoffLimitPerIndex',
  'managedBy',
  'successPolicy',
] as const;

export const job: Kind<Job> = {
  names: { kind: 'Job', categories: ['all'] },
  served: [['batch/v1'], ['extensions/v1beta1', undefined, 'extensionsJobsRemoved']],
  convert(spec, apiVersion) {
    if (apiVersion !== 'extensions/v1beta1') return undefined;
    const labels = valueAt(spec, 'template', 'metadata', 'labels');
    const selector = spec.selector ?? (labels && !spec.autoSelector ? { matchLabels: labels } : null);
    return { spec: { autoSelector: null, selector, manualSelector: selector !== null && !spec.autoSelector } };
  },
  initialStatus: () => ({}),
  setDefaults,
  prepareForCreate: (object, { release }) =>
    object.spec.manualSelector ? object : withGeneratedSelector(object, release),
  validate,
  // Upstream fills in the defaults again as it reads an object, by when the template has its generated labels.
  toStorage: (object) =>
    object.metadata.labels ? object : withMeta(object, { labels: object.spec.template.metadata?.labels }),
  validateStatus,
  orphansByDefault: () => true,
  selectable: [{ name: 'status.successful', read: ({ status }) => status.succeeded ?? 0 }],
  columns: [
    column('Status', statusText, { since: 'jobStatusColumn' }),
    column('Completions', completionsText, { since: 'jobCompletionsColumn' }),
    column('Duration', jobDuration, { since: 'jobCompletionsColumn' }),
    column('Desired', ({ spec }) => spec.completions ?? NONE, { until: 'jobCompletionsColumn' }),
    column('Successful', ({ status }) => status.succeeded ?? 0, { until: 'jobCompletionsColumn' }),
    AGE,
    ...templateColumns(({ spec }: Job) => spec),
  ],
};

function setDefaults(object: Job, release: Release): Job {
  const { parallelism, backoffLimitPerIndex, podFailurePolicy, template } = object.spec;
  const ifHas = <T>(behaviour: Parameters<Release['has']>[0], value: T): T | undefined =>
    release.has(behaviour) ? value : undefined;
  const spec = fill(object.spec, {
    parallelism: 1,
    completions: parallelism === undefined ? 1 : undefined,
    backoffLimit: ifHas('jobBackoffLimit', backoffLimitPerIndex === undefined ? 6 : MAX_INT32),
    manualSelector: false,
    completionMode: ifHas('indexedJobs', 'NonIndexed'),
    suspend: ifHas('suspendedJobs', false),
    podReplacementPolicy: ifHas('jobPodReplacementPolicy', podFailurePolicy ? 'Failed' : 'TerminatingOrFailed'),
  });
  return refine(object, {
    metadata: (metadata) => fill(metadata, { labels: template.metadata?.labels }),
    spec: () => defaultJobTemplate(spec),
  });
}

export const defaultJobTemplate = (spec: JobSpec): JobSpec =>
  refine(spec, {
    template: defaultTemplate,
    podFailurePolicy: (policy) =>
      refine(policy, {
        rules: each((rule) => refine(rule, { onPodConditions: each((pattern) => fill(pattern, { status: 'True' })) })),
      }),
  });

function withGeneratedSelector(object: Job, release: Release): Job {
  const { name, uid } = object.metadata;
  const { template, selector } = object.spec;
  const isPrefixed = release.has('jobLabelsPrefixed');
  const identity: Labels = isPrefixed ? { 'batch.kubernetes.io/controller-uid': uid } : { 'controller-uid': uid };
  const given = template.metadata?.labels;
  const labels: Labels = isPrefixed
    ? {
        'batch.kubernetes.io/controller-uid': uid,
        'batch.kubernetes.io/job-name': name,
        'controller-uid': uid,
        'job-name': name,
        ...given,
      }
    : { 'controller-uid': uid, 'job-name': name, ...given };
  // Upstream's default makes the two one map, so the generated labels show in both.
  const own = object.metadata.labels;
  const ownLabels = own && own === given ? labels : own;
  return {
    ...withMeta(object, { labels: ownLabels }),
    spec: extended(object.spec, {
      selector: extended(selector ?? {}, { matchLabels: { ...identity, ...selector?.matchLabels } }),
      template: extended(template, { metadata: extended(template.metadata ?? {}, { labels }) }),
    }),
  };
}

function validate(root: Field, { spec, metadata }: Job, old: Job | undefined, release: Release): void {
  const field = root.at('spec');
  if (!spec.selector) field.at('selector').required();
  checkSelector(field.at('selector'), spec.selector);
  const selected = Object.entries(spec.selector?.matchLabels ?? {});
  const isCustom = selected.some(([key, value]) => value !== metadata.uid && !key.endsWith('job-name'));
  if (!old && !spec.manualSelector && isCustom)
    field.at('selector').invalid(spec.selector, '`selector` not auto-generated');
  for (const key of spec.manualSelector || old ? [] : ['job-name', 'batch.kubernetes.io/job-name']) {
    const labels = spec.template.metadata?.labels;
    if ((labels?.[key] ?? metadata.name) !== metadata.name)
      field.at('template', 'metadata', 'labels').key(key).invalid(labels, `must be '${metadata.name}'`);
  }
  checkJobSpec(field, spec);
  if (!old) return checkHostNames(root, metadata.name, spec);
  if (spec.completionMode !== 'Indexed' || !release.has('elasticIndexedJobs'))
    field.at('completions').immutable(spec.completions, old.spec.completions);
  else if (spec.completions !== old.spec.completions && spec.completions !== spec.parallelism)
    field.at('completions').invalid(spec.completions, 'can only be modified in tandem with spec.parallelism');
  const hasNeverRun = old.spec.suspend && !old.status.startTime;
  const isAtRest = old.spec.suspend && !old.status.active && (hasNeverRun || holds(old.status, 'Suspended'));
  let { template } = spec;
  const canMove = release.has('jobSuspensionClearsStartTime') ? isAtRest : hasNeverRun;
  if (release.has('suspendedJobPlacement') && canMove) template = withPlacementOf(old.spec.template, template);
  if (release.has('suspendedJobResources') && isAtRest) template = withResourcesOf(old.spec.template, template);
  field.at('template').immutable(template, old.spec.template);
  for (const name of FIXED) field.at(name).immutable(spec[name], old.spec[name]);
}

function checkHostNames(root: Field, name: string, { completionMode, completions }: JobSpec): void {
  const last = completionMode === 'Indexed' && completions && `${name}-${completions - 1}`;
  if (last && dnsLabel(last).length > 0)
    root.at('metadata', 'name').invalid(name, `will not able to create pod with invalid DNS label: ${last}`);
}

export function checkJobSpec(field: Field, spec: JobSpec): void {
  for (const name of COUNTS) field.at(name).nonNegative(spec[name]);
  if (spec.completionMode === 'Indexed' || POLICIES.some((name) => spec[name] !== undefined))
    checkJobPolicies(field, spec);
  checkTemplate(field.at('template'), spec.template, spec.selector ?? {});
  const { restartPolicy } = spec.template.spec;
  const policy = field.at('template', 'spec', 'restartPolicy');
  if (restartPolicy === 'Always') policy.required('valid values: "OnFailure", "Never"');
  else if (spec.podFailurePolicy && restartPolicy !== 'Never')
    policy.invalid(restartPolicy, 'only "Never" is supported when podFailurePolicy is specified');
}

/** The scheduling fields of a suspended Job's template may change until it first starts. */
function withPlacementOf({ metadata, spec }: PodTemplate, template: PodTemplate): PodTemplate {
  const { nodeSelector, affinity, tolerations, schedulingGates } = spec;
  return { metadata, spec: { ...template.spec, nodeSelector, affinity, tolerations, schedulingGates } };
}

function withResourcesOf({ spec: old }: PodTemplate, { metadata, spec }: PodTemplate): PodTemplate {
  const restored = (containers: Container[], before?: Container[]): Container[] =>
    containers.map((container, i) => ({ ...container, resources: before?.[i]?.resources }));
  const initContainers = spec.initContainers && restored(spec.initContainers, old.initContainers);
  return { metadata, spec: { ...spec, containers: restored(spec.containers, old.containers), initContainers } };
}

function validateStatus(root: Field, { spec, status }: Job, { status: old }: Job, release: Release): void {
  checkCounts(root, status);
  // The rest came with managedBy, to make other controllers behave like the built-in one.
  if (!release.has('jobManagedBy')) return;
  const field = root.at('status');
  for (const fault of contradictionsIn(status, spec))
    if (!contradictionsIn(old, spec).some((other) => isEqual(other, fault)))
      field.at(fault.field).invalid(fault.value, fault.rule);
  for (const type of ['Failed', 'Complete', 'FailureTarget', 'SuccessCriteriaMet'])
    if (holds(old, type) && !holds(status, type))
      field.at('conditions').report('Invalid value', `cannot disable the terminal ${type}=True condition`);
  // An Indexed Job's count falls when its completions are lowered.
  for (const name of spec.completionMode === 'Indexed' ? (['failed'] as const) : (['failed', 'succeeded'] as const))
    if ((status[name] ?? 0) < (old[name] ?? 0))
      field.at(name).invalid(status[name] ?? 0, `cannot decrease the ${name} counter`);
  if (status.completionTime)
    field.at('completionTime').immutable(status.completionTime, old.completionTime ?? status.completionTime);
  const resumes = holds(old, 'Suspended') && !holds(status, 'Suspended') && release.has('jobResumeMovesStartTime');
  if (old.startTime && status.startTime !== old.startTime && !spec.suspend && !resumes)
    field.at('startTime').required('startTime cannot be removed for unsuspended job');
}

/** The rules that a status breaks. A write is refused only for a rule that the old status did not break. */
function contradictionsIn(status: Job['status'], spec: JobSpec): { field: string; value: unknown; rule: string }[] {
  const { active = 0, ready = 0, terminating = 0, startTime, completionTime } = status;
  const [isComplete, isFailed] = [holds(status, 'Complete'), holds(status, 'Failed')];
  const isFinished = isComplete || isFailed;
  const needsNoStart = spec.suspend && spec.completions === 0;
  const rules: [isBroken: unknown, field: keyof typeof status, rule: string][] = [
    [isComplete && isFailed, 'conditions', 'cannot set Complete=True and Failed=true conditions'],
    [
      completionTime && !isComplete,
      'completionTime',
      'cannot set completionTime when there is no Complete=True condition',
    ],
    [!completionTime && isComplete, 'completionTime', 'completionTime is required for Complete jobs'],
    [
      isFailed && !holds(status, 'FailureTarget'),
      'conditions',
      'cannot set Failed=True condition without the FailureTarget=true condition',
    ],
    [
      isComplete && !holds(status, 'SuccessCriteriaMet'),
      'conditions',
      'cannot set Complete=True condition without the SuccessCriteriaMet=true condition',
    ],
    [isFinished && active > 0, 'active', 'active>0 is invalid for finished job'],
    [isFinished && !startTime && !needsNoStart, 'startTime', 'startTime is required for finished job'],
    [isFinished && terminating > 0, 'terminating', 'terminating>0 is invalid for finished job'],
    [ready > active, 'ready', 'cannot set more ready pods than active'],
  ];
  return rules.filter(([isBroken]) => isBroken).map(([, field, rule]) => ({ field, value: status[field], rule }));
}

function statusText(object: Job): string {
  const first = (...types: string[]): string | undefined => types.find((type) => holds(object.status, type));
  const unfinished = isDeleting(object) ? 'Terminating' : first('Suspended', 'FailureTarget', 'SuccessCriteriaMet');
  return first('Complete', 'Failed') ?? unfinished ?? 'Running';
}

function completionsText({ spec: { completions, parallelism = 1 }, status }: Job): string {
  return `${status.succeeded ?? 0}/${completions ?? (parallelism > 1 ? `1 of ${parallelism}` : 1)}`;
}
