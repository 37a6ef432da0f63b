import { groupKindOf } from '../../model/group-kind.ts';
import { compareText } from '../../util/json.ts';
import { countEach } from '../../util/totals.ts';
import type { Discovery } from '../../model/discovery.ts';
import type { ApiObject, Condition } from '../../model/types/index.ts';

/** A terminating namespace's conditions, given what is still in it. */
export function conditionsFor(remaining: ApiObject[], discovery: Discovery): Condition[] {
  const resources = describeCounts(
    remaining.map(groupKindOf).map((kind) => `${discovery.byKind(kind)?.plural}.${discovery.byKind(kind)?.group}`),
    'has',
  );
  const finalizers = describeCounts(
    remaining.flatMap(({ metadata }) => metadata.finalizers ?? []),
    'in',
  );
  return [
    noProblem('NamespaceDeletionDiscoveryFailure', 'ResourcesDiscovered', 'All resources successfully discovered'),
    noProblem(
      'NamespaceDeletionGroupVersionParsingFailure',
      'ParsedGroupVersions',
      'All legacy kube types successfully parsed',
    ),
    noProblem(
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
      : noProblem('NamespaceContentRemaining', 'ContentRemoved', 'All content successfully removed'),
    finalizers
      ? {
          type: 'NamespaceFinalizersRemaining',
          status: 'True',
          reason: 'SomeFinalizersRemain',
          message: `Some content in the namespace has finalizers remaining: ${finalizers}`,
        }
      : noProblem(
          'NamespaceFinalizersRemaining',
          'ContentHasNoFinalizers',
          'All content-preserving finalizers finished',
        ),
  ];
}

const noProblem = (type: string, reason: string, message: string): Condition => ({
  type,
  status: 'False',
  reason,
  message,
});

function describeCounts(names: string[], link: string): string {
  return [...countEach(names)]
    .map(([name, count]) => `${name} ${link} ${count} resource instances`)
    .toSorted(compareText)
    .join(', ');
}
