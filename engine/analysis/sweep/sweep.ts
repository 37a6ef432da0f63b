import { switchedByGates } from '../../config/configuration.ts';
import { describeDifference } from '../../config/descriptions.ts';
import { type Behaviour, NEWEST_MINOR, OLDEST_MINOR } from '../../config/releases.ts';
import { DEFAULTS, minorOf, type Scenario } from '../../scenario/format.ts';
import { InputError } from '../../util/input-error.ts';
import { type Asking, findFlip, firstSeeds, type Judge } from './flips.ts';
import { warningsOf } from './generated-names.ts';
import type { Trial, Verdict } from './trial.ts';

export const ALL_RELEASES = Array.from({ length: NEWEST_MINOR - OLDEST_MINOR + 1 }, (_, i) => `1.${OLDEST_MINOR + i}`);
export const SWEEP_CAVEAT = 'Only differences that kubesim models can show. A real release may differ in other ways.';

export interface SweptRelease {
  kubernetes: string;
  /** How many seeds ran. 0 where the scenario cannot be applied. */
  runs: number;
  met: number;
  /** In ascending order, as `unmetSeeds` is. */
  metSeeds: number[];
  unmetSeeds: number[];
  /** Why the scenario cannot be applied. */
  unsupported?: string;
  /** Whether the result differs from the release before by more than chance. */
  flipped: boolean;
  /** After a flip, the entries of the release table that explain it. */
  changedBy: Cause[];
  /** Single expectations that flip here, while the result as a whole does not. `step` is an index. */
  hiddenFlips: { step: number; run: string; nowMet: boolean; changedBy: Cause[] }[];
}

export interface Cause {
  name: Behaviour;
  description: string;
  url: string;
}

const MOST_SEEDS_AT_ONCE = 8;

/**
 * On which releases, and on what share of seeds, a scenario's expectations hold; and what changed where that flips.
 * `plan` asks for trials in batches, so that its driver can spread them over workers.
 */
export class Sweep {
  /** The result so far, oldest first. */
  readonly releases: SweptRelease[];
  /** What may make the result misleading. Known after the first batch. */
  warnings: string[] = [];
  /** The checks that a run must meet to count. */
  private readonly counted: number[];
  /** The checks whose own flips are worth telling: not those that merely back a note. */
  private readonly notable: number[];
  private readonly ownSeed: number;
  private readonly verdicts = new Map<string, Verdict>();
  private meantToFail: number[] = [];

  constructor(
    private readonly scenario: Scenario,
    wanted: readonly string[],
  ) {
    const checks = scenario.steps?.flatMap(({ expect }, index) => (expect === undefined ? [] : [index])) ?? [];
    if (checks.length === 0)
      throw new InputError('A sweep needs a step with an "expect": it counts the runs in which the expectations hold.');
    const symptoms = checks.filter((index) => scenario.steps?.[index]?.symptom);
    this.counted = symptoms.length > 0 ? symptoms : checks;
    const claimed = scenario.claims?.flatMap(({ holdsIf }) => holdsIf) ?? [];
    this.notable = checks.filter((index) => {
      const name = scenario.steps?.[index]?.name;
      return this.counted.includes(index) || name === undefined || claimed.includes(name);
    });
    this.ownSeed = scenario.seed ?? DEFAULTS.seed;
    this.releases = ALL_RELEASES.filter((name) => wanted.some((other) => minorOf(other) === minorOf(name))).map(
      (kubernetes) => ({
        kubernetes,
        runs: 0,
        met: 0,
        metSeeds: [],
        unmetSeeds: [],
        flipped: false,
        changedBy: [],
        hiddenFlips: [],
      }),
    );
  }

  /** The scenario's own seed and its flips first, so that a rough answer comes early. */
  *plan(count: number): Asking<void> {
    const seeds = firstSeeds(count, this.ownSeed);
    const own = { kubernetes: this.scenario.kubernetes ?? DEFAULTS.kubernetes, seed: this.ownSeed };
    const [verdict] = yield* this.ask([own, ...this.releases.map(({ kubernetes }) => ({ ...own, kubernetes }))]);
    this.warnings = warningsOf(this.scenario, verdict?.generatedNames ?? []);
    this.meantToFail = yield* this.findMeantToFail(own);
    yield* this.count([this.ownSeed]);
    yield* this.explain();
    for (let done = 1; done < count;) {
      const batch = seeds.slice(done, done + Math.min(done, MOST_SEEDS_AT_ONCE));
      yield* this.count(batch);
      done += batch.length;
    }
    yield* this.explain();
  }

