import type { Task } from '../kernel/task.ts';
import type { Resource } from '../model/discovery.ts';
import { checkManifest } from '../model/schema/check.ts';
import { readManifests } from '../scenario/manifests/yaml.ts';
import { isUrl, unknownUrl } from '../shell/disk.ts';
import { readAll } from '../shell/program.ts';
import { compareText, isList, isRecord, type JsonObject, textAt, valueAt } from '../util/json.ts';
import { remembering, rememberingParses } from '../util/memoize.ts';
import type { Call } from './command.ts';
import { aggregate, Failure, invalidData } from './errors.ts';
import { FILENAME, KUSTOMIZE, NAMESPACE, RECURSIVE } from './flags.ts';
import { kustomize } from './kustomize/index.lazy.ts';

const MOST_FILES_REMEMBERED = 16;

/** One object of a file, as it was written. */
export interface Manifest {
  value: JsonObject;
  /** The file's name, or `STDIN`. */
  source: string;
  resource: Resource;
  name: string;
  namespace?: string;
}

/** Sweeps, checks and replays apply the same files in run after run. As JSON, so that runs share nothing. */
const readerOf = remembering(
  (source: string) =>
    rememberingParses((text) =>
      JSON.stringify(readManifests(text, source).documents.flatMap(({ value }) => itemsOf(value))),
    ),
  MOST_FILES_REMEMBERED,
);

/** The objects that `-f` or `-k` names. A bad one sets the exit code, and the others are still returned. */
export function* manifestsOf(call: Call): Task<Manifest[]> {
  const manifests: Manifest[] = [];
  const folder = call.get(KUSTOMIZE);
  for (const path of folder ? [folder] : call.get(FILENAME).flatMap((given) => pathsUnder(call, given))) {
    const source = path === '-' ? 'STDIN' : path;
    const text = path === '-' ? yield* readAll(call.io) : (call.io.files.get(path) ?? '');
    const values: unknown[] = folder ? kustomize(call, folder) : JSON.parse(readerOf(source)(text));
    for (const value of values) {
      try {
        manifests.push(toManifest(call, value, source));
      } catch (error) {
        call.fail(error);
      }
    }
  }
  return manifests;
}

function pathsUnder(call: Call, given: string): string[] {
  if (isUrl(given) && call.io.files.get(given) === undefined) throw new Failure(unknownUrl(given));
  const path = given.replace(/^\.\//, '');
  if (given === '-' || call.io.files.get(path) !== undefined) return [path];
  const folder = path === '.' || path === '' ? '' : path.replace(/\/?$/, '/');
  const inside = [...call.io.files.keys()].filter(
    (name) => name.startsWith(folder) && !isUrl(name) && !/^(\.\.)?\//.test(name.slice(folder.length)),
  );
  if (inside.length === 0 || given === '') throw new Failure(`the path "${given}" does not exist`);
  return inside
    .filter((name) => /\.(json|ya?ml)$/.test(name) && (call.get(RECURSIVE) || !name.includes('/', folder.length)))
    .toSorted(compareText);
}

function itemsOf(value: unknown): unknown[] {
  const items = valueAt(value, 'items');
  return isList(items) && textAt(value, 'kind').endsWith('List') ? items.flatMap(itemsOf) : [value];
}

export function toManifest(call: Call, value: unknown, source: string): Manifest {
  const missing = ['apiVersion', 'kind'].filter((field) => !textAt(value, field)).map((field) => `${field} not set`);
  if (!isRecord(value) || missing.length > 0) throw invalidData(source, aggregate(missing));
  const [kind, apiVersion] = [textAt(value, 'kind'), textAt(value, 'apiVersion')];
  const [name, own] = [textAt(value, 'metadata', 'name'), textAt(value, 'metadata', 'namespace')];
  // kubectl itself decodes only the metadata, so it finds only the errors there.
  const { problems } = checkManifest('', { metadata: value.metadata });
  const unreadable = problems.find(({ message }) => /^json: cannot unmarshal .* ObjectMeta\.metadata\./.test(message));
  if (unreadable) throw new Failure(`unable to decode "${source}": ${unreadable.message}`);
  const resource = call.discovery.mappingFor({ apiVersion, kind });
  if (!resource) {
    throw new Failure(
      `resource mapping not found for name: "${name}" namespace: "${own}" from "${source}": no matches for kind "${kind}" in version "${apiVersion}"\nensure CRDs are installed first`,
    );
  }
  if (resource.namespaced && own && call.given(NAMESPACE) && own !== call.namespace) {
    throw new Failure(
      `the namespace from the provided object "${own}" does not match the namespace "${call.namespace}". You must pass '--namespace=${own}' to perform this operation.`,
    );
  }
  return { value, source, resource, name, namespace: resource.namespaced ? own || call.namespace : undefined };
}
