import { followed, type Task } from '../kernel/task.ts';
import type { Resource } from '../model/discovery.ts';
import { ApiError, attempt, ignoring } from '../model/errors.ts';
import { toKey } from '../model/meta.ts';
import { addressOf, type WatchEvent } from '../model/request.ts';
import type { Table } from '../model/table.ts';
import type { ApiObject, LabelSelector } from '../model/types/index.ts';
import type { Call } from './command.ts';
import { Failure, notModelled } from './errors.ts';
import { ALL, ALL_NAMESPACES, FIELD_SELECTOR, FILENAME, IGNORE_NOT_FOUND, SELECTOR } from './flags.ts';
import { type Manifest, manifestsOf } from './manifests.ts';

/** One object by name, or without a name all of a kind that meet the selectors. */
export interface Query {
  resource: Resource;
  /** Undefined for every namespace, and for a kind without them. */
  namespace?: string;
  name?: string;
  labelSelector?: string | LabelSelector;
  fieldSelector?: string;
  subresource?: 'status' | 'scale' | 'resize';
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

export function fetchAll(call: Call, queries: readonly Query[], ignoreMissing?: boolean): Task<ApiObject[]> {
  return gather(call, queries, (query) => fetch(call, query), ignoreMissing);
}

export function* gather<Item>(
  call: Call,
  queries: readonly Query[],
  ask: (query: Query) => Task<Item[]>,
  ignoreMissing = call.get(IGNORE_NOT_FOUND),
): Task<Item[]> {
  const found: Item[][] = [];
  yield* call.each(queries, (query) =>
    followed(ignoring(ignoreMissing ? ['NotFound'] : [], ask(query)), (items) => found.push(items ?? [])),
  );
  return found.flat();
}

export function* fetch(call: Call, query: Query): Task<ApiObject[]> {
  return [yield* namingSelectors(query, call.client.request(query.resource, readOf(call, query)))].flat();
}

export function fetchTable(call: Call, query: Query): Task<Table> {
  const read = readOf(call, query);
  return namingSelectors(
    query,
    call.client.request(query.resource, { ...read, options: { ...read.options, asTable: true } }),
  );
}

/** Tells of each change to what the query covers, until the command ends. */
export function watchQuery(call: Call, query: Query, listener: (event: WatchEvent) => void, asTable = false): void {
  const read = readOf(call, query);
  call.connection.api.watch({ ...addressOf(query.resource), ...read, options: { ...read.options, asTable } }, listener);
}

const readOf = (call: Call, { namespace, name, labelSelector, fieldSelector, subresource }: Query) => ({
  verb: name === undefined ? ('list' as const) : ('get' as const),
  namespace,
  key: name === undefined ? '' : toKey(namespace, name),
  subresource,
  options: { labelSelector, fieldSelector, warn: call.relayWarning },
  reason: '',
});

function* namingSelectors<Result>(
  { resource, labelSelector = '', fieldSelector = '' }: Query,
  task: Task<Result>,
): Task<Result> {
  const result = yield* attempt(task);
  if (!(result instanceof ApiError)) return result;
  if (result.reason !== 'BadRequest' || typeof labelSelector !== 'string') throw result;
  throw new ApiError(
    result.reason,
    `Unable to find "${groupVersionResource(resource)}" that match label selector "${labelSelector}", field selector "${fieldSelector}": ${result.message}`,
  );
}

export function resourceOf({ discovery }: Call, typed: string): Resource {
  const resource = discovery.find(typed);
  if (!resource) throw new Failure(`the server doesn't have a resource type "${typed.split('.')[0]}"`);
  return resource;
}

function resourcesOf(call: Call, typed: string): Resource[] {
  const category = call.discovery.all().filter(({ categories }) => categories.includes(typed));
  return category.length > 0 ? category : [resourceOf(call, typed)];
}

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

const bySelectors = (call: Call, resource: Resource): Query => ({
  resource,
  namespace: resource.namespaced && !call.get(ALL_NAMESPACES) ? call.namespace : undefined,
  labelSelector: call.get(SELECTOR),
  fieldSelector: call.get(FIELD_SELECTOR),
});

export const groupVersionResource = ({ group, versions, plural }: Resource): string =>
  `${group ? '' : '/'}${versions[0]}, Resource=${plural}`;

const NO_RESOURCES = `You must provide one or more resources by argument or filename.
Example resource specifications include:
   '-f rsrc.yaml'
   '--filename=rsrc.json'
   '<resource> <name>'
   '<resource>'`;

/** Reads `--subresource`. */
export function subresourceOf(given: string): Query['subresource'] {
  if (given === 'status' || given === 'scale' || given === 'resize') return given;
  if (given) throw notModelled(`the subresource ${given}`);
  return undefined;
}
