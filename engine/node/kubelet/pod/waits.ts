import { conditionOf, controllerOf, isKind, targetOf } from '../../../model/meta.ts';
import { isSidecar } from '../../../model/pods.ts';
import type { Pod } from '../../../model/types/index.ts';
import type { Cure, Waiting } from '../../../journal/entries.ts';
import { commandName } from '../../../model/command-name.ts';
import type { Process } from '../../runtime/process.ts';
import { isInit } from './lifecycle.ts';
import type { PodWorker } from './worker.ts';
import { explainProbes } from '../prober/explain.ts';

/** What keeps a pod that is meant to run from being ready and well. */
export function explainPod(worker: PodWorker): Waiting | undefined {
  const { pod, sandbox, setbacks, status } = worker;
  if (setbacks) for (const { explanation } of setbacks.values()) return explanation;
  for (const process of sandbox.processes) {
    if (process.exit) continue;
    const { name } = process.spec;
    if (isInit(pod.spec, process.spec))
      return awaitExit(pod, process, `Nothing else starts until init container ${name} succeeds.`);
    if (process.isEndless && !isSidecar(process.spec) && isKind(controllerOf(pod), 'Job'))
      return awaitExit(pod, process, `Its Job waits for container ${name} to exit.`);
    const because = explainProbes(worker.probes, process);
    if (!because) continue;
    const run = `pod recover ${commandName(targetOf(pod))}`;
    return { because, cures: process.hung ? [{ label: 'Let it recover', run }] : undefined };
  }
  const ready = conditionOf(status, 'Ready');
  if (ready?.reason !== 'ReadinessGatesNotReady') return undefined;
  return { because: `Its containers are ready, but a readiness gate is not: ${ready.message}` };
}

export const logsCure = (pod: Pod, container: string): Cure => ({
  label: 'Read what it logged',
  run: `kubectl logs ${commandName(targetOf(pod))} -c ${container}`,
});

function awaitExit(pod: Pod, { isEndless, spec: { image } }: Process, because: string): Waiting {
  if (!isEndless) return { because };
  const run = `image ${image} exitsAfter=5s && kubectl delete ${commandName(targetOf(pod))}`;
  return {
    because: `${because} It never will: the entry for the image ${image} has no exitsAfter.`,
    cures: [{ label: 'Let new pods finish, and delete this one', run }],
  };
}
