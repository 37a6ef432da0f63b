import * as z from 'zod/mini';
import { DEFAULT_MINOR, isBehaviour, NEWEST_MINOR, OLDEST_MINOR } from '../config/releases.ts';
import { LIMITS } from '../util/limits.ts';
import { expectationProblem } from './expectation.ts';
import { imageSchema } from './image-schema.ts';
import { type nodeSchema, nodesSchema } from './node-schema.ts';
import {
  dictionary,
  digits,
  duration,
  fields,
  flag,
  listOf,
  milliseconds,
  onDemand,
  oneOrMore,
  optional,
  text,
  textThat,
  whole,
} from './values.ts';

export { milliseconds };

export const FORMAT = 1;

export const DEFAULTS = {
  kubernetes: `1.${DEFAULT_MINOR}`,
  seed: 1,
  startTime: '2025-01-01T00:00:00Z',
  nodes: 3,
  duration: '2m',
};

/** The 19 of `1.19` or `v1.19.7`. NaN for any other text. */
export const minorOf = (release: string): number => Number(/^v?1\.(\d+)(\.\d+([-+].*)?)?$/.exec(release)?.[1]);

const isShallow = (value: unknown, levels: number): boolean =>
  typeof value === 'object'
    ? value !== null && levels > 0 && Object.values(value).every((inner) => isShallow(inner, levels - 1))
    : ['string', 'number', 'boolean'].includes(typeof value);
const flagValue = () =>
  z.custom<string | number | boolean | object>(
    (value) => isShallow(value, 10),
    'must be a value, or a list or a mapping of values',
  );

/** What holds for a step of the run and for one of a challenge's goal. */
const checkStep = z.superRefine<Partial<Record<'at' | 'until' | 'expect' | 'throughout' | 'within', string>>>(
  (step, context) => {
    const { at = '0s', until, expect, throughout, within } = step;
    if (throughout && within) context.addIssue('can have "throughout" or "within", not both');
    if ((throughout ?? within) && expect === undefined) context.addIssue('needs an "expect" to check over that span');
    if (until && milliseconds(until) < milliseconds(at))
      context.addIssue('has "until" before "at": both count from the start of the run');
    const message = expectationProblem(step);
    if (message) context.addIssue({ code: 'custom', message, path: ['expect'] });
  },
);
const checking = optional({ expect: text, until: duration, throughout: duration, within: duration });

const stepSchema = z
  .strictObject({
    at: duration,
    run: z.optional(text),
    note: z.optional(text),
    ...checking,
    ...optional({
      name: text,
      symptom: flag,
      holdsIf: onDemand(() => oneOrMore(text)),
      hint: text,
      terminal: whole(1, 1000),
    }),
  })
  .check(
    z.refine((step) => step.run !== undefined || step.note !== undefined, 'needs a "run" or a "note"'),
    checkStep,
  );

const goalStepSchema = () =>
  z.strictObject({ ...optional({ text, at: duration }), run: text, ...checking }).check(
    z.refine(
      (step) => Boolean(step.text) === (step.expect !== undefined),
      'needs both "text" and "expect", or neither if it only acts',
    ),
    checkStep,
  );

/** The commands that could mend a challenge by magic, with their actions. A student has only those that it allows. */
export const FORBIDDEN: Record<string, string> = {
  node: 'power-off power-on shutdown stop-kubelet start-kubelet disconnect reconnect pressure relieve add',
  pod: 'hang recover crash oom',
  'control-plane': 'stop start restart delay undelay',
  image: '',
  load: '',
};

const isForbidden = (entry: string): boolean =>
  Object.entries(FORBIDDEN).some(
    ([name, actions]) => entry === name || actions.split(' ').some((action) => action && entry === `${name} ${action}`),
  );

const challengeSchema = () =>
  z.strictObject({
    goal: listOf(goalStepSchema()).check(
      z.refine((steps) => steps.some((step) => step.text), 'needs a step with "text" and "expect"'),
    ),
    ...optional({
      hints: listOf(text),
      allow: listOf(textThat(isForbidden, `one of ${Object.keys(FORBIDDEN).join(', ')}, or such as "node power-on"`)),
      startsAt: duration,
    }),
  });

