import { Release } from '../config/releases.ts';
import { Discovery, pluralOf, type Resource } from '../model/discovery.ts';
import { pathSegment } from '../model/formats.ts';
import { groupOf } from '../model/meta.ts';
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

  /** Objects are stored by kind alone, so a custom kind cannot take the name of a built-in one. */
  private isCustom(kind: string, group: string): boolean {
    const isBuiltInGroup = BUILT_IN.some(({ served }) => served.some(([version]) => groupOf(version) === group));
    return group.includes('.') && !isBuiltInGroup && /^[A-Z]\w*$/.test(kind) && !builtInKind({ apiVersion: '', kind });
  }

  private add(kind: string, [preferred, ...others]: string[], traits: Partial<Resource>): void {
    if (!preferred) return;
    const { plural = pluralOf(kind), shortNames = [], categories = [], namespaced = true, scale } = traits;
    const versions = [preferred, ...others] as const;
    this.resources.set(kind, {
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
