import { expose } from 'comlink';
import {
  checkScenario,
  durationOf,
  InputError,
  isLink,
  parseLink,
  readInput,
  render,
  type Scenario,
  Session,
  type Step,
  type ViewName,
  type ViewParams,
} from '../../engine/dashboard/index.ts';
import { Player } from './player.ts';
import { ViewCache, type Query } from './view-cache.ts';

/** Errors cross to the page as values. */
export type Result<Value> = { value: Value; error?: undefined } | { error: string; line?: number };

export type Status = ReturnType<typeof status>;
export type Engine = typeof engine;

let player = new Player(new Session(checkScenario({ format: 1 })));
const cache = new ViewCache();

function status() {
  const { session, playing, speed, pausesAtNotes, isBehind } = player;
  const { title, about, kubernetes = '', ...scenario } = session.scenario;
  return {
    title,
    about,
    kubernetes,
    /** Times are milliseconds from the start. `time` is the moment on show; it trails `cursor` while `isBehind`. */
    time: session.time,
    cursor: session.cursor,
    frontier: session.frontier,
    duration: durationOf(scenario),
    playing,
    speed,
    pausesAtNotes,
    isBehind,
    isInPast: session.isInPast,
    canUndo: session.canUndo,
    canRedo: session.canRedo,
    diverged: session.diverged,
    stopped: session.simulation.stopped?.reason,
  };
}

/** Does something to the session, and lets the player and the views catch up with it. */
function change<Value>(action: (session: Session) => Value): Result<Value> {
  try {
    return { value: action(player.session) };
  } catch (error) {
    if (error instanceof InputError) return { error: error.message, line: error.place.line };
    throw error;
  } finally {
    cache.expire();
    player.wake();
  }
}

function start(session: Session, time: number): void {
  player.close();
  player = new Player(session);
  session.seek(time);
}

const engine = {
  /** The status, and those of the views on screen that have changed. */
  frame: (queries: Query[]) => ({ status: status(), views: cache.changed(player.session, queries) }),
  ask: <Name extends ViewName>(name: Name, params: ViewParams<Name>) => render(player.session, name, params),

  /** Opens a link, a scenario or plain manifests, paused. On an error the run stays as it was. */
  open: (text: string, file: string) =>
    change(() => {
      const link = isLink(text) ? parseLink(text) : undefined;
      start(new Session(link?.scenario ?? readInput(text, file).scenario, link?.outcome), link?.time ?? 0);
      return status();
    }),
  restore: (scenario: unknown, time: number) => change(() => start(new Session(checkScenario(scenario)), time)),

  play: () => change(() => void (player.playing = true)),
  pause: () => change(() => player.pause()),
  setSpeed: (speed: number) => change(() => void (player.speed = speed)),
  setPausesAtNotes: (pauses: boolean) => change(() => void (player.pausesAtNotes = pauses)),
  seek: (time: number) => change((session) => session.seek(time)),

  /** Adds a step at the cursor, and gives its index among the session's steps. */
  act: (step: Omit<Step, 'at'>, files?: Record<string, string>) =>
    change((session) => {
      const { index } = session.act(step, files);
      player.pausesAt = undefined;
      return index;
    }),
  interrupt: (index: number) => change((session) => session.interrupt(index)),
  /** Changes keys of the scenario, and replays it to the cursor. */
  edit: (changes: Partial<Scenario>) =>
    change((session) => session.edit(checkScenario({ ...session.scenario, ...changes }))),
  undo: () => change((session) => session.undo()),
  redo: () => change((session) => session.redo()),
};

expose(engine);
