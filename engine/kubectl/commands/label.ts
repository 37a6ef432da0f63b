import type { Task } from '../../kernel/task.ts';
import { labelValue } from '../../model/formats.ts';
import { withMeta } from '../../model/meta.ts';
import type { ApiObject, Labels } from '../../model/types/index.ts';
import { sortedEntries } from '../../util/json.ts';
import type { Call, Command } from '../command.ts';
import { Failure } from '../errors.ts';
import { ALL_NAMESPACES, FIELD_SELECTOR, toggle } from '../flags.ts';
import { parsePairs, splitChanges, unlessBlank } from '../pairs.ts';
import { resolve } from '../resolve.ts';
import { CHANGE_CAUSE, CHANGE_FLAGS, changeIfNeeded, report, UNMODELLED } from '../writing.ts';

const OVERWRITE = toggle('overwrite', 'Allow a key that is set already to change.');
const LIST = toggle('list', 'Print the keys and values.');

type Noun = 'label' | 'annotation';

const metadataCommand = (noun: Noun): Command => ({
  summary: `Change the ${noun}s of objects.`,
  usage: '[--overwrite] (-f FILENAME | TYPE NAME) KEY=VALUE... KEY-...',
  flags: [...CHANGE_FLAGS, FIELD_SELECTOR, ALL_NAMESPACES, OVERWRITE, LIST],
  unmodelled: `${UNMODELLED} local resource-version`,
  takes: 'any',
  run: (call) => updateMetadata(call, noun),
});

export const label = metadataCommand('label');
export const annotate = metadataCommand('annotation');

function* updateMetadata(call: Call, noun: Noun): Task {
  const { names, changes } = splitChanges(call.args, noun);
  if (changes.length === 0 && !call.get(LIST)) throw new Failure(`at least one ${noun} update is required`);
  const removed = changes.filter((text) => !text.includes('=')).map((text) => text.slice(0, -1));
  const pairs = changes.filter((text) => text.includes('='));
  const added = parsePairs(pairs, (text) => `invalid ${noun} format: ${text}`);
  if (noun === 'label') checkLabels(added, removed);
  const field = `${noun}s` as const;
  const edit = (object: ApiObject): ApiObject => {
    const kept = Object.entries({ ...object.metadata[field], ...added }).filter(([key]) => !removed.includes(key));
    return withMeta(object, { [field]: unlessBlank(Object.fromEntries(kept)) });
  };

  yield* call.each(yield* resolve(call, names), function* (object) {
    const old = new Map(Object.entries(object.metadata[field] ?? {}));
    if (!call.get(OVERWRITE)) refuseOverwrites(noun, old, added);
    if (noun === 'label') for (const key of removed) if (!old.has(key)) call.print(`label "${key}" not found.`);
    const changed = yield* changeIfNeeded(call, object, edit);
    const result = changed ?? object;
    if (call.get(LIST)) for (const [key, value] of sortedEntries(result.metadata[field])) call.print(`${key}=${value}`);
    else if (noun === 'annotation') report(call, result, 'annotated');
    else if (!changed) report(call, result, 'not labeled');
    else report(call, result, Object.keys(result.metadata.labels ?? {}).length < old.size ? 'unlabeled' : 'labeled');
  });
}

function checkLabels(added: Labels, removed: string[]): void {
  for (const [key, value] of Object.entries(added)) {
    const problems = labelValue(value);
    if (problems.length > 0) throw new Failure(`invalid label value: "${key}=${value}": ${problems.join(';')}`);
  }
  if (removed.some((key) => Object.hasOwn(added, key)))
    throw new Failure('can not both modify and remove a label in the same command');
}

function refuseOverwrites(noun: Noun, old: Map<string, string>, added: Labels): void {
  const [clash] =
    Object.entries(added).find(([key, value]) => key !== CHANGE_CAUSE && (old.get(key) ?? value) !== value) ?? [];
  if (clash === undefined) return;
  const taken = `'${clash}' already has a value (${old.get(clash)})`;
  throw new Failure(
    noun === 'label'
      ? `${taken}, and --overwrite is false`
      : `--overwrite is false but found the following declared annotation(s): ${taken}`,
  );
}
