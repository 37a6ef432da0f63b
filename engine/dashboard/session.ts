import type { Moment } from '../journal/moment.ts';
import { Rewinder } from '../journal/rewind.ts';
import { Timeline } from '../analysis/timeline.ts';
import { formatDuration } from '../kernel/duration.ts';
import { SECOND } from '../kernel/task.ts';
import { LIMITS } from '../util/limits.ts';
import { checkScenario } from '../scenario/check.ts';
import { durationOf, milliseconds, type Scenario, type Step } from '../scenario/format.ts';
import type { Outcome } from '../scenario/link.ts';
import type { Glimpse } from '../simulation/peek.ts';
import { Simulation } from '../simulation/simulation.ts';
import type { StepRun } from '../simulation/steps.ts';
import { Handmade } from './editing/handmade.ts';
import { Lookahead } from './lookahead.ts';
import { PastPeeker, peekAtPresent } from './past-peeker.ts';

const MOST_UNDOS = 100;

/** A run of a scenario, with what is kept to look back on it. */
class Take {
  readonly simulation: Simulation;
  readonly timeline: Timeline;
  readonly rewinder: Rewinder;
  readonly peeker: PastPeeker;
  readonly handmade = new Handmade();

  constructor(scenario: Scenario) {
    this.simulation = new Simulation(scenario);
    const { journal } = this.simulation;
    this.timeline = new Timeline(journal.startTime);
    this.rewinder = new Rewinder(journal);
    this.peeker = new PastPeeker(this.simulation);
    journal.listen((entry) => this.timeline.add(entry));
    journal.listen((entry) => this.handmade.add(entry));
  }
}

/**
 * A scenario as a person plays with it: a time cursor, actions that become steps, and undo. Nothing here takes long:
 * `seek`, `act` and `edit` only say where to go, and `work` gets there a slice at a time.
 */
export class Session {
  /** The moment that is asked for, in milliseconds from the start. */
  cursor = 0;
  /** Counts the times that history was rewritten. Journal entries are numbered anew each time. */
  revision = 0;
  /** Set once a link's replay has come to another outcome than its sender saw. */
  diverged = false;
  readonly lookahead = new Lookahead();
  private current: Scenario;
  private take: Take;
  /** A second run that stands at the cursor, when the journal has folded that moment away. */
  private replay: Simulation | undefined;
  private returningTo = 0;
  private readonly undos: Scenario[] = [];
  private redos: Scenario[] = [];

  constructor(
    scenario: Scenario,
    private promised?: Outcome,
  ) {
    this.current = scenario;
    this.take = new Take(scenario);
  }

  /** The run that has got furthest. Its `steps` are in the order of `steps` here. */
  get simulation(): Simulation {
    return this.take.simulation;
  }

  get timeline(): Timeline {
    return this.take.timeline;
  }

  get handmade(): Handmade {
    return this.take.handmade;
  }

  /** How far the run has been played. */
  get frontier(): number {
    return this.simulation.present().time;
  }

  /** The moment on show: the cursor, or as near to it as `work` has got. */
  get time(): number {
    return this.replay?.present().time ?? (this.canRewind ? this.cursor : this.frontier);
  }

  /** Where the person is. A cursor that races ahead at full speed does not count, but one that a replay is returning to does. */
  get place(): number {
    return this.isInPast ? this.cursor : Math.max(this.frontier, Math.min(this.returningTo, this.cursor));
  }

  /** How far it can be played. */
  get limit(): number {
    return this.simulation.stopped?.time ?? LIMITS.runLength;
  }

  get isInPast(): boolean {
    return this.cursor < this.frontier;
  }

  /** The scenario before the last change that can be undone. */
  get previous(): Scenario | undefined {
    return this.undos.at(-1);
  }

  get canUndo(): boolean {
    return this.undos.length > 0;
  }

  get canRedo(): boolean {
    return this.redos.length > 0;
  }

  /** As it is saved and shared: steps in order of time, and lasting as long as it has been played. */
  get scenario(): Scenario {
    const steps = this.current.steps?.toSorted((a, b) => milliseconds(a.at) - milliseconds(b.at));
    const played = Math.min(LIMITS.runLength, Math.ceil(Math.max(this.cursor, this.frontier) / SECOND) * SECOND);
    return { ...this.current, steps, ...(played > durationOf(this.current) && { duration: formatDuration(played) }) };
  }

