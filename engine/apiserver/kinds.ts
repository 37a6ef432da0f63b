import type { Release } from '../config/releases.ts';
import { isList, valueAt } from '../util/json.ts';
import { BUILT_IN, IN_ALL, pluralOf } from './resources.ts';
import type { Draft } from '../model/types/index.ts';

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
  /** Whether `kubectl get all` lists it. */
  inAll: boolean;
}

/** The kinds that a release serves, and the custom kinds that the cluster has seen. */
export class Discovery {
  private readonly resources = new Map<string, Resource>();
  private readonly builtInKinds = new Set<string>();

  constructor(readonly release: Release) {
    for (const [versions, kinds] of BUILT_IN) {
      const served = versions
        .filter(([, since, until]) => (!since || release.has(since)) && !(until && release.has(until)))
        .map(([apiVersion]) => apiVersion);
      for (const entry of kinds.split(/\s+/)) {
        const [name = '', ...shortNames] = entry.split(':');
        const kind = name.replace('*', '');
        this.builtInKinds.add(kind);
        this.add(kind, served, { shortNames, namespaced: name === kind });
      }
    }
  }

  /** Registers the kind that a CustomResourceDefinition defines, and a custom kind even without its definition. */
  learnFrom({ kind, apiVersion, spec }: Draft): void {
    if (kind !== 'CustomResourceDefinition') {
      const known = this.byKind(kind);
      if (known?.versions.includes(apiVersion) || !this.isCustom(kind, groupOf(apiVersion))) return;
      return this.add(
        kind,
        [...(known?.versions ?? []), apiVersion],
        known ?? { namespaced: !kind.startsWith('Cluster') },
      );
    }
    const [defined = '', plural] = ['kind', 'plural'].flatMap((name) => textsIn(valueAt(spec, 'names', name)));
    const [group = ''] = textsIn(valueAt(spec, 'group'));
    const listed = valueAt(spec, 'versions');
    const versions = textsIn(
      isList(listed) ? listed.map((version) => valueAt(version, 'name')) : valueAt(spec, 'version'),
    );
    if (!plural || !this.isCustom(defined, group)) return;
    this.add(
      defined,
      versions.map((version) => `${group}/${version}`),
      {
        plural,
        shortNames: textsIn(valueAt(spec, 'names', 'shortNames')),
        namespaced: valueAt(spec, 'scope') !== 'Cluster',
      },
    );
  }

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
    return resource ? [resource.plural, resource.group].filter(Boolean).join('.') : kind;
  }

  /** Objects are stored by kind alone, so a custom kind cannot take the name of a built-in one. */
  private isCustom(kind: string, group: string): boolean {
    const isBuiltInGroup = BUILT_IN.some(([versions]) => versions.some(([version]) => groupOf(version) === group));
    return group.includes('.') && !isBuiltInGroup && /^[A-Z]\w*$/.test(kind) && !this.builtInKinds.has(kind);
  }

  private add(kind: string, [preferred, ...others]: string[], traits: Partial<Resource>): void {
    if (!preferred) return;
    const { plural = pluralOf(kind), shortNames = [], namespaced = true } = traits;
    const versions = [preferred, ...others] as const;
    const group = groupOf(preferred);
    this.resources.set(kind, { kind, plural, shortNames, namespaced, group, versions, inAll: IN_ALL.test(kind) });
  }
}

const groupOf = (apiVersion: string): string => apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));

const textsIn = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');
