import { groupKindOf } from '../../model/group-kind.ts';
import { compareText } from '../../util/json.ts';
import type { Discovery } from '../../model/discovery.ts';
import type { ApiObject, Condition } from '../../model/types/index.ts';

/** A terminating namespace's conditions, given what is still in it. */
export function conditionsFor(remaining: ApiObject[], discovery: Discovery): Condition[] {
  const resources = tally(
    remaining.map(groupKindOf).map((kind) => `${discovery.byKind(kind)?.plural}.${discovery.byKind(kind)?.group}`),
    'has',
  );
  const finalizers = tally(
    remaining.flatMap(({ metadata }) => metadata.finalizers ?? []),
    'in',
  );
  return [
    fine('NamespaceDeletionDiscoveryFailure', 'ResourcesDiscovered', 'All resources successfully discovered'),
    fine(
      'NamespaceDeletionGroupVersionParsingFailure',
      'ParsedGroupVersions',
      'All legacy kube types successfully parsed',
    ),
    fine(
      'NamespaceDeletionContentFailure',
      'ContentDeleted',
      'All content successfully deleted, may be waiting on finalization',
    ),
    resources
      ? {
          type: 'NamespaceContentRemaining',
          status: 'True',
          reason: 'SomeResourcesRemain',
          message: `Some resources are remaining: ${resources}`,
        }
      : fine('NamespaceContentRemaining', 'ContentRemoved', 'All content successfully removed'),
    finalizers
      ? {
          type: 'NamespaceFinalizersRemaining',
          status: 'True',
          reason: 'SomeFinalizersRemain',
          message: `Some content in the namespace has finalizers remaining: ${finalizers}`,
        }
      : fine('NamespaceFinalizersRemaining', 'ContentHasNoFinalizers', 'All content-preserving finalizers finished'),
  ];
}

const fine = (type: string, reason: string, message: string): Condition => ({ type, status: 'False', reason, message });

function tally(names: string[], link: string): string {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts]
    .map(([name, count]) => `${name} ${link} ${count} resource instances`)
    .toSorted(compareText)
    .join(', ');
}
