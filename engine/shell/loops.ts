import type { Task } from '../kernel/task.ts';
import { Jump } from './errors.ts';
import type { Iteration } from './pace.ts';
import type { Process } from './process.ts';

/** Runs iterations until one gives undefined. After one that changes nothing, its repetitions are skipped. */
export function* repeat(shell: Process, iterate: () => Task<number | undefined>): Task<number> {
  const { pace } = shell.session;
  const outer = shell.iteration;
  let result = 0;
  let repeatsAt: number | undefined;
  // An outer loop cannot tell how long this one takes, so it must not skip iterations.
  pace.effects++;
  try {
    for (;;) {
      const iteration: Iteration = (shell.iteration = { sleeps: 0, slept: 0, repeatsAt });
      const { status, lastJob = 0 } = shell;
      const { input } = shell.io;
      const before = { effects: pace.effects, time: shell.scope.now, reads: input.reads };
      const outcome = yield* inLoop(iterate(), shell);
      if (outcome === undefined) return result;
      if (outcome === 'break') return 0;
      result = outcome;
      const isNewAndRunning = (job: Process): boolean => job.pid > lastJob && job.exitCode === undefined;
      const leftAJob = (shell.lastJob ?? 0) !== lastJob && [...shell.jobs.values()].some(isNewAndRunning);
      const isIdle =
        pace.effects === before.effects &&
        shell.status === status &&
        input.reads === before.reads &&
        shell.scope.now - before.time === iteration.slept &&
        !leftAJob;
      repeatsAt = isIdle && iteration.sleeps === 1 ? pace.effects : undefined;
      if (isIdle && iteration.slept === 0) yield* pace.park();
    }
  } finally {
    shell.iteration = outer;
  }
}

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

function* inLoop<Result>(iteration: Task<Result>, shell: Process): Task<Result | 0 | 'break'> {
  yield* shell.session.pace.throttle();
  shell.loops++;
  try {
    return yield* iteration;
  } catch (error) {
    if (!(error instanceof Jump) || error.kind === 'return' || error.kind === 'exit' || --error.value > 0) throw error;
    return error.kind === 'break' ? 'break' : 0;
  } finally {
    shell.loops--;
  }
}