export const scenarioSchema = z
  .strictObject({
    format: z.literal(FORMAT, `must be the number ${FORMAT}`),
    ...optional({
      title: text,
      about: text,
      claims: onDemand(() => listOf(z.strictObject({ text, holdsIf: oneOrMore(text) }))),
      lesson: flag,
      kubernetes: textThat(
        (value) => minorOf(value) >= OLDEST_MINOR && minorOf(value) <= NEWEST_MINOR,
        `a release from 1.${OLDEST_MINOR} to 1.${NEWEST_MINOR}`,
      ),
      behaviours: onDemand(() =>
        dictionary(flag, z.string().check(z.refine(isBehaviour, 'is not in the release table'))),
      ),
      featureGates: onDemand(() => dictionary(flag)),
      flags: onDemand(() => dictionary(dictionary(flagValue()))),
      seed: whole(0, Number.MAX_SAFE_INTEGER),
      startTime: onDemand(() =>
        z.pipe(textThat(isStartTime, 'a time with its zone, such as 2025-01-01T00:00:00Z'), z.transform(toRfc3339)),
      ),
      dump: text,
      nodes: onDemand(nodesSchema),
      clusterAutoscaler: onDemand(() =>
        fields({
          'scan-interval': duration.check(z.refine((value) => milliseconds(value) >= 1000, 'must be 1s or more')),
          'scale-down-unneeded-time': duration,
          'scale-down-unready-time': duration,
          'scale-down-delay-after-add': duration,
        }),
      ),
      images: onDemand(() => dictionary(imageSchema)),
      wellKnownImages: flag,
      steps: listOf(stepSchema).check(z.maxLength(LIMITS.steps, `is past the limit of ${LIMITS.steps} steps`)),
      duration,
      files: dictionary(z.string('must be the text of the file: put "|" after its name')),
      challenge: onDemand(challengeSchema),
      attempt: onDemand(() => fields({ student: text, hintsUsed: digits(0, 1000), askedWhy: flag })),
    }),
  })
  .check(
    z.refine(({ claims, about }) => !claims || Boolean(about), 'needs an "about" for its "claims" to follow'),
    z.refine(
      ({ dump, files = {} }) => dump === undefined || Object.hasOwn(files, dump),
      'lacks the file that "dump" names',
    ),
    z.refine(
      ({ challenge, steps = [], duration: end = DEFAULTS.duration }) =>
        !challenge ||
        challenge.startsAt !== undefined ||
        steps.every(({ at }) => milliseconds(at) <= milliseconds(end)),
      { error: "must reach a challenge's last step, since the student's turn begins there", path: ['duration'] },
    ),
  );

/** The product's one document. `docs/scenarios.md` describes each key. */
export type Scenario = z.output<typeof scenarioSchema>;
export type Step = z.output<typeof stepSchema>;
export type Challenge = z.output<ReturnType<typeof challengeSchema>>;
export type GoalStep = z.output<ReturnType<typeof goalStepSchema>>;
export type NodeEntry = z.output<typeof nodeSchema>;
export type ImageSettings = z.output<typeof imageSchema>;

export const durationOf = (scenario: Scenario): number => milliseconds(scenario.duration ?? DEFAULTS.duration);

function toRfc3339(time: string): string {
  return time.replace(' ', 'T').replace(/([+-]\d\d)(\d\d)$/, '$1:$2');
}

/** With its zone, so that the machine's own never matters. */
function isStartTime(value: string): boolean {
  const time = toRfc3339(value);
  return (
    /^(19[89]\d|2\d{3})-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.test(time) &&
    !Number.isNaN(Date.parse(time))
  );
}

/** The last millisecond of a challenge's set-up, after which it is the student's turn. Without a challenge, -1. */
export const startOf = ({ challenge }: Pick<Scenario, 'challenge'>): number =>
  challenge ? milliseconds(challenge.startsAt ?? '0s') : -1;
