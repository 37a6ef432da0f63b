import { formatDuration } from '../kernel/duration.ts';
import { SECOND } from '../kernel/task.ts';
import type { Simulation } from '../simulation/simulation.ts';
import { LIMITS } from '../util/limits.ts';

/** One line of the benchmark. `met` is absent for a figure that has no target. */
export interface Row {
  work: string;
  figure: string;
  target?: string;
  met?: boolean;
}

/** Milliseconds of CPU, on all of the process's threads, and of the wall clock. */
export async function timed(work: () => unknown): Promise<{ cpu: number; wall: number }> {
  const [usage, start] = [process.cpuUsage(), performance.now()];
  await work();
  const { user, system } = process.cpuUsage(usage);
  return { cpu: (user + system) / 1000, wall: performance.now() - start };
}

/** Megabytes that are still in use after a full collection. */
export function heap(): number {
  globalThis.gc?.();
  return Math.round(process.memoryUsage().heapUsed / 1e6);
}

export const percentile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? 0;

export const round = (value: number): number => Number(value.toPrecision(3));
export const seconds = (milliseconds: number): string => `${round(milliseconds / 1000)} s`;

export function act(simulation: Simulation, run: string): void {
  const step = simulation.addStep({ at: formatDuration(simulation.reached + 1), run });
  while (step.exitCode === undefined) simulation.runUntil(simulation.reached + SECOND);
  if (step.exitCode !== 0) throw new Error(`${run}: ${step.stderr}`);
}

/** Plays on until every Deployment has all its pods updated and available. */
export function playUntilAvailable(simulation: Simulation): void {
  const deployments = simulation.present().objects.of('Deployment');
  const isDone = (): boolean =>
    simulation.steps.every(({ exitCode }) => exitCode === 0) &&
    deployments
      .all()
      .every(
        ({ metadata, spec, status }) =>
          status.observedGeneration === metadata.generation &&
          [status.replicas, status.updatedReplicas, status.availableReplicas].every((count) => count === spec.replicas),
      );
  do {
    if (simulation.reached >= LIMITS.runLength || simulation.stopped)
      throw new Error(simulation.stopped?.reason ?? 'the Deployments never became available');
    simulation.runUntil(simulation.reached + 10 * SECOND);
  } while (!isDone());
}
