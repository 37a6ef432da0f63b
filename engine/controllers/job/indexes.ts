// Indexed Jobs: sets of completion indexes, and what a pod carries of its index.
import type { Release } from '../../config/releases.ts';
import type { Container, Job, Pod, PodTemplate } from '../../model/types/index.ts';

const COMPLETION_INDEX = 'batch.kubernetes.io/job-completion-index';
const INDEX_VARIABLE = 'JOB_COMPLETION_INDEX';

export const isIndexed = ({ spec }: Job): boolean => spec.completionMode === 'Indexed';

/** Undefined if the pod has no index that the Job needs. */
export function indexOf(pod: Pod, { spec: { completions = 0 } }: Job): number | undefined {
  const index = Number(pod.metadata.annotations?.[COMPLETION_INDEX]);
  return Number.isInteger(index) && index >= 0 && index < completions ? index : undefined;
}

export const indexesOf = (pods: readonly Pod[], job: Job): number[] =>
  pods.map((pod) => indexOf(pod, job)).filter((index) => index !== undefined);

/** Reads `1,3-5`. Indexes that the Job has been scaled down past are dropped. */
export function parseIndexes(text: string | undefined, { spec: { completions = 0 } }: Job): number[] {
  const indexes: number[] = [];
  for (const [, first, last = first] of text?.matchAll(/(\d+)(?:-(\d+))?/g) ?? [])
    for (let index = Number(first); index <= Number(last) && index < completions; index++) indexes.push(index);
  return indexes;
}

export function formatIndexes(indexes: ReadonlySet<number>): string {
  const firsts = [...indexes].filter((index) => !indexes.has(index - 1)).toSorted((a, b) => a - b);
  const runFrom = (first: number): string => {
    let last = first;
    while (indexes.has(last + 1)) last++;
    return last === first ? `${first}` : `${first}${last === first + 1 ? ',' : '-'}${last}`;
  };
  return firsts.map(runFrom).join(',');
}

/** Gives the function that makes the template of one index. All of them share their containers. */
export function indexedTemplates(
  name: string,
  { metadata, spec }: PodTemplate,
  release: Release,
): (index: number, annotations?: Record<string, string>) => PodTemplate {
  const labelled = release.has('podIndexLabels');
  const fieldPath = `metadata.${labelled ? 'labels' : 'annotations'}['${COMPLETION_INDEX}']`;
  const variable = { name: INDEX_VARIABLE, valueFrom: { fieldRef: { apiVersion: 'v1', fieldPath } } };
  const withVariable = (container: Container): Container =>
    container.env?.some((other) => other.name === INDEX_VARIABLE)
      ? container
      : { ...container, env: [...(container.env ?? []), variable] };
  const containers = spec.containers.map(withVariable);
  const initContainers = spec.initContainers?.map(withVariable);
  return (index, annotations) => ({
    metadata: {
      ...metadata,
      labels: labelled ? { ...metadata?.labels, [COMPLETION_INDEX]: String(index) } : metadata?.labels,
      annotations: { ...metadata?.annotations, [COMPLETION_INDEX]: String(index), ...annotations },
    },
    spec: { ...spec, containers, initContainers, hostname: `${name}-${index}` },
  });
}
