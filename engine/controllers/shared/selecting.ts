import type { Lister, Index } from '../../model/collection.ts';
import { matches } from '../../model/labels.ts';
import type { ApiObject, Labels, LabelSelector } from '../../model/types/index.ts';

/** Gives a function that finds the objects whose selectors match a pod, without visiting the others. */
export function selecting<T extends ApiObject>(
  objects: Lister<T>,
  selectorOf: (object: T) => LabelSelector | undefined,
): (pod: ApiObject) => readonly T[] {
  const byFirstLabel: Index<T> = (object) => {
    const [label] = Object.entries(selectorOf(object)?.matchLabels ?? {});
    return filing(object, label);
  };
  // The pods of one owner share their labels, and so the answer.
  const answers = new WeakMap<Labels, { revision: number; namespace: string | undefined; found: readonly T[] }>();
  return (pod) => {
    if (objects.size === 0) return [];
    const { labels = {}, namespace } = pod.metadata;
    const known = answers.get(labels);
    if (known?.revision === objects.revision && known.namespace === namespace) return known.found;
    const found = [undefined, ...Object.entries(labels)]
      .flatMap((label) => objects.by(byFirstLabel, filing(pod, label)))
      .filter((object) => matches(selectorOf(object), labels));
    answers.set(labels, { revision: objects.revision, namespace, found });
    return found;
  };
}

const filing = ({ metadata }: ApiObject, label?: [string, string]): string =>
  `${metadata.namespace}/${label?.join('=') ?? ''}`;
