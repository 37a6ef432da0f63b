import { expose } from 'comlink';
import {
  checkScenario,
  cleanText,
  decodeText,
  describeSettings,
  durationOf,
  InputError,
  isLink,
  loadConfiguring,
  milliseconds,
  type Option,
  parseLink,
  parseScenario,
  type Progress,
  type Scenario,
  Session,
  startOf,
  type Step,
  type ViewName,
  type ViewParams,
} from '../../engine/dashboard/index.ts';
import type { ShareOptions } from '../../engine/dashboard/sharing.ts';
import { judging, loadJudging } from '../challenge/worker-side.ts';
import { checking } from '../check/worker-side.ts';
import { comparing } from '../compare/worker-side.ts';
import { drafting } from '../editor/worker-side.ts';
import type { Picked } from '../folders.ts';
import { share } from '../share/worker-side.ts';
import { sweeping } from '../sweep/worker-side.ts';
import { fetchText } from './fetching.ts';
import { bytesOf, entriesOf } from './files.ts';
import { onRecovery, withCode } from './lazy.ts';
import { loaded } from './loaded.ts';
import { later, preload, view } from './on-demand.ts';
import { Player } from './player.ts';
import { type Effect, type Query, ViewCache } from './view-cache.ts';

/** Errors cross to the page as values. */
export type Result<Value> = { value: Value; error?: undefined } | { error: string; line?: number };

export type Status = ReturnType<typeof status>;
export type Engine = typeof engine;
export type Edit = Session['saved'];
export type Extras = Parameters<Session['act']>[2];
type Stored = Parameters<typeof Session.resume>[0];

const cache = new ViewCache();
/** The scenario as of its last change. */
let latest = checkScenario({ format: 1 });
let player = new Player(new Session(latest));
let openings = 0;

function status() {
  const { session, playing, speed, pausesAtNotes, isBehind } = player;
  const { title, about, kubernetes = '', seed = 1 } = latest;
  const settings = describeSettings(latest);
  const { objects } = session.simulation.present();
  return {
    /** Counts the scenarios that have been opened. 0 is the empty cluster that the worker starts with. */
    openings,
    title,
    about,
    isChallenge: latest.challenge !== undefined,
    /** The last millisecond of a challenge's set-up, or -1. */
    setUpEnd: startOf(latest),
    kubernetes,
    seed,
    /** The switches, gates and flags that the scenario sets: how many, and in words. */
    switches: settings.length,
    settings: settings.join(', '),
    /** Times are milliseconds from the start. `time` is the moment on show; it trails `cursor` while `isBehind`. */
    time: session.time,
    cursor: session.cursor,
    frontier: session.frontier,
    duration: Math.max(
      durationOf(latest),
      wholeSecond(session.liveTime ?? session.cursor),
      wholeSecond(session.frontier),
    ),
    isLive: session.liveTime !== undefined,
    playing,
    speed,
    pausesAtNotes,
    isBehind,
    isInPast: session.isInPast,
    canUndo: session.canUndo,
    canRedo: session.canRedo,
    diverged: session.diverged,
    stopped: session.simulation.stopped?.reason,
    size: objects.of('Pod').size + objects.of('Node').size,
  };
}

const wholeSecond = (time: number): number => Math.ceil(time / 1000) * 1000;

/** Does something to the session, and lets the player and the views catch up with it. */
async function change<Value>(action: (session: Session) => Value, effect?: Effect): Promise<Result<Value>> {
  try {
    const value = await withCode(() => action(player.session));
    cache.expire(effect);
    player.wake();
    return { value };
  } catch (error) {
    if (error instanceof InputError) return { error: error.message, line: error.place.line };
    // The run can no longer be trusted. The page hears of this, and starts another worker.
    reportError(error);
    return { error: String(error) };
  }
}

/** A change to the scenario itself. The page hears of it before the answer, and so has saved it before all else. */
const rewrite = <Value>(action: (session: Session) => Value): Promise<Result<Value>> =>
  change((session) => {
    const before = session.history.at;
    const value = action(session);
    latest = session.scenario;
    if (session.history.at !== before) postMessage({ edit: session.saved });
    return value;
  });

function start(session: Session, time: number, isScripted: boolean): void {
  player.close();
  player = new Player(session);
  latest = session.scenario;
  openings++;
  if (isScripted) session.script = session.history.original.steps ?? [];
  session.seek(time);
  preload();
}

