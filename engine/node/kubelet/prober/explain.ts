import type { Process } from '../../runtime/process.ts';
import type { ProbeManager } from './manager.ts';

const CONSEQUENCES = {
  startup: 'It is not ready until that passes, and is killed',
  liveness: 'It is killed',
  readiness: 'It is not ready',
};

/** Which probe keeps a process from being ready and well, and what will follow. */
export function explainProbes(probes: ProbeManager, process: Process): string | undefined {
  for (const kind of ['startup', 'liveness', 'readiness'] as const) {
    const probe = probes.find(process, kind);
    if (!probe) continue;
    const { answer, verdict, spec } = probe;
    if ((verdict === 'success' || kind === 'liveness') && (!answer || answer.result === 'success')) continue;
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
