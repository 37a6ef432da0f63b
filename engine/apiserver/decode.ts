import { groupKindOf } from '../model/group-kind.ts';
import { Catalog } from './catalog.ts';
import type { Context } from './context.ts';
import { ApiError } from '../model/errors.ts';
import { keepsField } from './features.ts';
import { isRecord, type JsonObject } from '../util/json.ts';
import { checkManifest, type Problem } from '../model/schema/check.ts';
import type { Draft } from '../model/types/index.ts';
import { toCurrentShape } from './kinds/index.ts';
import { listed } from './validation/field.ts';

export interface Decoded {
  draft: Draft;
  /** The unknown fields, which were dropped and which kubectl may refuse. */
  fieldErrors: string[];
}

/** Turns untrusted JSON into a draft that has the types that its kind declares. */
export function decode(manifest: unknown, discovery: Catalog, context: Context): Decoded {
  if (!isRecord(manifest)) throw new ApiError('BadRequest', 'invalid object to validate');
  if (!isDraft(manifest)) {
    const missing = ['apiVersion', 'kind'].filter((name) => !isText(manifest[name])).map((name) => `${name} not set`);
    throw new ApiError('BadRequest', listed(missing));
  }
  const { kind, apiVersion } = manifest;
  discovery.learnFrom(manifest);
  const resource = discovery.byKind(groupKindOf(manifest));
  if (!resource?.versions.includes(apiVersion))
    throw new ApiError('NotFound', `no matches for kind "${kind}" in version "${apiVersion}"`);

  const { value, problems } = checkManifest(
    resource.groupKind,
    toCurrentShape(manifest, kind, apiVersion),
    (field, content, path) => keepsField(field, content, path, context),
  );
  const wrong = problems.find(({ fault }) => fault === 'type');
  if (wrong || !isDraft(value)) throw cannotHandle(manifest, wrong);
  if (!resource.namespaced) delete value.metadata.namespace;
  const legacy = isRecord(manifest.spec) && discovery.rulesFor(manifest).legacySpec?.(manifest.spec, apiVersion);
  return {
    draft: legacy && isRecord(value.spec) ? { ...value, spec: { ...value.spec, ...legacy } } : value,
    fieldErrors: problems.map(({ message }) => message),
  };
}

/** A draft that was put together from flags has the right types, but its numbers may be too large for their fields. */
export function checkNumbers(draft: Draft): void {
  const { problems } = checkManifest(groupKindOf(draft), { ...draft });
  const wrong = problems.find(({ message }) => message.includes('cannot unmarshal number'));
  if (wrong) throw cannotHandle(draft, wrong);
}

function cannotHandle({ kind, apiVersion }: Draft, problem: Problem | undefined): ApiError {
  const version = apiVersion.split('/').at(-1);
  return new ApiError(
    'BadRequest',
    `${kind} in version "${version}" cannot be handled as a ${kind}: ${problem?.message}`,
  );
}

const isText = (value: unknown): boolean => typeof value === 'string' && value !== '';

const isDraft = (value: JsonObject): value is JsonObject & Draft => isText(value.apiVersion) && isText(value.kind);
