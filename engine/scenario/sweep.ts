import { MINUTE } from '../kernel/task.ts';
import { InputError } from '../manifests/input-error.ts';
import {
  type Behaviour,
  type Behaviours,
  DIFFERENCES,
  describeDifference,
  isBehaviour,
  NEWEST_MINOR,
  OLDEST_MINOR,
} from '../releases.ts';
import { durationOf, minorOf, type Scenario } from './format.ts';
import { Simulation } from './simulation.ts';

export const ALL_RELEASES = Array.from({ length: NEWEST_MINOR - OLDEST_MINOR + 1 }, (_, i) => `1.${OLDEST_MINOR + i}`);
export const SWEEP_CAVEAT = 'Only differences that kubesim models can show. A real release may differ in other ways.';

/** How many of the seeds that flipped are tried with each entry of the release table. */
const SEEDS_FOR_BLAME = 8;
const NOT_SERVED = /no matches for kind .*|the server doesn't have a resource type .*|unknown (flag|command).*/;

/** One run. `behaviours` go on top of the scenario's own. */
export interface Trial {
  kubernetes: string;
  seed: number;
  behaviours?: Behaviours;
}

export interface Verdict {
  met: boolean;
  /** Why the scenario cannot be applied on this release. */
  unsupported?: string;
}

export interface SweptRelease {
  kubernetes: string;
  /** Seeds 1 to `runs`. 0 where the scenario cannot be applied. */
  runs: number;
  met: number;
  unmetSeeds: number[];
  unsupported?: string;
  /** Not empty on the first release after a flip that one entry of the release table explains. */
  changedBy: { name: Behaviour; description: string; url: string }[];
  /** Whether the result differs from the release before by more than chance. */
  flipped: boolean;
}

/** A sweep asks for trials in batches, so that its driver can spread them over workers. Each batch comes with the result so far. */
export type Sweep<Result = SweptRelease[]> = Generator<
  { trials: Trial[]; releases: SweptRelease[] },
  Result,
  Verdict[]
>;

export function runTrial(scenario: Scenario, { behaviours, ...trial }: Trial): Verdict {
  const simulation = new Simulation({ ...scenario, ...trial, behaviours: { ...scenario.behaviours, ...behaviours } });
  const checks = simulation.steps.filter(({ step }) => step.expect !== undefined);
  const end = durationOf(scenario);
  while (simulation.reached < end && checks.some(({ met }) => met === undefined)) {
    simulation.runUntil(Math.min(end, Math.max(simulation.reached + MINUTE / 6, ...checks.map(({ at }) => at))));
  }
  const refused = simulation.steps.find(({ step, stderr }) => step.expect === undefined && NOT_SERVED.test(stderr));
  return refused
    ? { met: false, unsupported: NOT_SERVED.exec(refused.stderr)?.[0] }
    : { met: checks.every(({ met }) => met) };
}

/** On which releases, and on what share of seeds, a scenario's expectations hold; and what changed where that flips. */
export function* planSweep(scenario: Scenario, wanted: readonly string[], seeds: number): Sweep {
  if (!scenario.steps?.some(({ expect }) => expect !== undefined)) {
    throw new InputError('A sweep needs a step with an "expect": it counts the runs in which the expectations hold.');
  }
  const releases = ALL_RELEASES.filter((name) => wanted.some((other) => minorOf(other) === minorOf(name))).map(
    (kubernetes): SweptRelease => ({ kubernetes, runs: 0, met: 0, unmetSeeds: [], changedBy: [], flipped: false }),
  );
  // Seed by seed at first, so that a rough answer for every release comes early.
  for (let from = 1; from <= seeds; from += Math.min(from, 16)) {
    const batch = Array.from({ length: Math.min(from, 16, seeds - from + 1) }, (_, i) => from + i);
    const cells = releases
      .filter(({ unsupported }) => !unsupported)
      .flatMap((release) => batch.map((seed) => ({ release, seed })));
    const verdicts = yield {
      trials: cells.map(({ release, seed }) => ({ kubernetes: release.kubernetes, seed })),
      releases,
    };
    cells.forEach(({ release, seed }, i) => tally(release, seed, verdicts[i]));
  }
  const applied = releases.filter(({ runs }) => runs > 0);
  for (const [i, after] of applied.entries()) {
    const before = applied[i - 1];
    if (!before || !isFlip(before.met, after.met, seeds)) continue;
    after.flipped = true;
    after.changedBy = (yield* blame(scenario, before, after, releases)).map((name) => ({
      name,
      ...describeDifference(name),
    }));
  }
  return releases;
}

function tally(release: SweptRelease, seed: number, verdict: Verdict | undefined): void {
  if (release.runs === 0 && verdict?.unsupported) release.unsupported = verdict.unsupported;
  if (release.unsupported) return;
  release.runs++;
  if (verdict?.met) release.met++;
  else release.unmetSeeds.push(seed);
}

/** Half of the runs, or three standard deviations of what chance would give. */
function isFlip(a: number, b: number, runs: number): boolean {
  const share = (a + b) / (2 * runs);
  return a !== b && Math.abs(a - b) >= Math.min(runs / 2, 3 * Math.sqrt(2 * runs * share * (1 - share)));
}

/** The entries that bring the flip to the older release, and whose absence takes it from the newer; failing that, either. */
function* blame(
  scenario: Scenario,
  before: SweptRelease,
  after: SweptRelease,
  releases: SweptRelease[],
): Sweep<Behaviour[]> {
  const nowMet = after.met > before.met;
  const [unmet, met] = nowMet ? [before, after] : [after, before];
  const seeds = unmet.unmetSeeds.filter((seed) => !met.unmetSeeds.includes(seed)).slice(0, SEEDS_FOR_BLAME);
  const suspects = Object.keys(DIFFERENCES)
    .filter(isBehaviour)
    .filter((name) => {
      const { since } = DIFFERENCES[name];
      return (
        since > minorOf(before.kubernetes) &&
        since <= minorOf(after.kubernetes) &&
        scenario.behaviours?.[name] === undefined
      );
    });
  function* turning(names: Behaviour[], { kubernetes }: SweptRelease, on: boolean): Sweep<Behaviour[]> {
    const verdicts = yield {
      trials: names.flatMap((name) => seeds.map((seed) => ({ kubernetes, seed, behaviours: { [name]: on } }))),
      releases,
    };
    return names.filter((_, i) => {
      const turned = verdicts
        .slice(i * seeds.length, (i + 1) * seeds.length)
        .filter((verdict) => !verdict.unsupported && verdict.met === (on === nowMet));
      return turned.length >= 0.75 * seeds.length;
    });
  }
  const enough = yield* turning(suspects, before, true);
  if (enough.length === 1) return enough;
  const needed = yield* turning(enough.length > 0 ? enough : suspects, after, false);
  return needed.length > 0 ? needed : enough;
}
