import { isSidecar } from '../../../model/pods.ts';
import type { Container, PodSpec, PodStatus } from '../../../model/types/index.ts';
import type { Process } from '../../runtime/process.ts';
import type { Sandbox } from '../../runtime/sandbox.ts';

/** Whether the restart policy wants another run after this one, which has exited. */
export function shouldRestart(spec: PodSpec, container: Container, { exit }: Process): boolean {
  if (!exit) return false;
  if (isSidecar(container)) return true;
  if (spec.restartPolicy === 'Never') return false;
  return exit.code !== 0 || (spec.restartPolicy !== 'OnFailure' && !isInit(spec, container));
}

/** The phase, leaving aside that sidecars may still have to be stopped. */
export function phaseOfContainers(
  spec: PodSpec,
  sandbox: Sandbox,
  policy: PodSpec['restartPolicy'],
): PodStatus['phase'] {
  if (spec.initContainers && !isInitialized(spec, sandbox)) {
    for (const container of spec.initContainers) {
      const code = sandbox.latest(container.name)?.exit?.code;
      if (!isSidecar(container) && code !== 0) return code !== undefined && policy === 'Never' ? 'Failed' : 'Pending';
    }
  }
  const processes = spec.containers.map(({ name }) => sandbox.latest(name));
  if (processes.includes(undefined)) return 'Pending';
  if (processes.some((process) => !process?.exit) || (policy !== 'Never' && policy !== 'OnFailure')) return 'Running';
  if (processes.every((process) => process?.exit?.code === 0)) return 'Succeeded';
  return policy === 'Never' ? 'Failed' : 'Running';
}

/** An init container that runs to its end, which a sidecar does not. */
export const isInit = ({ initContainers }: PodSpec, container: Container): boolean =>
  initContainers !== undefined && !isSidecar(container) && initContainers.some(({ name }) => name === container.name);

/** Once a main container has been started, no init container runs again until the next reboot. */
export const isInitialized = (spec: PodSpec, sandbox: Sandbox): boolean =>
  spec.containers.some(({ name }) => sandbox.current(name));
