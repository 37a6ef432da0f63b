import { Release } from '../config/releases.ts';
import { withGroup } from './meta.ts';
import type { ScalePaths } from './scale.ts';

export interface Resource {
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
  protected readonly resources = new Map<string, Resource>();

  constructor(readonly release: Release) {}

  all(): Resource[] {
    return [...this.resources.values()];
  }

  byKind(kind: string): Resource | undefined {
    return this.resources.get(kind);
  }

  /** By a name as people type it: `deploy`, `Deployment`, `deployments.apps`, `deployments.v1.apps`. */
  find(typed: string): Resource | undefined {
    const [name = '', ...rest] = typed.toLowerCase().split('.');
    const group = rest.join('.').replace(/^v\d\w*\.?/, '');
    return this.all().find(
      (resource) =>
        [resource.plural, resource.kind.toLowerCase(), ...resource.shortNames].includes(name) &&
        resource.group.startsWith(group),
    );
  }

  /** As error messages name a kind: `deployments.apps`. */
  qualified(kind: string): string {
    const resource = this.byKind(kind);
    return resource ? withGroup(resource.plural, resource.group) : kind;
  }
}

export function pluralOf(kind: string): string {
  const name = kind.toLowerCase();
  return /(s|x|ch|sh)$/.test(name) ? `${name}es` : `${name.replace(/(?<![aeiou])y$/, 'ie')}s`;
}
