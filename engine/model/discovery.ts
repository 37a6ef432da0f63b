import { Release } from '../config/releases.ts';
import { type GroupKind, groupKindOf, groupOf, type TypeMeta, withGroup } from './group-kind.ts';
import type { Target } from './meta.ts';
import type { ScalePaths } from './scale.ts';

export interface Resource {
  groupKind: GroupKind;
  kind: string;
  /** As in a URL: `deployments`. */
  plural: string;
  /** If it may differ from the kind in lower case. */
  singular?: string;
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
  /** The custom kinds that have, or once had, a definition. Nothing is guessed about these. */
  protected readonly defined = new Set<GroupKind>();
  /** The `apiVersion`s whose APIService is down, in order. */
  unavailable: readonly string[] = [];

  constructor(readonly release: Release) {}

  all(): Resource[] {
    const all = [...this.resources.values()];
    if (this.unavailable.length === 0) return all;
    return all.filter(({ versions }) => !versions.every((version) => this.unavailable.includes(version)));
  }

  /** Of one group, or of all. */
  apiServicesDown(group?: string): Target[] {
    return this.unavailable
      .filter((version) => group === undefined || groupOf(version) === group)
      .map((version) => ({ kind: 'APIService', key: version.split('/').toReversed().join('.') }));
  }

  /** The error that a client's discovery ends with, beside what it has found. */
  failure(): string | undefined {
    if (this.unavailable.length === 0) return undefined;
    const causes = this.unavailable.map((version) =>
      this.release.has('aggregatedDiscovery')
        ? `${version}: stale GroupVersion discovery: ${version}`
        : `${version}: the server is currently unable to handle the request`,
    );
    return `unable to retrieve the complete list of server APIs: ${causes.join(', ')}`;
  }

  byKind(kind: GroupKind): Resource | undefined {
    return this.resources.get(kind);
  }

  /** Whether the kind's definition has been deleted, or serves no version. */
  isRetired(kind: GroupKind): boolean {
    return this.defined.has(kind) && !this.resources.has(kind);
  }

  /** The resource that a manifest is sent to, if there is one. A custom kind needs no definition. */
  mappingFor({ apiVersion, kind }: Required<TypeMeta>): Resource | undefined {
    if (this.unavailable.includes(apiVersion)) return undefined;
    const groupKind = groupKindOf({ apiVersion, kind });
    const known = this.byKind(groupKind);
    if (known) return known.isGuessed ? known : inVersion(known, apiVersion);
    const [group, plural] = [groupOf(apiVersion), pluralOf(kind)];
    // A built-in kind's name in another of Kubernetes' own groups is a mistake, and so is a near miss of a known kind.
    const isMistake =
      (group.endsWith('.k8s.io') && this.byKind(kind)) ||
      this.all().some((other) => other.group === group && other.plural === plural);
    if (groupKind === kind || !/^[A-Z]\w*$/.test(kind) || isMistake || this.defined.has(groupKind)) return undefined;
    const names = { groupKind, kind, group, plural, shortNames: [], categories: [] };
    return { ...names, versions: [apiVersion], namespaced: !kind.startsWith('Cluster'), isGuessed: true };
  }

  /** By a name as people type it: `deploy`, `Deployment`, `deployments.apps`, `deployments.v1.apps`. Built-in kinds come first. */
  find(typed: string): Resource | undefined {
    const [name = '', ...rest] = typed.toLowerCase().split('.');
    const named = this.all().filter(
      ({ plural, singular, kind, shortNames }) =>
        plural === name || singular === name || shortNames.includes(name) || kind.toLowerCase() === name,
    );
    const inGroup = (group: string): Resource | undefined =>
      named.find((resource) => resource.group === group) ?? named.find((resource) => resource.group.startsWith(group));
    const [version = '', ...group] = rest;
    const versioned = /^v\d/.test(version) ? inGroup(group.join('.')) : undefined;
    if (!versioned) return inGroup(rest.join('.'));
    return this.defined.has(versioned.groupKind) ? inVersion(versioned, `${versioned.group}/${version}`) : versioned;
  }

  /** As error messages name a kind: `deployments.apps`. */
  qualified(kind: GroupKind): string {
    const resource = this.byKind(kind);
    return resource ? withGroup(resource.plural, resource.group) : kind;
  }
}

/** Undefined if that version is not served. A custom resource gets it first, since its versions answer differently. */
function inVersion(resource: Resource, apiVersion: string): Resource | undefined {
  const { versions, groupKind, kind } = resource;
  if (!versions.includes(apiVersion)) return undefined;
  if (groupKind === kind || versions[0] === apiVersion) return resource;
  return { ...resource, versions: [apiVersion, ...versions.filter((other) => other !== apiVersion)] };
}

export function pluralOf(kind: string): string {
  const name = kind.toLowerCase();
  if (['s', 'x', 'ch', 'sh'].some((end) => name.endsWith(end))) return `${name}es`;
  return name.endsWith('y') && !'aeiou'.includes(name.at(-2) ?? '-') ? `${name.slice(0, -1)}ies` : `${name}s`;
}