const engine = {
  /** The status, and those of the views on screen that have changed. */
  frame(queries: Query[]) {
    const views = cache.changed(player.session, queries, player.playing || player.isBehind);
    return { status: status(), views, hasMore: cache.hasMore };
  },
  async ask<Name extends ViewName>(name: Name, params: ViewParams<Name>) {
    const make = await view(name);
    return withCode(() => make(player.session, params));
  },
  share: (options: ShareOptions) => share(player.session, options),

  /**
   * Opens a link, a scenario, a dump or plain manifests, and plays it, unless a link points at a moment. On an error the run
   * stays as it was. The steps of a gallery `entry` give way to what the person does.
   */
  async open(input: string | File | Picked[], file: string, entry?: string) {
    // A gallery entry or a link may be the first run, which waits for no more code.
    const isKnown = entry !== undefined || (typeof input === 'string' && isLink(input));
    const { readInput } = isKnown ? {} : await later();
    if (Array.isArray(input)) return openFolders(input);
    return change(() => {
      const text = typeof input === 'string' ? input : decodeText(bytesOf(input, file), file);
      const link = isLink(text) ? parseLink(text) : undefined;
      const time = link?.time ?? 0;
      const scenario = link?.scenario ?? readInput?.(text, file).scenario ?? parseScenario(cleanText(text, file), file);
      start(new Session(scenario, link?.outcome), time, entry !== undefined);
      // A challenge waits where its set-up, or the attempt in it, has ended.
      if (scenario.challenge && time === 0) player.seek(durationOf(scenario));
      else player.playing = time === 0 && !player.isAtNote;
      return { scenario: latest, time };
    });
  },
  /** Opens saved work, paused. */
  restore: (work: Stored & { time: number; entry?: string }) =>
    change(() => start(Session.resume(work), work.time, work.entry !== undefined)),

  /** Goes as far as a `kubesim up` has. Gives false once the person has changed the run, or opened another. */
  async follow(progress: Progress) {
    const { follow } = await later();
    return change(() => follow(player, progress));
  },

  play: () => change(() => void (player.playing = true)),
  pause: () => change(() => player.pause()),
  /** Pauses on a whole second, which is where a scenario that is saved now ends. */
  settle: () =>
    change((session) => {
      player.pause();
      if (!session.isInPast) player.seek(wholeSecond(session.cursor));
      return session.cursor;
    }),
  setSpeed: (speed: number) => change(() => void (player.speed = speed)),
  setPausesAtNotes: (pauses: boolean) => change(() => void (player.pausesAtNotes = pauses)),
  seek: (time: number) => change(() => player.seek(time)),
  pauseAt: (time: number) =>
    change(() => {
      player.pause();
      player.seek(time);
    }, 'cursor'),
  stepToChange: (direction: -1 | 1) => change(() => player.stepToChange(direction)),
  /** Plays the same steps again from 0s. */
  restart: () => change(replay),

  /** Adds a step at the cursor. `index` is its place among the session's steps. */
  act: (step: Omit<Step, 'at'>, files?: Record<string, string>, extras?: Extras) =>
    rewrite((session) => {
      const forks = session.isInPast;
      const { index, at } = session.act(step, files, extras);
      player.pausesAt = undefined;
      const hasLater = session.simulation.steps.some((run) => run.index < index && run.at > at);
      return { index, at, forks, hasLater, skipped: session.skipped };
    }),
  interrupt: (index: number) => rewrite((session) => session.interrupt(index)),
  /** Changes keys of the scenario, and replays it to the cursor. */
  edit: (changes: Partial<Scenario>) => rewrite((session) => edit(session, changes)),
  /** Makes the text at `address` one of the scenario's files, and replays the run with it. */
  async fetchFile(name: string, address: string): Promise<Result<void>> {
    const { session: asker } = player;
    try {
      const text = await fetchText(address);
      if (player.session !== asker) return { error: 'Another scenario has been opened meanwhile.' };
      return await rewrite((session) => edit(session, { files: { ...session.scenario.files, [name]: text } }));
    } catch (error) {
      return {
        error:
          error instanceof InputError ? error.message : 'The server did not answer, or does not let web pages read it.',
      };
    }
  },
  configuration: async () => (await loaded(loadConfiguring())).configurationOf(player.session.scenario),
  async setOption(option: Option, value: string) {
    const { withOption } = await loaded(loadConfiguring());
    return rewrite((session) => edit(session, withOption(session.scenario, option, value)));
  },
  dropStepsAfter: (time: number) =>
    rewrite((session) =>
      edit(session, { steps: session.scenario.steps?.filter(({ at }) => milliseconds(at) <= time) }),
    ),
  /** Back to the scenario as it was opened. It can be undone. */
  revert: () =>
    rewrite((session) => {
      const { original } = session.history;
      session.edit(original);
      if (!original.challenge) return replay(session);
      player.pause();
      player.seek(durationOf(original));
    }),
  /** Undoes every change to a challenge itself, and keeps the student's steps. */
  async restoreChallenge() {
    const { unaltered } = await loadJudging();
    return rewrite((session) => session.edit(unaltered(session.scenario, session.history.original)));
  },
  undo: () => rewrite((session) => session.undo()),
  redo: () => rewrite((session) => session.redo()),

  ...drafting(() => player.session),
  ...checking,
  ...judging,
  ...sweeping,
  ...comparing,
};

async function openFolders(picked: Picked[]) {
  const { readRepository } = await loaded((await later()).loadRepository());
  return change(() => {
    start(new Session(readRepository(entriesOf(picked)).scenario), 0, false);
    player.playing = true;
    return { scenario: latest, time: 0 };
  });
}

function edit(session: Session, changes: Partial<Scenario>): void {
  session.edit(checkScenario({ ...session.scenario, ...changes }));
  if (player.pausesAt !== undefined) player.pausesAt = durationOf(session.scenario);
}

function replay(session: Session): void {
  player.seek(0);
  player.pausesAt = durationOf(session.scenario);
  player.playing = !player.isAtNote;
}

onRecovery(() => {
  player.startOver();
  cache.expire();
  postMessage({});
});
expose(engine);
