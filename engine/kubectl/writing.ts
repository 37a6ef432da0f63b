// What the commands that change objects share: dry runs, --record, and the line that says what was done.
import type { Task } from '../kernel/task.ts';
import { targetOf } from '../model/meta.ts';
import type { RequestOptions } from '../model/request.ts';
import type { ApiObject, Draft } from '../model/types/index.ts';
import { compareText, isEqual, withValueAt } from '../util/json.ts';
import type { Call } from './command.ts';
import { Failure } from './errors.ts';
import {
  ALL,
  FILE_FLAGS,
  type Flag,
  OUTPUT,
  parseBoolean,
  SELECTOR,
  SHOW_MANAGED_FIELDS,
  TEMPLATE,
  text,
  toggle,
} from './flags.ts';
import { objectPrinter, printedKind } from './printers/index.ts';

export const CHANGE_CAUSE = 'kubernetes.io/change-cause';

export const DRY_RUN: Flag<'none' | 'client' | 'server'> = {
  ...text('dry-run', 'Store nothing: "client" sends nothing, and "server" has the server check it.', 'none'),
  bare: 'unchanged',
  read(texts) {
    const given = texts.at(-1) ?? 'none';
    if (given === 'none' || given === 'client' || given === 'server') return given;
    const on = given === 'unchanged' || parseBoolean(given);
    if (on === undefined) throw new Failure(`Invalid dry-run value (${given}). Must be "none", "server", or "client".`);
    return on ? 'client' : 'none';
  },
};

export const RECORD: Flag<boolean> = {
  ...toggle('record', 'Note this command in the change-cause annotation.'),
  deprecated: { by: 'recordDeprecated', advice: '--record will be removed in the future' },
};

export type Edit<T = ApiObject> = (current: T) => T;

export const FIELD_MANAGER = text('field-manager', 'Who owns the fields that this sets.');
export const CLIENT_SIDE_MANAGER = 'kubectl-client-side-apply';

export const WRITE_FLAGS = [DRY_RUN, OUTPUT, TEMPLATE, FIELD_MANAGER, SHOW_MANAGED_FIELDS];
/** For a command that changes existing objects. */
export const CHANGE_FLAGS = [...WRITE_FLAGS, ...FILE_FLAGS, SELECTOR, ALL, RECORD];
export const UNMODELLED = 'allow-missing-template-keys k kustomize template';

export const writeOptions = (call: Call): RequestOptions => ({
  dryRun: call.get(DRY_RUN) === 'server',
  isUntrusted: true,
  warn: call.relayWarning,
  fieldManager: call.get(FIELD_MANAGER) || managerOf(call.line.path.split(' ')[1]),
});

const managerOf = (command = ''): string =>
  command === 'apply'
    ? CLIENT_SIDE_MANAGER
    : ['scale', 'cordon', 'uncordon', 'drain'].includes(command)
      ? 'kubectl'
      : `kubectl-${command}`;

/** Has the server apply `edit` to its current version of the object. */
function* change(call: Call, object: ApiObject, edit: Edit): Task<ApiObject> {
  if (call.get(DRY_RUN) === 'client') return edit(object);
  const { kind, key } = targetOf(object);
  return yield* call.client.patch(kind, key, (now) => recorded(call, edit(now)), call.reason, writeOptions(call));
}

export function* changeAndReport(call: Call, object: ApiObject, operation: string, edit: Edit): Task {
  report(call, yield* change(call, object, edit), operation);
}

/** Sends the `--record` annotation in a separate patch, after a write that could not include it. */
export function* recordAfter(call: Call, object: ApiObject): Task {
  if (call.get(RECORD)) yield* change(call, object, (current) => current);
}

/** Sends nothing, and gives undefined, if `edit` changes nothing. */
export function* changeIfNeeded(call: Call, object: ApiObject, edit: Edit): Task<ApiObject | undefined> {
  return isEqual(recorded(call, edit(object)), object) ? undefined : yield* change(call, object, edit);
}

/** Prints `deployment.apps/web scaled`, or the object if `-o` asks for it. */
export function report(call: Call, object: Draft, operation: string): void {
  const output = call.get(OUTPUT);
  if (output) call.io.out((call.printer ??= objectPrinter(call, output))(object));
  else call.print(`${nameOf(call, object)} ${operation}${dryRunNote(call)}`);
}

export const dryRunNote = (call: Call): string =>
  ({ none: '', client: ' (dry run)', server: ' (server dry run)' })[call.get(DRY_RUN)];

function nameOf(call: Call, object: Draft): string {
  const { name = '<unknown>' } = object.metadata;
  const kind = printedKind(object, call.release);
  return call.release.has('kubectlSlashNames') ? `${kind}/${name}` : `${kind} "${name}"`;
}

/** The object or the manifest, with this command as its change-cause if `--record` asks for that. */
export function recorded<T>(call: Call, object: T): T;
export function recorded(call: Call, object: unknown): unknown {
  if (!call.get(RECORD)) return object;
  const flags = [...call.line.flags].flatMap(([{ name }, texts]) => texts.map((value) => `--${name}=${value}`));
  const cause = [call.line.path, ...call.args, ...flags.toSorted(compareText)].join(' ');
  return withValueAt(object, ['metadata', 'annotations', CHANGE_CAUSE], cause);
}