  seek(time: number): void {
    this.cursor = Math.max(0, Math.min(Math.floor(time), this.limit));
  }

  /** Does about `budget` units of work (a thousand take a few milliseconds). Gives true once at the cursor. */
  work(budget: number): boolean {
    const { simulation, promised } = this;
    if (!this.lookahead.work(this.current, simulation.steps, budget)) return false;
    if (promised && promised.time <= this.cursor) {
      if (!simulation.runUntil(promised.time, budget)) return false;
      this.diverged = simulation.digest() !== promised.digest;
      this.promised = undefined;
    }
    if (!this.isInPast || this.canRewind) {
      this.replay = undefined;
      const arrived = this.isInPast || simulation.runUntil(this.cursor, budget);
      this.seek(this.cursor);
      return arrived;
    }
    if (!this.replay || this.replay.present().time > this.cursor) this.replay = new Simulation(this.current);
    return this.replay.runUntil(this.cursor, budget);
  }

  /** The cluster at `time`. */
  moment(): Moment {
    if (this.replay) return this.replay.present();
    return this.canRewind ? this.take.rewinder.at(this.cursor) : this.simulation.present();
  }

  /** The journal that holds the cursor's moment. */
  get journal(): Simulation['journal'] {
    return (this.replay ?? this.simulation).journal;
  }

  /** What a command that only reads prints at the cursor. It is no step, and changes nothing. */
  peek(command: string): Glimpse {
    if (this.canRewind) return this.take.peeker.peek(command, this.moment(), this.current);
    return peekAtPresent(command, this.replay ?? this.simulation);
  }

  /** Grows while a `peek` has no answer yet, and is to be asked again. */
  get peekDelays(): number {
    return this.take.peeker.delays;
  }

  /**
   * Adds a step at the next free millisecond after the cursor, with any files that it needs, and moves there. In the
   * past that forks the run: later steps stay, and are played anew. Throws an `InputError` for a step that is no good.
   */
  act(action: Omit<Step, 'at'>, files: Record<string, string> = {}): StepRun {
    const taken = new Set(this.simulation.steps.map(({ at }) => at));
    let at = this.place + 1;
    while (taken.has(at)) at++;
    const step = { at: formatDuration(at), ...action };
    const { steps = [], files: known } = this.current;
    const next = checkScenario({ ...this.current, steps: [...steps, step], files: { ...known, ...files } });
    // An earlier step may name a file that is new or changed, so then only a replay is true.
    const rewrites = Object.keys(files).some((name) => steps.some(({ run }) => run?.includes(name)));
    this.remember();
    if (at <= this.frontier || rewrites) this.restart({ ...next, steps });
    for (const [name, text] of Object.entries(files)) this.simulation.runner.files.set(name, text);
    this.current = next;
    this.cursor = this.returningTo = at;
    return this.simulation.addStep(step);
  }

  /** Ctrl+C for a step that is running at the cursor. It becomes the step's `until`. */
  interrupt(index: number): void {
    const at = this.place + 1;
    const run = this.simulation.steps[index];
    if (!run || run.at > at || (run.finishedAt ?? Infinity) < at) return;
    const step = { ...run.step, until: formatDuration(at) };
    this.current = { ...this.current, steps: this.current.steps?.with(index, step) };
    this.promised = undefined;
    this.cursor = at;
    if (at <= this.frontier) this.restart(this.current);
    else this.simulation.interrupt(run, at);
  }

  /** Replaces the scenario, and plays it up to the cursor. */
  edit(scenario: Scenario): void {
    this.remember();
    this.restart(scenario);
  }

  undo(): void {
    this.swap(this.undos, this.redos);
  }

  redo(): void {
    this.swap(this.redos, this.undos);
  }

  private get canRewind(): boolean {
    return this.isInPast && this.simulation.journal.folded === 0;
  }

  private remember(): void {
    if (this.undos.push(this.current) > MOST_UNDOS) this.undos.shift();
    this.redos = [];
    this.promised = undefined;
  }

  private swap(from: Scenario[], to: Scenario[]): void {
    const scenario = from.pop();
    if (!scenario) return;
    to.push(this.current);
    this.restart(scenario);
  }

  private restart(scenario: Scenario): void {
    this.returningTo = this.place;
    this.current = scenario;
    this.take = new Take(scenario);
    this.replay = undefined;
    this.revision++;
  }
}
