import { type Behaviour, type Behaviours, DIFFERENCES, isBehaviour, isOnByDefault } from '../../config/releases.ts';
import { minorOf } from '../../scenario/format.ts';
import type { Trial, Verdict } from './trial.ts';

/** Work that asks for trials, and is given their verdicts in the same order. */
export type Asking<Result> = Generator<Trial[], Result, Verdict[]>;

/** For each trial, whether the expectations in question hold. Undefined where the scenario cannot be applied. */
export type Judge = (trials: Trial[]) => Asking<(boolean | undefined)[]>;

interface Pair {
  before: string;
  after: string;
  /** How many seeds the sweep has run on both. */
  seeds: number;
  ownSeed: number;
  /** The entries that the scenario switches itself, and which so cannot differ. */
  fixed?: Behaviours;
}

interface Turn {
  nowMet: boolean;
  /** Some of the seeds that turned. */
  seeds: number[];
  /** Whether every seed did. */
  isClean: boolean;
}

/** The square of 3.2 standard deviations. Ten seeds that all turn the same way reach it. */
const SIGNIFICANT = 10;
/** A difference that may still be chance gets more seeds, up to this many. */
const MOST_SEEDS_TO_CONFIRM = 80;
const SEEDS_FOR_BLAME = 8;

/** The scenario's own seed, and then 1, 2, 3… without it. */
export const firstSeeds = (count: number, own: number): number[] =>
  [...new Set([own, ...Array.from({ length: count }, (_, i) => i + 1)])].slice(0, count);

/** Whether the result differs between two releases by more than chance, and which entries of the release table do that. */
export function* findFlip(pair: Pair, judge: Judge): Asking<{ nowMet: boolean; entries: Behaviour[] } | undefined> {
  for (let count = pair.seeds; ; count = Math.max(SIGNIFICANT, 2 * count)) {
    const seeds = firstSeeds(count, pair.ownSeed);
    const results = yield* judge(
      [pair.before, pair.after].flatMap((kubernetes) => seeds.map((seed) => ({ kubernetes, seed }))),
    );
    const [before, after] = [results.slice(0, count), results.slice(count)];
    const gained = seeds.filter((_, i) => before[i] === false && after[i]);
    const lost = seeds.filter((_, i) => before[i] && after[i] === false);
    const shift = Math.abs(gained.length - lost.length);
    const [metBefore, metAfter] = [before.filter(Boolean).length, after.filter(Boolean).length];
    // A rare race that ends is a flip, and a common one that gets slightly commoner is not.
    const room = Math.min(Math.max(metBefore, metAfter), count - Math.min(metBefore, metAfter));
    if (shift === 0 || 3 * shift < room) return undefined;
    // McNemar's test: by chance, a seed is as likely to turn one way as the other.
    if (shift * shift >= SIGNIFICANT * (gained.length + lost.length)) {
      const nowMet = metAfter > metBefore;
      const turn = { nowMet, isClean: shift === count, seeds: (nowMet ? gained : lost).slice(0, SEEDS_FOR_BLAME) };
      return { nowMet, entries: yield* blame(pair, judge, turn) };
    }
    if (count >= MOST_SEEDS_TO_CONFIRM) return undefined;
  }
}

/** The entries that bring the flip to the older release, and whose absence takes it from the newer; failing that, either. Oldest first. */
function* blame({ before, after, fixed }: Pair, judge: Judge, { seeds, nowMet, isClean }: Turn): Asking<Behaviour[]> {
  const isOn = (name: Behaviour, release: string): boolean => isOnByDefault(name, minorOf(release));
  const suspects = Object.keys(DIFFERENCES)
    .filter(isBehaviour)
    .filter((name) => isOn(name, before) !== isOn(name, after) && fixed?.[name] === undefined)
    .toSorted((a, b) => DIFFERENCES[a].since - DIFFERENCES[b].since);

  /** Those that turn three in four of the seeds. Most are cleared by the first. */
  function* turning(names: Behaviour[], kubernetes: string): Asking<Behaviour[]> {
    const turnedTo = kubernetes === before ? nowMet : !nowMet;
    let left = names;
    for (const tried of [seeds.slice(0, isClean ? 1 : 2), seeds]) {
      const results = yield* judge(
        left.flatMap((name) =>
          tried.map((seed) => ({ kubernetes, seed, behaviours: { [name]: !isOn(name, kubernetes) } })),
        ),
      );
      left = left.filter((_, i) => {
        const turned = results.slice(i * tried.length, (i + 1) * tried.length).filter((met) => met === turnedTo);
        return turned.length >= Math.max(1, Math.floor(0.75 * tried.length));
      });
    }
    return left;
  }

  const enough = yield* turning(suspects, before);
  const needed = yield* turning(enough.length > 0 ? enough : suspects, after);
  return needed.length > 0 ? needed : enough;
}
