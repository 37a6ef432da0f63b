import { Release } from '../config/releases.ts';
import { Discovery, pluralOf, type Resource } from '../model/discovery.ts';
import { pathSegment } from '../model/formats.ts';
import { groupKindOf, groupOf } from '../model/group-kind.ts';
import { isKind } from '../model/meta.ts';
import type { ApiObject, Draft } from '../model/types/index.ts';
import { isList, valueAt } from '../util/json.ts';
import { BUILT_IN, builtInKind } from './kinds/index.ts';
import { isCurrent, type Kind } from './kinds/kind.ts';

/** The kinds that a server serves, with their rules: those of its release, and the custom kinds that it has seen. */
export class Catalog extends Discovery {
  constructor(release: Release) {
    super(release);
    for (const { names, served, clusterScoped, scale } of BUILT_IN) {
      const versions = served.filter(([, since, until]) => isCurrent(release, since, until)).map(([name]) => name);
      const { kind, resource: plural, short: shortNames, categories } = names;
      this.add(kind, versions, { plural, shortNames, categories, namespaced: !clusterScoped, scale });
    }
  }

  rulesFor(object: Pick<ApiObject, 'apiVersion' | 'kind'>): Kind {
    return builtInKind(object) ?? CUSTOM;
  }

  /** Registers the kind that a CustomResourceDefinition defines, and a custom kind even without its definition. */
  learnFrom({ kind, apiVersion, spec }: Draft): void {
    if (!isKind({ apiVersion, kind }, 'CustomResourceDefinition')) {
      const known = this.byKind(groupKindOf({ apiVersion, kind }));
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

  /** A built-in kind's name in another of Kubernetes' own groups is a slip of the pen. */
  private isCustom(kind: string, group: string): boolean {
    const isMisplaced = group.endsWith('.k8s.io') && builtInKind({ kind }) !== undefined;
    return groupKindOf({ apiVersion: `${group}/`, kind }) !== kind && /^[A-Z]\w*$/.test(kind) && !isMisplaced;
  }

  private add(kind: string, [preferred, ...others]: string[], traits: Partial<Resource>): void {
    if (!preferred) return;
    const { plural = pluralOf(kind), shortNames = [], categories = [], namespaced = true, scale } = traits;
    const versions = [preferred, ...others] as const;
    const groupKind = groupKindOf({ apiVersion: preferred, kind });
    this.resources.set(groupKind, {
      groupKind,
      kind,
      plural,
      shortNames,
      categories,
      namespaced,
      group: groupOf(preferred),
      versions,
      scale,
    });
  }
}

const CUSTOM: Kind = { names: { kind: '' }, served: [], storedOnly: true, nameFormat: pathSegment };

const textsIn = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');
