import { controllerOf } from '../../model/meta.ts';
import type { StepRun } from '../../simulation/steps.ts';
import { isEqual } from '../../util/json.ts';
import { stageOf } from '../pod-life.ts';
import type { Blanker } from './blanker.ts';
import type { ObservedRun } from './observed-run.ts';

/** These say what an object is, and what runs. No placeholder may stand in them. */
const IDENTIFYING = /^(name|namespace|image|labels|matchLabels|selector)$/;
/** These follow from the rest, or from timing, which shifts when a value in a pod template changes its hash. */
const DERIVED = /^(status|uid|resourceVersion|generation|\w+Timestamp|\w*\.?kubernetes\.io\/.*)$/;

/** Whether the blanked run does something else, and in which step if one can be told. */
export function differenceBetween(
  original: ObservedRun,
  blanked: ObservedRun,
  blanker: Blanker,
): { step?: StepRun } | undefined {
  const havePodsOfSameNames = isEqual(podNames(original), podNames(blanked));
  const resultOf = (run: StepRun | undefined): unknown[] => [
    run?.exitCode,
    run?.met,
    havePodsOfSameNames && wordsOf(blanker.blank(run?.stdout ?? '')),
  ];
  const step = original.simulation.steps.find(
    (run, index) => !isEqual(resultOf(run), resultOf(blanked.simulation.steps[index])),
  );
  if (step) return { step };
  const [before, after] = [writesOf(original, blanker), writesOf(blanked, blanker)];
  const at = (before.length > after.length ? before : after).findIndex((_, i) => before[i] !== after[i]);
  if (at >= 0) return { step: (original.writes[at] ?? blanked.writes[at])?.step };
  return isEqual(endOf(original), endOf(blanked)) ? undefined : {};
}

/** Without numbers: the length of a value, and so the width of a column, does change. */
const wordsOf = (output: string): string[] => output.split(/\s+/).filter((word) => word && !/\d/.test(word));

const podsOf = ({ simulation }: ObservedRun) => simulation.present().objects.of('Pod').all();

const podNames = (run: ObservedRun): string[] => podsOf(run).map(({ metadata }) => metadata.name);

const endOf = (run: ObservedRun): unknown => [podsOf(run).map(stageOf).toSorted(), [...run.exits].toSorted()];

function writesOf({ writes }: ObservedRun, blanker: Blanker): string[] {
  return writes.map(({ type, object }) => {
    if (controllerOf(object)) return `${type} ${object.kind}`;
    const comparable = (key: string, value: unknown): unknown => {
      if (DERIVED.test(key)) return undefined;
      if (key === 'data' && object.kind === 'Secret') return Object.keys(value ?? {});
      if (typeof value !== 'string' && IDENTIFYING.test(key)) return JSON.stringify(value);
      return typeof value === 'string' && !IDENTIFYING.test(key) ? blanker.blank(value) : value;
    };
    return `${type} ${JSON.stringify(object, comparable)}`;
  });
}
