import type { Task } from '../../kernel/task.ts';
import { isKind, toKey, unlessEmpty } from '../../model/meta.ts';
import { allContainers } from '../../model/pods.ts';
import type { ApiObject, Container, EnvVar, EnvVarSource } from '../../model/types/index.ts';
import { compareText } from '../../util/json.ts';
import type { Call, Command } from '../command.ts';
import { CONTAINERS, editContainers, isChosen, podSpecOf } from '../containers.ts';
import { Failure } from '../errors.ts';
import { list, repeated, text, toggle } from '../flags.ts';
import { parsePairs, splitChanges } from '../pairs.ts';
import { resolve, resourceOf } from '../resolve.ts';
import { CHANGE_FLAGS, UNMODELLED } from '../writing.ts';

const ENV = repeated('env e', 'A variable to set, as KEY=VALUE.');
const FROM = text('from', 'Refer to every key of this ConfigMap or Secret, such as configmap/settings.');
const KEYS = list('keys', 'Keep --from to these keys.');
const PREFIX = text('prefix', 'Put this before the names of the variables.');
const LIST = toggle('list', 'Print the variables, and change nothing.');
const OVERWRITE = toggle('overwrite', 'Allow a variable that is set already to change.', true);

export const setEnv: Command = {
  summary: 'Change the environment variables of a pod template.',
  usage: 'TYPE/NAME KEY=VALUE... KEY-...',
  flags: [...CHANGE_FLAGS, CONTAINERS, ENV, FROM, KEYS, PREFIX, LIST, OVERWRITE],
  unmodelled: `${UNMODELLED} local resolve`,
  takes: 'any',
  *run(call) {
    const { names, changes } = splitChanges(call.args, 'environment');
    const texts = [...call.get(ENV), ...changes];
    const removed = texts.filter((change) => /^[^=]+-$/.test(change)).map((change) => change.slice(0, -1));
    const pairs = texts.filter((change) => !/^[^=]+-$/.test(change));
    const literals = parsePairs(pairs, (change) => `unknown environment variable: ${change}`);
    const added = [
      ...Object.entries(literals).map(([name, value]) => ({ name, value: value || undefined })),
      ...(yield* references(call)),
    ].map((variable) => ({ ...variable, name: call.get(PREFIX) + variable.name }));
    yield* call.each(yield* resolve(call, names), function* (object) {
      const chosen = allContainers(podSpecOf(call, object)).filter((container) => isChosen(call, container));
      if (chosen.length === 0)
        call.warn(
          `Warning: ${object.kind}/${object.metadata.name} does not have any containers matching "${call.get(CONTAINERS)}"`,
        );
      const edit = (container: Container): Container => withEnv(call, object, container, added, removed);
      if (call.get(LIST)) for (const container of chosen) listVariables(call, object, edit(container));
      else yield* editContainers(call, object, 'env', edit);
    });
  },
};

function withEnv(call: Call, object: ApiObject, container: Container, added: EnvVar[], removed: string[]): Container {
  const variables = new Map(container.env?.map((variable) => [variable.name, variable]));
  for (const variable of added) {
    const old = variables.get(variable.name);
    if (old && old.value !== variable.value && !call.get(OVERWRITE))
      throw new Failure(
        `${call.pathOf(object)} '${old.name}' already has a value (${old.value ?? ''}), and --overwrite is false`,
      );
    variables.set(variable.name, variable);
  }
  return { ...container, env: unlessEmpty([...variables.values()].filter(({ name }) => !removed.includes(name))) };
}

function* references(call: Call): Task<EnvVar[]> {
  if (!call.get(FROM)) return [];
  const [kind = '', name = ''] = call.get(FROM).split('/');
  const source = yield* call.client.get(resourceOf(call, kind).groupKind, toKey(call.namespace, name));
  if (!isKind(source, 'ConfigMap') && !isKind(source, 'Secret'))
    throw new Failure('unsupported resource specified in --from');
  const field = source.kind === 'Secret' ? 'secretKeyRef' : 'configMapKeyRef';
  return Object.keys(source.data ?? {})
    .filter((key) => !call.given(KEYS) || call.get(KEYS).includes(key))
    .toSorted(compareText)
    .map((key) => {
      const variable = key.replace(/\W/g, '_').toUpperCase();
      if (variable !== key) call.warn(`Warning: key ${key} transferred to ${variable}`);
      return { name: variable, valueFrom: { [field]: { name, key } } };
    });
}

function listVariables(call: Call, { kind, metadata }: ApiObject, container: Container): void {
  call.print(`# ${kind} ${metadata.name}, container ${container.name}`);
  for (const { name, value = '', valueFrom } of container.env ?? [])
    call.print(valueFrom ? `# ${name} from ${sourceText(valueFrom)}` : `${name}=${value}`);
}

function sourceText({ configMapKeyRef, secretKeyRef, fieldRef, resourceFieldRef }: EnvVarSource): string {
  if (configMapKeyRef) return `configmap ${configMapKeyRef.name}, key ${configMapKeyRef.key}`;
  if (secretKeyRef) return `secret ${secretKeyRef.name}, key ${secretKeyRef.key}`;
  return fieldRef ? `field path ${fieldRef.fieldPath}` : `resource field ${resourceFieldRef?.resource}`;
}
