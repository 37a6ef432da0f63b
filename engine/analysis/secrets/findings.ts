import type { Scenario } from '../../scenario/format.ts';
import { onlyReads } from '../../simulation/peek.ts';
import type { StepRun } from '../../simulation/steps.ts';
import { isBlank } from './blanker.ts';
import type { ObservedRun } from './observed-run.ts';
import { nameOf, textsOf } from './texts.ts';
import { type SecretValue, UNREADABLE, valuesInScript, valuesInText } from './values.ts';

export interface Finding {
  /** Such as `step 2 (at 10s)`. */
  place: string;
  value: SecretValue;
}

export interface Findings {
  /** Three lists that overlap: what is written out, what kubectl was given, and what was stored. */
  lists: Finding[][];
  /** Where there seems to be a value that could not be learnt. */
  doubts: string[];
}

/** Every value that the scenario has for a Secret, and that is not blank yet. `run` has been played to its end. */
export function findValues(scenario: Scenario, run: ObservedRun): Findings {
  const { steps, runner } = run.simulation;
  const files = new Map(Object.entries(scenario.files ?? {}));
  const placed = (place: string, values: SecretValue[]): Finding[] => values.map((value) => ({ place, value }));
  const byStep = ({ step, value }: { step: StepRun; value: SecretValue }): Finding => ({ place: nameOf(step), value });
  const written = textsOf(scenario).flatMap(({ place, text, isScript }) =>
    placed(place, (isScript ? valuesInScript : valuesInText)(text, files)),
  );
  const made = [...runner.files]
    .filter(([name, text]) => files.get(name) !== text)
    .flatMap(([name, text]) => placed(`the file ${name}, which a step writes`, valuesInText(text, runner.files)));
  const given = run.given().map(byStep);
  const stored = run.reachedSecrets().map(byStep);

  const played = [...given, ...made].filter(({ value }) => value !== UNREADABLE);
  const wasPlayed = ({ place, value }: Finding): boolean => {
    const writesFile = steps.some((step) => nameOf(step) === place && step.exitCode === 0 && hasRedirection(step));
    const isSame = (key: string): boolean => value === UNREADABLE || value.key.includes('$…') || value.key === key;
    return played.some((other) => (writesFile || other.place === place) && isSame(other.value.key));
  };
  const unknown = [...written.filter((finding) => !wasPlayed(finding)), ...given, ...made].filter(isUnknown);
  const hasSecrets = written.length + given.length + made.length + stored.length > 0;
  const lacking = steps.filter(
    (step) =>
      hasSecrets &&
      step.stderr.includes('command not found') &&
      (hasRedirection(step) || !onlyReads(step.step.run ?? '')),
  );
  const known = (list: Finding[]): Finding[] =>
    list.filter((finding) => !isUnknown(finding) && !isBlank(finding.value));
  return {
    lists: [known(written), known([...given, ...made]), known(stored)],
    doubts: [
      ...unknown.map(({ place, value }) =>
        value === UNREADABLE
          ? `${place} seems to hold a Secret, but cannot be read`
          : `${place} does not get as far as its Secret, so its values are not known`,
      ),
      ...lacking.map(
        (step) => `${nameOf(step)} uses a command that kubesim lacks, so what it would put in a Secret is not known`,
      ),
    ],
  };
}

/** `%s` is a value that printf has yet to fill in. */
const isUnknown = ({ value }: Finding): boolean =>
  value === UNREADABLE || value.text.includes('$…') || value.text === '%s';

const hasRedirection = ({ step }: StepRun): boolean => /(^|[^2])>(?!&| ?\/dev\/)|\btee\b/.test(step.run ?? '');
