import { isEqual, valueAt } from '../../util/json.ts';
import type { ApiObject } from '../../model/types/index.ts';
import type { Call, Command } from '../command.ts';
import { Failure, notModelled } from '../errors.ts';
import { FILENAME, RECURSIVE, text } from '../flags.ts';
import { readPatch } from '../patches.ts';
import { resolve } from '../resolve.ts';
import { decodePatched, difference, succeeding } from '../sending.ts';
import { withSpec } from '../workloads.ts';
import { change, RECORD, report, UNMODELLED, WRITE_FLAGS } from '../writing.ts';

const PATCH = text('patch p', 'The patch, in JSON or YAML.');
const PATCH_FILE = text('patch-file', 'A file that holds the patch.');
const TYPE = text('type', 'The kind of patch: json, merge or strategic.', 'strategic');
const SUBRESOURCE = text('subresource', 'Patch the status or the scale of the object.');

export const patch: Command = {
  summary: 'Change some fields of an object.',
  usage: '(-f FILENAME | TYPE NAME) (-p PATCH | --patch-file FILE)',
  flags: [...WRITE_FLAGS, FILENAME, RECURSIVE, RECORD, PATCH, PATCH_FILE, TYPE, SUBRESOURCE],
  unmodelled: `${UNMODELLED} local`,
  takes: 'any',
  *run(call) {
    const apply = readPatch(call.get(TYPE), patchText(call));
    const subresource = call.get(SUBRESOURCE);
    if (!['', 'status', 'scale'].includes(subresource)) throw notModelled(`the subresource ${subresource}`);
    const edit = (current: ApiObject): ApiObject => {
      const patched = apply(current);
      const { draft, fieldErrors } = decodePatched(call, patched, difference(current, patched));
      if (call.release.has('serverFieldValidation'))
        for (const problem of fieldErrors) call.warn(`Warning: ${problem}`);
      if (subresource !== 'scale') return succeeding(current, draft);
      return withSpec(current, { replicas: valueAt(draft, 'spec', 'replicas') });
    };
    yield* call.each(yield* resolve(call), function* (object) {
      const result = yield* change(call, object, edit, subresource === 'status' ? subresource : undefined);
      const shown = subresource === 'scale' ? { ...result, apiVersion: 'autoscaling/v1', kind: 'Scale' } : result;
      report(call, shown, isEqual(result, object) ? 'patched (no change)' : 'patched');
    });
  },
};

function patchText(call: Call): string {
  const [given, path] = [call.get(PATCH), call.get(PATCH_FILE)];
  if (given && path) throw new Failure('cannot specify --patch and --patch-file together');
  if (!given && !path) throw new Failure('must specify --patch or --patch-file containing the contents of the patch');
  const found = given || call.io.files.get(path);
  if (found === undefined) throw new Failure(`unable to read patch file: open ${path}: no such file or directory`);
  return found;
}
