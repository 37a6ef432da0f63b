import type { Task } from '../kernel/task.ts';
import { Jump } from './errors.ts';
import type { Turn } from './pace.ts';
import type { Process } from './process.ts';

/** Takes turns until one gives undefined. When a turn changes nothing, the ones that would repeat it are skipped. */
export function* repeat(shell: Process, takeTurn: () => Task<number | undefined>): Task<number> {
  const { pace } = shell.session;
  const outer = shell.turn;
  let result = 0;
  let repeatsAt: number | undefined;
  // The loop around this one cannot tell how long it takes.
  pace.effects++;
  try {
    for (;;) {
      const turn: Turn = (shell.turn = { sleeps: 0, slept: 0, repeatsAt });
      const { status, lastJob: job, io } = shell;
      const before = { effects: pace.effects, time: shell.scope.now, reads: io.input.reads, status, job };
      const outcome = yield* inLoop(takeTurn(), shell);
      if (outcome === undefined) return result;
      if (outcome === 'break') return 0;
      result = outcome;
      const leftAJob = shell.lastJob !== before.job && [...shell.jobs.values()].some(isRunningSince(before.job));
      const isIdle =
        pace.effects === before.effects &&
        shell.status === before.status &&
        io.input.reads === before.reads &&
        shell.scope.now - before.time === turn.slept &&
        !leftAJob;
      repeatsAt = isIdle && turn.sleeps === 1 ? pace.effects : undefined;
      if (isIdle && turn.slept === 0) yield* pace.park();
    }
  } finally {
    shell.turn = outer;
  }
}

const isRunningSince =
  (pid = 0) =>
  (job: Process): boolean =>
    job.pid > pid && job.exitCode === undefined;

export function* forEach(shell: Process, name: string, values: string[], body: () => Task<number>): Task<number> {
  let result = 0;
  for (const value of values) {
    shell.assign(name, value);
    const outcome = yield* inLoop(body(), shell);
    if (outcome === 'break') return 0;
    result = outcome;
  }
  return result;
}

function* inLoop<Result>(turn: Task<Result>, shell: Process): Task<Result | 0 | 'break'> {
  yield* shell.session.pace.throttle();
  shell.loops++;
  try {
    return yield* turn;
  } catch (error) {
    if (!(error instanceof Jump) || error.kind === 'return' || error.kind === 'exit' || --error.value > 0) throw error;
    return error.kind === 'break' ? 'break' : 0;
  } finally {
    shell.loops--;
  }
}
