// How what a person wrote becomes an object that can be sent.
import type { Decoded } from '../apiserver/decode.ts';
import { ApiError } from '../model/errors.ts';
import { groupKindOf } from '../model/group-kind.ts';
import { goValue, isEqual, isRecord, type JsonObject, valueAt } from '../util/json.ts';
import { matches } from '../model/labels.ts';
import type { ApiObject, Draft } from '../model/types/index.ts';
import type { Task } from '../kernel/task.ts';
import type { Call } from './command.ts';
import { Failure, invalidData } from './errors.ts';
import { FILENAME, type Flag, parseBoolean, RECURSIVE, SELECTOR, text, toggle } from './flags.ts';
import { type Manifest, manifestsOf } from './manifests.ts';
import { toJson } from './printers/text.ts';
import { parseLabelSelector } from '../model/selectors.ts';
import { RECORD, WRITE_FLAGS } from './writing.ts';

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

export const VALIDATE: Flag<'strict' | 'warn' | 'ignore'> = {
  ...text('validate', 'What an unknown field leads to: strict (or true), warn, or ignore (or false).', 'strict'),
  bare: 'strict',
  read(texts) {
    const given = texts.at(-1) ?? 'strict';
    if (given === 'strict' || given === 'warn' || given === 'ignore') return given;
    const on = parseBoolean(given);
    if (on !== undefined) return on ? 'strict' : 'ignore';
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
    ({ value }) => !call.get(SELECTOR) || matches(selector, call.connection.server.decode(value).draft.metadata.labels),
  );
  if (manifests.length === 0 && call.exitCode === 0) throw new Failure(`no objects passed to ${verb}`);
  yield* call.each(manifests, visit);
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

/** Decodes a body, and treats unknown fields as `--validate` says. `patched` is the object that it was merged into. */
export function validated(call: Call, body: unknown, source: string, patched?: ApiObject): Draft {
  const { draft, fieldErrors } = patched
    ? decodePatched(call, body, difference(patched, body))
    : call.connection.server.decode(body);
  const { kind, apiVersion } = draft;
  const mode = call.get(VALIDATE);
  if (mode === 'warn') for (const problem of fieldErrors) call.warn(`Warning: ${problem}`);
  if (mode !== 'strict' || fieldErrors.length === 0) return draft;
  const problems = fieldErrors.join(', ');
  if (!call.release.has('serverFieldValidation')) throw invalidData(source, `ValidationError(${kind}): ${problems}`);
  if (patched) throw invalidPatch(difference(patched, body), `strict decoding error: ${problems}`);
  const cannot = `${kind} in version "${apiVersion.replace(/.*\//, '')}" cannot be handled as a ${kind}`;
  throw new ApiError('BadRequest', `${cannot}: strict decoding error: ${problems}`);
}

/** The server blames a value of the wrong type on the patch, and in other words than on a whole object. */
export function decodePatched(call: Call, object: unknown, patch: unknown): Decoded {
  try {
    return call.connection.server.decode(object);
  } catch (error) {
    const [, given, wanted] = (error instanceof ApiError && WRONG_TYPE.exec(error.message)) || [];
    if (!wanted) throw error;
    const isNumberForText = given === 'number' && wanted === 'string';
    throw invalidPatch(patch, isNumberForText ? 'cannot convert int64 to string' : `unrecognized type: ${wanted}`);
  }
}

const WRONG_TYPE = /cannot unmarshal (\w+) into .* of type (\w+)$/;

const invalidPatch = (patch: unknown, problem: string): Failure =>
  new Failure(`The request is invalid: patch: Invalid value: ${JSON.stringify(goValue(patch))}: ${problem}`);

/** The merge patch that turns `from` into `to`. */
export function difference(from: unknown, to: unknown): unknown {
  if (!isRecord(from) || !isRecord(to)) return to ?? null;
  const changed = Object.keys({ ...from, ...to }).filter((key) => !isEqual(valueAt(from, key), valueAt(to, key)));
  return Object.fromEntries(changed.map((key) => [key, difference(valueAt(from, key), valueAt(to, key))]));
}

/** The draft as the next version of an object. */
export function succeeding(old: ApiObject, draft: Draft): ApiObject {
  const { name, namespace, uid, resourceVersion, creationTimestamp } = old.metadata;
  if (draft.metadata.name !== name)
    throw new ApiError(
      'BadRequest',
      `the name of the object (${draft.metadata.name ?? ''}) does not match the name on the URL (${name})`,
    );
  if (groupKindOf(draft) !== groupKindOf(old) || draft.metadata.namespace !== namespace)
    throw new ApiError('BadRequest', 'the kind and namespace of an object cannot be changed');
  return { ...draft, metadata: { uid, resourceVersion, creationTimestamp, ...draft.metadata, name } };
}
