import { Release } from '../config/releases.ts';
import { type GroupKind, groupKindOf, groupOf, type TypeMeta, withGroup } from './group-kind.ts';
import type { ScalePaths } from './scale.ts';

export interface Resource {
  groupKind: GroupKind;
  kind: string;
  /** As in a URL: `deployments`. */
  plural: string;
  shortNames: readonly string[];
  namespaced: boolean;
  /** The API group of the preferred version. Empty for the core group. */
  group: string;
  /** The served `apiVersion`s, the preferred one first. */
  versions: readonly [string, ...string[]];
  /** Such as `all`, which `kubectl get` takes in place of a kind. */
  categories: readonly string[];
  scale?: ScalePaths;
  /** A custom kind without a definition. Its names and its scope are a guess, and it takes any version. */
  isGuessed?: boolean;
}

/** The kinds that a cluster serves, as its clients see them. */
export class Discovery {
  protected readonly resources = new Map<GroupKind, Resource>();

  constructor(readonly release: Release) {}

  all(): Resource[] {
    return [...this.resources.values()];
  }

  byKind(kind: GroupKind): Resource | undefined {
    return this.resources.get(kind);
  }

  /** The resource that a manifest is sent to, if there is one. A custom kind needs no definition. */
  mappingFor({ apiVersion, kind }: Required<TypeMeta>): Resource | undefined {
    const [group, groupKind] = [groupOf(apiVersion), groupKindOf({ apiVersion, kind })];
    const known = this.byKind(groupKind);
    if (known) return known.isGuessed || known.versions.includes(apiVersion) ? known : undefined;
    // A built-in kind's name in another of Kubernetes' own groups is a mistake.
    if (groupKind === kind || !/^[A-Z]\w*$/.test(kind) || (group.endsWith('.k8s.io') && this.byKind(kind)))
      return undefined;
    const names = { groupKind, kind, group, plural: pluralOf(kind), shortNames: [], categories: [] };
    return { ...names, versions: [apiVersion], namespaced: !kind.startsWith('Cluster'), isGuessed: true };
  }

  /** By a name as people type it: `deploy`, `Deployment`, `deployments.apps`, `deployments.v1.apps`. Built-in kinds come first. */
  find(typed: string): Resource | undefined {
    const [name = '', ...rest] = typed.toLowerCase().split('.');
    const named = this.all().filter(({ plural, kind, shortNames }) =>
      [plural, kind.toLowerCase(), ...shortNames].includes(name),
    );
    const group = rest.join('.').replace(/^v\d\w*\.?/, '');
    return (
      named.find((resource) => resource.group === group) ?? named.find((resource) => resource.group.startsWith(group))
    );
  }

  /** As error messages name a kind: `deployments.apps`. */
  qualified(kind: GroupKind): string {
    const resource = this.byKind(kind);
    return resource ? withGroup(resource.plural, resource.group) : kind;
  }
}

export function pluralOf(kind: string): string {
  const name = kind.toLowerCase();
  return /(s|x|ch|sh)$/.test(name) ? `${name}es` : `${name.replace(/(?<![aeiou])y$/, 'ie')}s`;
}
