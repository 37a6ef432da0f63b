import type { Collection, Index } from '../../api/collection.ts';
import { matches } from '../../api/labels.ts';
import type { ApiObject, LabelSelector } from '../../api/types/index.ts';

/** Gives a function that finds the objects whose selectors match a pod, without visiting the others. */
export function selecting<T extends ApiObject>(
  objects: Collection<T>,
  selectorOf: (object: T) => LabelSelector | undefined,
): (pod: ApiObject) => T[] {
  const byFirstLabel: Index<T> = (object) => {
    const [label] = Object.entries(selectorOf(object)?.matchLabels ?? {});
    return filing(object, label);
  };
  return (pod) => {
    if (objects.size === 0) return [];
    const { labels = {} } = pod.metadata;
    return [undefined, ...Object.entries(labels)]
      .flatMap((label) => objects.by(byFirstLabel, filing(pod, label)))
      .filter((object) => matches(selectorOf(object), labels));
  };
}

const filing = ({ metadata }: ApiObject, label?: [string, string]): string =>
  `${metadata.namespace}/${label?.join('=') ?? ''}`;
