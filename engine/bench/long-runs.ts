import { HOUR, MINUTE } from '../kernel/task.ts';
import type { Scenario } from '../scenario/format.ts';
import { Simulation } from '../simulation/simulation.ts';
import { heap, playUntilAvailable, round, type Row, seconds, timed } from './measure.ts';
import { applying, deployment, EVERY_MINUTE } from './workloads.ts';

export async function settledDay(): Promise<Row[]> {
  const livenessProbe = { tcpSocket: { port: 8080 } };
  const simulation = new Simulation(applying([deployment('web', 1000, { livenessProbe })], { nodes: 30 }));
  const creating = await timed(() => {
    playUntilAvailable(simulation);
    simulation.runUntil(simulation.reached + MINUTE);
  });
  const day = await timed(() => simulation.runUntil(simulation.reached + 24 * HOUR));
  const figure = `${round(day.cpu / creating.cpu)}× the CPU of creating it (${seconds(day.cpu)} against ${seconds(creating.cpu)})`;
  return [{ work: '1,000 settled pods with probes, for 24 hours', figure, target: '1×', met: day.cpu < creating.cpu }];
}

export const cronWeek = (): Promise<Row[]> =>
  inQuarters('A CronJob every minute, for a week', applying([EVERY_MINUTE]), 7 * 24 * HOUR);

export function crashingDay(): Promise<Row[]> {
  const scenario = applying([deployment('web', 100)], { images: { web: { exitsAfter: '3s', exitCode: 1 } } });
  return inQuarters('100 crash-looping pods, for a day', scenario, 24 * HOUR);
}

async function inQuarters(work: string, scenario: Scenario, length: number): Promise<Row[]> {
  const simulation = new Simulation(scenario);
  const times: number[] = [];
  const heaps: number[] = [];
  for (const quarter of [1, 2, 3, 4]) {
    times.push((await timed(() => simulation.runUntil((quarter * length) / 4))).cpu);
    heaps.push(heap());
  }
  const [first = 0, second = 0, third = 0, fourth = 0] = times;
  const slowing = (third + fourth) / (first + second);
  const growth = Math.max(...heaps.slice(2)) / Math.max(...heaps.slice(0, 2));
  return [
    {
      work,
      figure: `${seconds(first + second + third + fourth)}; the second half takes ${round(slowing)}× the first`,
      target: 'linear',
      met: slowing < 1.25,
    },
    {
      work: '  its heap after each quarter',
      figure: `${heaps.join(', ')} MB: ${round(growth)}×`,
      target: 'levels off',
      met: growth < 1.25,
    },
  ];
}
