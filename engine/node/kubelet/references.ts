import { referenceTo } from '../../model/meta.ts';
import type { Container, ObjectReference, Pod } from '../../model/types/index.ts';
import { remembering } from '../../util/memoize.ts';

/** As upstream's messages name a pod. */
export const formatPod = ({ metadata: { name, namespace, uid } }: Pod): string => `${name}_${namespace}(${uid})`;

/** What an event about a container refers to. */
export function containerReference(pod: Pod, { name }: Container): ObjectReference {
  const isMain = pod.spec.containers.some((container) => container.name === name);
  return referenceTo(pod, isMain ? pathOfContainer(name) : `spec.initContainers{${name}}`);
}

const pathOfContainer = remembering((name: string) => `spec.containers{${name}}`);
