import { PATCHERS } from '../model/patch.ts';
import type { PatchType } from '../model/request.ts';
import { readManifests } from '../scenario/manifests/yaml.ts';
import { isRecord } from '../util/json.ts';
import type { Call } from './command.ts';
import { Failure } from './errors.ts';
import { text } from './flags.ts';

const OVERRIDES = text('overrides', 'JSON to lay over the generated object.');
const OVERRIDE_TYPE = text('override-type', 'How --overrides is applied: json, merge or strategic.', 'merge');
export const OVERRIDE_FLAGS = [OVERRIDES, OVERRIDE_TYPE];

/** Reads a patch in YAML or JSON. */
export function readPatch(given: string, source: string): { type: PatchType; value: unknown } {
  const type = (['json', 'merge', 'strategic'] as const).find((name) => name === given.toLowerCase());
  if (!type) throw new Failure(`--type must be one of [json merge strategic], not "${given}"`);
  return { type, value: readManifests(source, 'the patch').documents[0]?.value };
}

/** Applies `--overrides`, which may change anything but what the object is. */
export function overridden<T extends { kind: string; metadata: object }>(call: Call, generated: T): T {
  if (!call.get(OVERRIDES)) return generated;
  const { type, value } = readPatch(call.get(OVERRIDE_TYPE), call.get(OVERRIDES));
  const result = PATCHERS[type](generated, value);
  if (!isRecord(result) || !isRecord(result.metadata))
    throw new Failure('--overrides must leave an object with metadata');
  return { ...generated, ...result, kind: generated.kind, metadata: { ...generated.metadata, ...result.metadata } };
}
