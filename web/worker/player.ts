import { durationOf, milliseconds, type Session } from '../../engine/dashboard/index.ts';

/** Milliseconds of work between looks at the page's messages. */
const SLICE = 8;
const BUDGET = 300;
const IDLE_INTERVAL = 16;
/** Past the scenario's end nothing says where "as fast as possible" should stop, so it is an hour a second. */
const TOP_SPEED = 3600;

/** Moves a session's cursor with the wall clock, and does its work in slices so that pause always answers. */
export class Player {
  playing = false;
  /** Simulated seconds per second. Infinity is as fast as possible. */
  speed = 1;
  pausesAtNotes: boolean;
  /** Where playing pauses by itself. A person who acts has taken over, and it plays on. */
  pausesAt: number | undefined;
  isBehind = true;
  private lastTick = performance.now();
  private owed = 0;
  /** The cursor is on its way to a place where playing pauses. */
  private isStopping = false;
  private isScheduled = false;
  private readonly turn = new MessageChannel();

  constructor(readonly session: Session) {
    this.pausesAtNotes = session.scenario.lesson ?? false;
    this.pausesAt = durationOf(session.scenario);
    // A message comes back at once, where a timer would wait 4 ms.
    this.turn.port1.onmessage = () => this.tick();
  }

  /** To be called after anything that may have given it work. */
  wake(): void {
    if (this.isScheduled) return;
    this.lastTick = performance.now();
    this.tick();
  }

  pause(): void {
    // At full speed the cursor runs far ahead of the engine.
    if (this.playing && this.isBehind && !this.session.isInPast) this.session.seek(this.session.frontier);
    this.playing = false;
    this.isStopping = false;
  }

  close(): void {
    this.turn.port1.close();
  }

  private tick(): void {
    const start = performance.now();
    if (this.playing && !this.isBehind) this.advance(start - this.lastTick);
    if (!this.isBehind) this.lastTick = start;
    do this.isBehind = !this.session.work(BUDGET);
    while (this.isBehind && performance.now() - start < SLICE);
    if (!this.isBehind && (this.isStopping || this.session.cursor >= this.session.limit)) this.pause();
    this.isScheduled = this.isBehind || this.playing;
    if (this.isBehind) this.turn.port2.postMessage(undefined);
    else if (this.playing) setTimeout(() => this.turn.port2.postMessage(undefined), IDLE_INTERVAL);
  }

  private advance(elapsed: number): void {
    const { cursor, simulation } = this.session;
    const notes = this.pausesAtNotes
      ? simulation.steps.filter(({ step }) => step.note).map(({ step }) => milliseconds(step.at))
      : [];
    const stop = Math.min(...[this.pausesAt ?? Infinity, ...notes].filter((time) => time > cursor));
    const speed = stop === Infinity ? Math.min(this.speed, TOP_SPEED) : this.speed;
    // A tab that was asleep, or an engine that fell behind, does not make up for lost time.
    this.owed += speed === Infinity ? Infinity : Math.min(elapsed, 100) * speed;
    const step = Math.min(Math.floor(this.owed), stop - cursor);
    this.owed = this.owed === Infinity ? 0 : this.owed % 1;
    this.session.seek(cursor + step);
    this.isStopping = cursor + step === stop;
  }
}
