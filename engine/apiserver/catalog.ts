import { Release } from '../config/releases.ts';
import { Discovery, pluralOf, type Resource } from '../model/discovery.ts';
import { pathSegment } from '../model/formats.ts';
import { type GroupKind, groupKindOf, groupOf, type TypeMeta } from '../model/group-kind.ts';
import { isKind } from '../model/meta.ts';
import type { WatchRequest } from '../model/request.ts';
import type { Draft } from '../model/types/index.ts';
import { isList, textAt, valueAt } from '../util/json.ts';
import { BUILT_IN, builtInKind } from './kinds/index.ts';
import { isCurrent, type Kind, type Version } from './kinds/kind.ts';

const UNDEFINED: Kind = { names: { kind: '' }, served: [], storedOnly: true, nameFormat: pathSegment };

/** The server's side of discovery: it finds the resource that a request names, and the rules of each kind. */
export class Catalog extends Discovery {
  /** Also the built-in kinds that the release lacks, for a controller that a scenario switches on ahead of its time. */
  private readonly known = new Map<GroupKind, Resource>();
  /** By group, and then by plural. */
  private readonly addresses = new Map<string, Map<string, Resource>>();

  constructor(release: Release) {
    super(release);
    for (const rules of BUILT_IN) {
      const current = rules.served.filter(([, since, until]) => isCurrent(release, since, until));
      this.add(resourceOf(rules, current.length > 0 ? current : rules.served), current.length > 0);
    }
  }

  /** Where a component finds a kind. */
  addressOf(kind: GroupKind): Pick<Resource, 'groupKind' | 'group' | 'plural'> {
    return this.known.get(kind) ?? { groupKind: kind, group: '', plural: '' };
  }

  at({ group, resource: plural, apiVersion }: WatchRequest): Resource | undefined {
    const resource = this.addresses.get(group)?.get(plural);
    return resource && (!apiVersion || this.mappingFor({ apiVersion, kind: resource.kind })) ? resource : undefined;
  }

  rulesFor(object: TypeMeta): Kind {
    return builtInKind(object) ?? UNDEFINED;
  }

  /** Serves a custom kind from its first object on, and the kind that a CustomResourceDefinition defines. */
  learnFrom(object: Draft): void {
    const resource = this.mappingFor(object);
    if (resource?.isGuessed) this.add(resource);
    if (!isKind(object, 'CustomResourceDefinition')) return;
    const { spec } = object;
    const listed = valueAt(spec, 'versions');
    const served = (isList(listed) ? listed.map((version) => textAt(version, 'name')) : [textAt(spec, 'version')]).map(
      (name): Version => [`${textAt(spec, 'group')}/${name}`],
    );
    const short = [valueAt(spec, 'names', 'shortNames')].flat().filter((name) => typeof name === 'string');
    const names = { kind: textAt(spec, 'names', 'kind'), resource: textAt(spec, 'names', 'plural'), short };
    const defined = resourceOf({ names, served, clusterScoped: textAt(spec, 'scope') === 'Cluster' }, served);
    if (defined.groupKind !== defined.kind && names.resource) this.add({ ...defined, isGuessed: true });
  }

  private add(resource: Resource, isServed = true): void {
    this.known.set(resource.groupKind, resource);
    if (isServed) this.resources.set(resource.groupKind, resource);
    for (const group of resource.versions.map(groupOf))
      this.addresses.set(
        group,
        (this.addresses.get(group) ?? new Map<string, Resource>()).set(resource.plural, resource),
      );
  }
}

function resourceOf({ names, clusterScoped, scale }: Kind, served: readonly Version[]): Resource {
  const { kind, resource: plural = pluralOf(kind), short: shortNames = [], categories = [] } = names;
  const [preferred = '', ...others] = served.map(([apiVersion]) => apiVersion);
  const [group, groupKind] = [groupOf(preferred), groupKindOf({ apiVersion: preferred, kind })];
  return {
    groupKind,
    kind,
    group,
    plural,
    shortNames,
    categories,
    versions: [preferred, ...others],
    namespaced: !clusterScoped,
    scale,
  };
}