  /** No trial is run twice. */
  private *ask(trials: Trial[]): Asking<Verdict[]> {
    const idOf = ({ kubernetes, seed, behaviours }: Trial): string => JSON.stringify([kubernetes, seed, behaviours]);
    const missing = new Map(trials.map((trial) => [idOf(trial), trial]));
    for (const id of missing.keys()) if (this.verdicts.has(id)) missing.delete(id);
    const verdicts = missing.size > 0 ? yield [...missing.values()] : [];
    for (const [i, id] of [...missing.keys()].entries()) if (verdicts[i]) this.verdicts.set(id, verdicts[i]);
    return trials.flatMap((trial) => this.verdicts.get(idOf(trial)) ?? []);
  }

  /** The steps that are refused in the author's own run, if that meets its expectations or every release refuses them. */
  private *findMeantToFail(own: Trial): Asking<number[]> {
    const [verdict] = yield* this.ask([own]);
    const refused = verdict?.refusals.map(({ step }) => step) ?? [];
    if (refused.length === 0 || verdict?.unmet.length === 0) return refused;
    const all = yield* this.ask(ALL_RELEASES.map((kubernetes) => ({ ...own, kubernetes })));
    return refused.filter((index) =>
      all.every(({ refusals, misconfigured }) => misconfigured ?? refusals.some(({ step }) => step === index)),
    );
  }

  private obstacle({ refusals, stopped, misconfigured }: Verdict): string | undefined {
    return refusals.find(({ step }) => !this.meantToFail.includes(step))?.message ?? stopped ?? misconfigured;
  }

  private *count(seeds: number[]): Asking<void> {
    const cells = this.releases
      .filter(({ unsupported }) => unsupported === undefined)
      .flatMap((release) => seeds.map((seed) => ({ release, seed })));
    const verdicts = yield* this.ask(cells.map(({ release, seed }) => ({ kubernetes: release.kubernetes, seed })));
    for (const [i, { release, seed }] of cells.entries()) {
      const verdict = verdicts[i];
      if (verdict && seed === this.ownSeed) release.unsupported = this.obstacle(verdict);
      if (release.unsupported !== undefined) continue;
      release.runs++;
      const seeds = verdict && areMet(this.counted, verdict) ? release.metSeeds : release.unmetSeeds;
      seeds.splice(seeds.findLastIndex((other) => other < seed) + 1, 0, seed);
      release.met = release.metSeeds.length;
    }
  }

  private *explain(): Asking<void> {
    const { scenario, notable, counted, ownSeed } = this;
    const applied = this.releases.filter(({ runs }) => runs > 0);
    for (const [i, after] of applied.entries()) {
      const before = applied[i - 1];
      if (!before) continue;
      const pair = {
        before: before.kubernetes,
        after: after.kubernetes,
        seeds: after.runs,
        ownSeed,
        fixed: { ...switchedByGates(minorOf(after.kubernetes), scenario), ...scenario.behaviours },
      };
      const flip = yield* findFlip(pair, this.judge(counted));
      const hiddenFlips = [];
      for (const step of flip || notable.length === 1 ? [] : notable) {
        const hidden = yield* findFlip(pair, this.judge([step]));
        const run = scenario.steps?.[step]?.run ?? '';
        if (hidden) hiddenFlips.push({ step, run, nowMet: hidden.nowMet, changedBy: hidden.entries.map(toCause) });
      }
      Object.assign(after, { flipped: flip !== undefined, changedBy: flip?.entries.map(toCause) ?? [], hiddenFlips });
    }
  }

  private judge(steps: number[]): Judge {
    return (trials) => this.outcomes(trials, steps);
  }

  private *outcomes(trials: Trial[], steps: number[]): ReturnType<Judge> {
    return (yield* this.ask(trials)).map((verdict) =>
      this.obstacle(verdict) === undefined ? areMet(steps, verdict) : undefined,
    );
  }
}

const areMet = (steps: number[], { unmet }: Verdict): boolean => !unmet.some((step) => steps.includes(step));

const toCause = (name: Behaviour): Cause => ({ name, ...describeDifference(name) });
