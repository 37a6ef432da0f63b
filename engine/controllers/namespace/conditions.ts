import type { Discovery } from '../../model/discovery.ts';
import { groupKindOf } from '../../model/group-kind.ts';
import type { ApiObject, Condition } from '../../model/types/index.ts';
import { compareText } from '../../util/json.ts';
import { countEach } from '../../util/totals.ts';

/** The conditions of a terminating namespace: the type, and its reason and message while there is no problem. */
const ALL_CLEAR = [
  ['NamespaceDeletionDiscoveryFailure', 'ResourcesDiscovered', 'All resources successfully discovered'],
  ['NamespaceDeletionGroupVersionParsingFailure', 'ParsedGroupVersions', 'All legacy kube types successfully parsed'],
  [
    'NamespaceDeletionContentFailure',
    'ContentDeleted',
    'All content successfully deleted, may be waiting on finalization',
  ],
  ['NamespaceContentRemaining', 'ContentRemoved', 'All content successfully removed'],
  ['NamespaceFinalizersRemaining', 'ContentHasNoFinalizers', 'All content-preserving finalizers finished'],
] as const;

/** A terminating namespace's conditions, given what is still in it. */
export function conditionsFor(remaining: ApiObject[], discovery: Discovery): Condition[] {
  const kinds = remaining.map((object) => discovery.byKind(groupKindOf(object)));
  const resources = kinds.map((kind) => `${kind?.plural}.${kind?.group}`);
  const finalizers = remaining.flatMap(({ metadata }) => metadata.finalizers ?? []);
  return ALL_CLEAR.map(([type, reason, allClear]) => {
    if (type === 'NamespaceContentRemaining' && resources.length > 0) {
      const message = `Some resources are remaining: ${describeCounts(resources, 'has')}`;
      return { type, status: 'True', reason: 'SomeResourcesRemain', message };
    }
    if (type === 'NamespaceFinalizersRemaining' && finalizers.length > 0) {
      const message = `Some content in the namespace has finalizers remaining: ${describeCounts(finalizers, 'in')}`;
      return { type, status: 'True', reason: 'SomeFinalizersRemain', message };
    }
    return { type, status: 'False', reason, message: allClear };
  });
}

function describeCounts(names: string[], link: string): string {
  return [...countEach(names)]
    .map(([name, count]) => `${name} ${link} ${count} resource instances`)
    .toSorted(compareText)
    .join(', ');
}
