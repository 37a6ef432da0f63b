import { ApiError, ignoring } from '../model/errors.ts';
import type { Resource } from '../model/discovery.ts';
import { matches } from '../model/labels.ts';
import { keyOf, toKey } from '../model/meta.ts';
import type { ApiObject, LabelSelector } from '../model/types/index.ts';
import type { Task } from '../kernel/task.ts';
import type { Call } from './command.ts';
import { Failure } from './errors.ts';
import { ALL, ALL_NAMESPACES, FIELD_SELECTOR, FILENAME, IGNORE_NOT_FOUND, SELECTOR } from './flags.ts';
import { type Manifest, manifestsOf } from './manifests.ts';
import { parseLabelSelector } from '../model/selectors.ts';

/** One object by name, or without a name all of a kind that meet the selectors. */
export interface Query {
  resource: Resource;
  /** Undefined for every namespace, and for a kind without them. */
  namespace?: string;
  name?: string;
  labels?: LabelSelector;
  fields?: (object: ApiObject) => boolean;
  /** Set when `-f` named the object. */
  manifest?: Manifest;
}

/** The objects that the words and flags name. One that is missing fails the command, and the rest go on. */
export function* resolve(call: Call, args: readonly string[] = call.args): Task<ApiObject[]> {
  return yield* fetchAll(call, yield* queriesOf(call, args));
}

/** Reads `KIND NAME…`, `KIND/NAME…`, `a,b`, `all` and `-f`. A kind alone needs `--all` or a selector, or `bareKind`. */
export function* queriesOf(call: Call, args: readonly string[], { bareKind = false } = {}): Task<Query[]> {
  if (call.get(FILENAME).length > 0) {
    if (args.length > 0)
      throw new Failure(
        'when paths, URLs, or stdin is provided as input, you may not specify resource arguments as well',
      );
    return (yield* manifestsOf(call)).map((manifest) => ({ ...manifest, manifest }));
  }
  const [kinds, ...names] = args;
  if (kinds === undefined) throw new Failure(NO_RESOURCES);
  const selects = Boolean(call.get(SELECTOR) || call.get(FIELD_SELECTOR)) || call.get(ALL);
  if (args.some((arg) => arg.includes('/'))) {
    if (selects) throw new Failure('selectors and the all flag cannot be used when passing resource/name arguments');
    return pairsOf(args).map(([kind, name]) => byName(call, resourceOf(call, kind), name));
  }
  const resources = new Set(kinds.split(',').flatMap((kind) => resourcesOf(call, kind)));
  if (names.length > 0) {
    if (selects) throw new Failure('name cannot be provided when a selector is specified');
    return [...resources].flatMap((resource) => names.map((name) => byName(call, resource, name)));
  }
  if (!selects && !bareKind) throw new Failure('resource(s) were provided, but no name was specified');
  return [...resources].map((resource) => bySelectors(call, resource));
}

/** Lists are in the order of their keys, as etcd gives them. */
export function* fetchAll(
  call: Call,
  queries: readonly Query[],
  ignoreMissing = call.get(IGNORE_NOT_FOUND),
): Task<ApiObject[]> {
  const found: ApiObject[][] = [];
  yield* call.each(queries, function* (query) {
    found.push((yield* ignoring(ignoreMissing ? ['NotFound'] : [], fetch(call, query))) ?? []);
  });
  return found.flat();
}

export function* fetch({ client }: Call, { resource, namespace, name, labels, fields }: Query): Task<ApiObject[]> {
  if (name !== undefined) return [yield* client.get(resource.groupKind, toKey(namespace, name))];
  const listed = yield* client.list(resource.groupKind, namespace, labels);
  return inKeyOrder(fields ? listed.filter(fields) : listed);
}

export function inKeyOrder<T extends ApiObject>(objects: readonly T[]): T[] {
  return objects
    .map((object) => ({ key: keyOf(object), object }))
    .toSorted((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ object }) => object);
}

/** Whether the query covers an object of its kind: for watches. */
export function covers({ namespace, name, labels = {}, fields }: Query, object: ApiObject): boolean {
  const { metadata } = object;
  if (namespace !== undefined && metadata.namespace !== namespace) return false;
  return name === undefined ? matches(labels, metadata.labels) && (fields?.(object) ?? true) : metadata.name === name;
}

export function resourceOf({ discovery }: Call, typed: string): Resource {
  const resource = discovery.find(typed);
  if (!resource) throw new Failure(`the server doesn't have a resource type "${typed.split('.')[0]}"`);
  return resource;
}

const resourcesOf = (call: Call, typed: string): Resource[] =>
  typed === 'all'
    ? call.discovery.all().filter(({ categories }) => categories.includes(typed))
    : [resourceOf(call, typed)];

function pairsOf(args: readonly string[]): [kind: string, name: string][] {
  return args.map((arg) => {
    const [kind, name, ...more] = arg.split('/');
    if (name === undefined) {
      throw new Failure(
        "there is no need to specify a resource type as a separate argument when passing arguments in resource/name form (e.g. 'kubectl get resource/<resource_name>' instead of 'kubectl get resource resource/<resource_name>'",
      );
    }
    if (more.length > 0) throw new Failure('arguments in resource/name form may not have more than one slash');
    if (!kind || !name || kind.includes(','))
      throw new Failure('arguments in resource/name form must have a single resource and name');
    return [kind, name];
  });
}

function byName(call: Call, resource: Resource, name: string): Query {
  if (!name) throw new Failure('resource name may not be empty');
  if (resource.namespaced && call.get(ALL_NAMESPACES))
    throw new Failure('a resource cannot be retrieved by name across all namespaces');
  return { resource, name, namespace: resource.namespaced ? call.namespace : undefined };
}

function bySelectors(call: Call, resource: Resource): Query {
  const [labels, fields] = [call.get(SELECTOR), call.get(FIELD_SELECTOR)];
  try {
    return {
      resource,
      namespace: resource.namespaced && !call.get(ALL_NAMESPACES) ? call.namespace : undefined,
      labels: parseLabelSelector(labels),
      fields: call.connection.server.fieldSelector(fields, resource),
    };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    throw new ApiError(
      error.reason,
      `Unable to find "${groupVersionResource(resource)}" that match label selector "${labels}", field selector "${fields}": ${error.message}`,
    );
  }
}

export const groupVersionResource = ({ group, versions, plural }: Resource): string =>
  `${group ? '' : '/'}${versions[0]}, Resource=${plural}`;

const NO_RESOURCES = `You must provide one or more resources by argument or filename.
Example resource specifications include:
   '-f rsrc.yaml'
   '--filename=rsrc.json'
   '<resource> <name>'
   '<resource>'`;
