import { isRecord } from '../util/json.ts';
import { applyJsonPatch, applyMergePatch, applyStrategicPatch } from '../model/patch.ts';
import { readManifests } from '../scenario/manifests/read.ts';
import type { Call } from './command.ts';
import { Failure } from './errors.ts';
import { text } from './flags.ts';

const PATCHERS = new Map([
  ['json', applyJsonPatch],
  ['merge', applyMergePatch],
  ['strategic', applyStrategicPatch],
]);

const OVERRIDES = text('overrides', 'JSON to lay over the generated object.');
const OVERRIDE_TYPE = text('override-type', 'How --overrides is applied: json, merge or strategic.', 'merge');
export const OVERRIDE_FLAGS = [OVERRIDES, OVERRIDE_TYPE];

/** Reads a patch in YAML or JSON, and gives the function that applies it. */
export function readPatch(type: string, source: string): (object: unknown) => unknown {
  const patcher = PATCHERS.get(type.toLowerCase());
  if (!patcher) throw new Failure(`--type must be one of [json merge strategic], not "${type}"`);
  const patch = readManifests(source, 'the patch').documents[0]?.value;
  return (object) => patcher(object, patch);
}

/** Applies `--overrides`, which may change anything but what the object is. */
export function overridden<T extends { kind: string; metadata: object }>(call: Call, generated: T): T {
  if (!call.get(OVERRIDES)) return generated;
  const result = readPatch(call.get(OVERRIDE_TYPE), call.get(OVERRIDES))(generated);
  if (!isRecord(result) || !isRecord(result.metadata))
    throw new Failure('--overrides must leave an object with metadata');
  return { ...generated, ...result, kind: generated.kind, metadata: { ...generated.metadata, ...result.metadata } };
}
