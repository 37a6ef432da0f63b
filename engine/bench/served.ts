import { Simulation } from '../simulation/simulation.ts';
import { act, playUntilAvailable, round, type Row, seconds, timed } from './measure.ts';
import { applying, companions, deployment, PODS_PER_NODE } from './workloads.ts';

/** One workload as production has it, where several controllers count the same pods. */
export async function servedDeployment(): Promise<Row[]> {
  await costPerPod(500);
  const [small, large] = [await costPerPod(500), await costPerPod(5000)];
  return [
    {
      work: 'Create and roll 5,000 replicas with a Service, a budget and a quota',
      figure: `${seconds(large * 5000)}; each pod ${round(large / small)}× that of 500 replicas`,
    },
  ];
}

async function costPerPod(replicas: number): Promise<number> {
  const objects = [...companions('web'), deployment('web', replicas)];
  const { wall } = await timed(() => {
    const simulation = new Simulation(applying(objects, { nodes: Math.ceil(replicas / PODS_PER_NODE) }));
    playUntilAvailable(simulation);
    act(simulation, 'kubectl set image deployment/web app=web:2');
    playUntilAvailable(simulation);
  });
  return wall / replicas;
}
