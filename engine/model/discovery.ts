import { Release } from '../config/releases.ts';
import { type GroupKind, withGroup } from './group-kind.ts';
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
