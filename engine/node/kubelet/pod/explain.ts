import type { Waiting } from '../../../journal/entries.ts';
import { commandName } from '../../../model/command-name.ts';
import { conditionOf, controllerOf, isKind, targetOf } from '../../../model/meta.ts';
import { isSidecar } from '../../../model/pods.ts';
import type { Pod } from '../../../model/types/index.ts';
import type { Process } from '../../runtime/process.ts';
import type { ProbeManager } from '../prober/manager.ts';
import { isInit } from './lifecycle.ts';
import { explainProbeError } from './mistakes.lazy.ts';
import type { PodWorker } from './worker.ts';

const PROBE_KINDS = ['startup', 'liveness', 'readiness'] as const;

/** What keeps a pod that is meant to run from being ready and well. */
export function explainPod(worker: PodWorker): Waiting | undefined {
  const { sandbox, startErrors, status } = worker;
  if (worker.sandboxError) return worker.sandboxError;
  if (startErrors) for (const { explanation } of startErrors.values()) return explanation;
  for (let i = 0; i < sandbox.processes.length; i++) {
    const process = sandbox.processes[i];
    const waiting = process && !process.exit ? explainProcess(worker, process) : undefined;
    if (waiting) return waiting;
  }
  const ready = conditionOf(status, 'Ready');
  if (ready?.reason !== 'ReadinessGatesNotReady') return undefined;
  return { because: `Its containers are ready, but a readiness gate is not: ${ready.message}` };
}

function explainProcess({ pod, status, probes }: PodWorker, process: Process): Waiting | undefined {
  const { name } = process.spec;
  if (isInit(pod.spec, process.spec))
    return awaitExit(pod, process, `Nothing else starts until init container ${name} succeeds.`);
  if (process.isEndless && !isSidecar(process.spec) && isKind(controllerOf(pod), 'Job'))
    return awaitExit(pod, process, `Its Job waits for container ${name} to exit.`);
  const isWell = probes.allSucceed(process);
  if (!isWell)
    for (const kind of PROBE_KINDS) {
      const probe = probes.find(process, kind);
      if (probe?.answer?.isMistake) return explainProbeError(pod, process.spec, probe);
    }
  if (status.phase === 'Pending' && probes.find(process, 'startup')?.isHalted)
    return {
      because: `The kubelet gave up the startup probe of sidecar ${name} when it crashed, as the pod never restarts. Nothing after it will start.`,
      cures: [{ label: 'Delete the pod', run: `kubectl delete ${commandName(targetOf(pod))}` }],
    };
  const because = !isWell && explainProbes(probes, process);
  if (!because) return undefined;
  const run = `pod recover ${commandName(targetOf(pod))}`;
  return { because, cures: process.hung ? [{ label: 'Let it recover', run }] : undefined };
}

function awaitExit(pod: Pod, { isEndless, spec: { image } }: Process, because: string): Waiting {
  if (!isEndless) return { because };
  const run = `image ${image} exitsAfter=5s && kubectl delete ${commandName(targetOf(pod))}`;
  return {
    because: `${because} It never will: the entry for the image ${image} has no exitsAfter.`,
    cures: [{ label: 'Let new pods finish, and delete this one', run }],
  };
}

const CONSEQUENCES = {
  startup: 'It is not ready until that passes, and is killed',
  liveness: 'It is killed',
  readiness: 'It is not ready',
};

/** Which probe keeps a process from being ready and well, and what will follow. */
function explainProbes(probes: ProbeManager, process: Process): string | undefined {
  for (const kind of PROBE_KINDS) {
    const probe = probes.find(process, kind);
    if (!probe || probe.isSucceeding) continue;
    const { answer, verdict, spec } = probe;
    const subject = `The ${kind} probe of container ${process.spec.name}, made every ${spec.periodSeconds}s,`;
    if (answer && answer.result !== 'success') {
      const consequence =
        answer.result === 'error'
          ? 'That counts as neither success nor failure.'
          : kind === 'readiness' && verdict === 'failure'
            ? 'It is not ready until that passes.'
            : `${CONSEQUENCES[kind]} after ${spec.failureThreshold} failures in a row.`;
      return `${subject} ${answer.result === 'error' ? 'times out' : `fails (${answer.message.trim() || 'no output'})`}. ${consequence}`;
    }
    if (answer) return `${subject} has to pass ${spec.successThreshold} times in a row.`;
    return `${subject} has not been made yet${spec.initialDelaySeconds ? `. Its initial delay is ${spec.initialDelaySeconds}s` : ''}.`;
  }
  return undefined;
}
