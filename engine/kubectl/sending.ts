// How what a person wrote becomes an object that can be sent.
import { ApiError } from '../model/errors.ts';
import { toKey } from '../model/meta.ts';
import type { WriteOptions } from '../model/request.ts';
import { isRecord, type JsonObject, textAt, valueAt } from '../util/json.ts';
import { matches } from '../model/labels.ts';
import type { Draft } from '../model/types/index.ts';
import type { Task } from '../kernel/task.ts';
import type { Call } from './command.ts';
import { Failure, invalidData } from './errors.ts';
import { FILENAME, type Flag, parseBoolean, RECURSIVE, SELECTOR, text, toggle } from './flags.ts';
import { type Manifest, manifestsOf, place } from './manifests.ts';
import { toJson } from './printers/text.ts';
import { parseLabelSelector } from '../model/selectors.ts';
import { LAST_APPLIED } from '../model/templates.ts';
import { DRY_RUN, RECORD, recorded, WRITE_FLAGS, writeOptions } from './writing.ts';

export const VALIDATE: Flag<WriteOptions['fieldValidation']> = {
  ...text('validate', 'What an unknown field leads to: strict (or true), warn, or ignore (or false).', 'strict'),
  bare: 'strict',
  read(texts) {
    const given = texts.at(-1) ?? 'strict';
    if (given === 'warn') return 'Warn';
    const on = given === 'strict' || (given !== 'ignore' && parseBoolean(given));
    if (on !== undefined) return on ? 'Strict' : 'Ignore';
    throw new Failure(
      `invalid - validate option "${given}"; must be one of: strict (or true), warn, ignore (or false)`,
    );
  },
};

export const SAVE_CONFIG = toggle('save-config', 'Keep the manifest in an annotation, for a later kubectl apply.');
export const SEND_FLAGS = [...WRITE_FLAGS, FILENAME, RECURSIVE, VALIDATE, RECORD];

/** Visits each object of `-f` that `-l` selects. */
export function* eachManifest(call: Call, verb: string, visit: (manifest: Manifest) => Task): Task {
  const selector = parseLabelSelector(call.get(SELECTOR));
  const manifests = (yield* manifestsOf(call)).filter(
    ({ value }) =>
      !call.get(SELECTOR) ||
      matches(selector, call.connection.api.decode(value, { fieldValidation: 'Ignore' }).metadata.labels),
  );
  if (manifests.length === 0 && call.exitCode === 0) throw new Failure(`no objects passed to ${verb}`);
  // A definition earlier in the file may tell more of a custom kind.
  yield* call.each(manifests, (one) => visit(one.resource.isGuessed ? place(call, one.value, one.source) : one));
}

/** Says which file a refusal came from. */
export function* naming<Result>(doing: string, { source }: Manifest, task: Task<Result>): Task<Result> {
  try {
    return yield* task;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    throw new ApiError(error.reason, `error when ${doing} "${source}": ${error.message}`, error.details);
  }
}

/** The manifest in its namespace; with `remembered`, it also holds itself in the last-applied annotation. */
export function bodyOf({ value, namespace }: Pick<Manifest, 'value' | 'namespace'>, remembered: boolean): JsonObject {
  const metadata = { ...(isRecord(value.metadata) && value.metadata), namespace };
  if (!remembered) return { ...value, metadata };
  const own = valueAt(metadata, 'annotations');
  const annotated = (config?: string): JsonObject => ({
    ...value,
    metadata: { ...metadata, annotations: { ...(isRecord(own) && own), [LAST_APPLIED]: config } },
  });
  return annotated(`${toJson(annotated())}\n`);
}

/** Sends what a file holds, whole or as a patch. Unknown fields are treated as `--validate` says. */
export function* sendManifest(
  call: Call,
  manifest: Manifest,
  verb: 'create' | 'update' | 'patch',
  value: unknown,
): Task<Draft> {
  const { resource, namespace, name } = manifest;
  if (call.get(DRY_RUN) === 'client') return validated(call, manifest, value);
  if (verb !== 'patch' && !call.release.has('serverFieldValidation')) validated(call, manifest, value);
  const body =
    verb === 'patch' ? { type: 'merge' as const, value } : { type: 'manifest' as const, value: recorded(call, value) };
  const key = toKey(namespace, name || textAt(value, 'metadata', 'generateName'));
  const options = { ...writeOptions(call), fieldValidation: call.get(VALIDATE) };
  try {
    return yield* call.client.request(resource, { verb, namespace, key, body, options, reason: call.reason });
  } catch (error) {
    throw asOldKubectl(call, manifest, error);
  }
}

/** Reads a manifest without sending it. */
export function validated(call: Call, manifest: Manifest, value: unknown): Draft {
  try {
    return call.connection.api.decode(value, { fieldValidation: call.get(VALIDATE), warn: call.relayWarning });
  } catch (error) {
    throw asOldKubectl(call, manifest, error);
  }
}

/** Before the server refused unknown fields, kubectl did, in words of its own. */
function asOldKubectl({ release }: Call, { source, resource }: Manifest, error: unknown): unknown {
  if (!(error instanceof ApiError) || release.has('serverFieldValidation')) return error;
  const [, problems] = error.message.split('strict decoding error: ');
  return problems ? invalidData(source, `ValidationError(${resource.kind}): ${problems}`) : error;
}
