import * as z from 'zod/mini';
import { checkScenario } from '../scenario/check.ts';
import type { Scenario } from '../scenario/format.ts';
import { InputError } from '../util/input-error.ts';
import { isRecord } from '../util/json.ts';
import { summaryOf } from './editing/summary.ts';

const index = z.int().check(z.gte(0));

const versionSchema = z.object({
  /** The version that it was made from. The first is its own parent. */
  parent: index,
  /** For each key that differs from the parent's: the range of its JSON that is replaced, and with what. */
  splices: z.record(z.string(), z.tuple([index, index, z.string()])),
  /** Apart from the other keys, because it grows as the version is played. */
  duration: z.optional(z.string()),
  summary: z.string(),
});

const savedSchema = z.object({ versions: z.array(versionSchema), at: index, redos: z.array(index) }).check(
  z.refine(({ versions }) => versions.every(({ parent }, own) => parent < Math.max(own, 1))),
  z.refine(({ versions, at, redos }) => [at, ...redos].every((version) => version < versions.length)),
);

type Version = z.output<typeof versionSchema>;
export type SavedHistory = z.output<typeof savedSchema>;

/** The JSON of each key of a scenario. */
type Texts = Map<string, string>;

/**
 * Every version that a scenario has had, by its number. They form a tree: a change after an undo starts a branch, and
 * the undone versions stay. Only differences are held, so all of it can be stored.
 */
export class History {
  private readonly versions: Version[];
  private readonly redos: number[];
  /** The version that is open. */
  at: number;

  /** `first` is the scenario as it was opened. A `saved` history that cannot be read is begun anew. */
  constructor(
    private readonly first: unknown,
    saved?: unknown,
  ) {
    const root = { parent: 0, splices: {}, duration: this.original.duration, summary: '' };
    const { versions = [root], at = 0, redos = [] } = savedSchema.safeParse(saved).data ?? {};
    this.versions = versions;
    this.at = at;
    this.redos = redos;
  }

  get original(): Scenario {
    return checkScenario(this.first);
  }

  get saved(): SavedHistory {
    return { versions: [...this.versions], at: this.at, redos: [...this.redos] };
  }

  /** The version that undo goes to. */
  get previous(): number | undefined {
    return this.at > 0 ? this.versions[this.at]?.parent : undefined;
  }

  /** The version that redo goes to. */
  get next(): number | undefined {
    return this.redos.at(-1);
  }

  /** The versions that lead from the first one to this one. */
  pathTo(version: number): number[] {
    const path = [];
    for (let own = version; own > 0; own = this.versions[own]?.parent ?? 0) path.push(own);
    return [0, ...path.toReversed()];
  }

  /** Throws an `InputError` if the stored history was damaged. */
  scenarioAt(version: number): Scenario {
    const entries = [...this.textsAt(version)].filter(([, text]) => text).map(([key, text]) => [key, parse(text)]);
    const duration = this.versions[version]?.duration;
    return checkScenario({ ...Object.fromEntries(entries), ...(duration && { duration }) });
  }

  /** Makes a scenario the open version, unless it is that already. */
  add(scenario: Scenario): void {
    const [before, after] = [this.textsAt(this.at), textsOf(scenario)];
    const keys = [...new Set([...before.keys(), ...after.keys()])].filter(
      (key) => (before.get(key) ?? '') !== (after.get(key) ?? ''),
    );
    const { duration } = scenario;
    if (keys.length === 0 && duration === this.versions[this.at]?.duration) return;
    const splices = Object.fromEntries(keys.map((key) => [key, spliceOf(before.get(key), after.get(key))]));
    const summary = summaryOf(keys, parse(before.get('steps') || '[]'), scenario);
    this.at = this.versions.push({ parent: this.at, splices, duration, summary }) - 1;
    this.redos.length = 0;
  }

  /** Notes how long the open version has been played, so that it comes back as long. */
  setDuration(duration: string | undefined): void {
    const version = this.versions[this.at];
    if (version) this.versions[this.at] = { ...version, duration };
  }

  /** Goes to `previous` or to `next`. */
  move(version: number): void {
    if (version === this.next) this.redos.pop();
    else this.redos.push(this.at);
    this.at = version;
  }

  private textsAt(version: number): Texts {
    const texts = textsOf(this.first);
    for (const own of this.pathTo(version))
      for (const [key, [from, to, inserted]] of Object.entries(this.versions[own]?.splices ?? {})) {
        const text = texts.get(key) ?? '';
        texts.set(key, text.slice(0, from) + inserted + text.slice(to));
      }
    return texts;
  }
}

const textsOf = (scenario: unknown): Texts =>
  new Map(
    Object.entries(isRecord(scenario) ? scenario : {})
      .filter(([key, value]) => key !== 'duration' && value !== undefined)
      .map(([key, value]) => [key, JSON.stringify(value)]),
  );

function spliceOf(before = '', after = ''): [from: number, to: number, inserted: string] {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return [head, before.length - tail, after.slice(head, after.length - tail)];
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError('The stored history of this scenario is damaged.');
  }
}
