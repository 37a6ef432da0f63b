import type { Collection } from '../api/collection.ts';
import type { Context } from '../api/context.ts';
import { ApiError } from '../api/errors.ts';
import { ApiServer } from '../api/server.ts';
import { Store } from '../api/store.ts';
import type { ObjectOf } from '../api/types/index.ts';
import type { Connection } from '../client/connection.ts';
import { Journal } from '../history/journal.ts';
import type { Moment } from '../history/moment.ts';
import { Clock } from '../kernel/clock.ts';
import { Random } from '../kernel/random.ts';
import { Scope } from '../kernel/scope.ts';
import { SECOND } from '../kernel/task.ts';
import { isReadOnly, kubectl } from '../kubectl/index.ts';
import { simpleCommands, start } from '../shell/index.ts';
import { whyProgram } from './why.ts';

const PATIENCE = 2 * SECOND;
const CHANGING = new Set(['node', 'pod', 'image', 'load', 'control-plane']);

export interface Glimpse {
  stdout: string;
  stderr: string;
  /** Absent for a command that would go on waiting, such as `get -w`. */
  exitCode?: number;
  /** The kinds that it read. */
  kinds: Set<string>;
}

export function onlyReads(command: string): boolean {
  const changes = ([name = '', ...args]: string[]): boolean =>
    CHANGING.has(name) || (['kubectl', 'k'].includes(name) && !isReadOnly(args));
  return !simpleCommands(command)?.some(changes);
}

/** Runs a command against a frozen moment, on a clock of its own. The run that the moment belongs to notices nothing. */
export function peek(command: string, moment: Moment, live: Connection, files: ReadonlyMap<string, string>): Glimpse {
  const clock = new Clock(moment.now);
  const context = {
    release: live.release,
    random: new Random(0, 1),
    scope: new Scope(clock),
    journal: new Journal(clock, moment.now),
  };
  const glimpse: Glimpse = { stdout: '', stderr: '', kinds: new Set() };
  const server = new ApiServer(context, new FrozenStore(context, moment, glimpse.kinds));
  for (const [node, endpoint] of moment.objects === live.server.store ? live.server.kubelets : [])
    server.kubelets.set(node, endpoint);
  const program = kubectl({ ...context, server });
  const running = start(['sh', '-c', command], {
    scope: context.scope,
    files: new Map(files),
    random: context.random.stream('shell'),
    programs: new Map([
      ['kubectl', program],
      ['k', program],
      ['why', whyProgram(live, () => moment)],
    ]),
    out: (text) => (glimpse.stdout += text),
    err: (text) => (glimpse.stderr += text),
  });
  context.scope.spawn(
    (function* () {
      glimpse.exitCode = yield* running.wait();
    })(),
  );
  clock.runUntil(moment.now + PATIENCE, 100_000);
  context.scope.close();
  return glimpse;
}

class FrozenStore extends Store {
  constructor(
    context: Context,
    private readonly moment: Moment,
    private readonly read: Set<string>,
  ) {
    super(context);
  }

  override kinds(): string[] {
    return this.moment.objects.kinds();
  }

  override of<Kind extends string>(kind: Kind): Collection<ObjectOf<Kind>> {
    this.read.add(kind);
    return this.moment.objects.of(kind);
  }

  override commit(): never {
    throw new ApiError('Forbidden', 'only commands that read can run here');
  }
}
