import { compareText } from '../../util/json.ts';
import { toKey } from '../../model/meta.ts';
import { allContainers } from '../../model/pods.ts';
import { milli } from '../../model/quantity.ts';
import type { Container, EnvVar } from '../../model/types/index.ts';
import { Missing } from './config-sources.ts';
import type { PodWorker } from './pod-worker.ts';

export type Variables = ReadonlyMap<string, string>;

const NONE: Variables = new Map();
/** What Linux lets a program have: in one argument or variable, and in all of them with a pointer to each. */
const [MAX_ARG_STRLEN, ARG_MAX, POINTER] = [128 * 1024, 2 * 1024 * 1024, 8];

/** What a container's `envFrom` and `env` add up to now. It never changes while the container runs. */
export function environmentOf(worker: PodWorker, container: Container): Variables | Missing {
  if (!container.env && !container.envFrom) return NONE;
  const variables = new Map<string, string>();
  for (const { prefix = '', configMapRef, secretRef } of container.envFrom ?? []) {
    const source = configMapRef ?? secretRef;
    const data = source && worker.kubelet.configs.read(worker, configMapRef ? 'ConfigMap' : 'Secret', source.name);
    if (data instanceof Map) for (const [name, value] of data) variables.set(prefix + name, value);
    else if (data && !source?.optional) return data;
    if (variables.size * POINTER > ARG_MAX) break;
  }
  for (const { name, value = '', valueFrom } of container.env ?? []) {
    const resolved = valueFrom ? valueOf(worker, container, valueFrom) : expand(value, variables);
    if (resolved instanceof Missing) return resolved;
    if (resolved !== undefined) variables.set(name, resolved);
  }
  return variables;
}

/** Replaces each `$(NAME)` that is defined, and `$$` by `$`. It stops once the text is too long for any program. */
export function expand(text: string, variables: Variables): string {
  let [result, copied] = ['', 0];
  for (const { 0: whole, 1: name, index } of text.matchAll(/\$\$|\$\(([^)]*)\)|\$\([^]*/g)) {
    if (result.length >= MAX_ARG_STRLEN) return result;
    const value = name === undefined ? whole.replaceAll('$$', '$') : (variables.get(name) ?? whole);
    result += text.slice(copied, index) + value;
    copied = index + whole.length;
  }
  return result + text.slice(copied);
}

/** If Linux would refuse to start the container's program, a command that fails as it would. */
export function failedExec({ command = [], args = [] }: Container, variables: Variables): string[] | undefined {
  const lengths = [...command, ...args].map((word) => expand(word, variables).length + 1);
  for (const [name, value] of variables) lengths.push(name.length + value.length + 2);
  const total = lengths.reduce((sum, length) => sum + length + POINTER, 0);
  if (total <= ARG_MAX && lengths.every((length) => length <= MAX_ARG_STRLEN)) return undefined;
  return [
    'sh',
    '-c',
    'echo "exec $0: argument list too long" >&2; exit 255',
    command[0]?.slice(0, 200) ?? 'entrypoint',
  ];
}

/** A field of the downward API. */
export function fieldOf({ pod: { metadata, spec }, sandbox }: PodWorker, path: string): string {
  const [, map, key] = /^metadata\.(labels|annotations)(?:\['(.*)'\])?$/.exec(path) ?? [];
  if (map) {
    const entries = Object.entries((map === 'labels' ? metadata.labels : metadata.annotations) ?? {});
    if (key !== undefined) return new Map(entries).get(key) ?? '';
    return entries
      .map(([name, value]) => `${name}=${JSON.stringify(value)}`)
      .toSorted(compareText)
      .join('\n');
  }
  const fields = new Map([
    ['metadata.name', metadata.name],
    ['metadata.namespace', metadata.namespace],
    ['metadata.uid', metadata.uid],
    ['spec.nodeName', spec.nodeName],
    ['spec.serviceAccountName', spec.serviceAccountName],
    ['status.hostIP', sandbox.runtime.addresses.host],
    ['status.podIP', sandbox.address],
  ]);
  return fields.get(path.replace(/IPs$/, 'IP')) ?? '';
}

function valueOf(
  worker: PodWorker,
  container: Container,
  from: NonNullable<EnvVar['valueFrom']>,
): string | Missing | undefined {
  const { fieldRef, resourceFieldRef, configMapKeyRef, secretKeyRef } = from;
  const { pod, kubelet } = worker;
  if (fieldRef) return fieldOf(worker, fieldRef.fieldPath);
  if (resourceFieldRef) {
    const { containerName, resource, divisor } = resourceFieldRef;
    const { resources } = allContainers(pod.spec).find(({ name }) => name === containerName) ?? container;
    const [side, name = ''] = resource.split('.');
    const whole = kubelet.nodeStatus.node?.status.allocatable;
    const amount = side === 'limits' ? (resources?.limits?.[name] ?? whole?.[name]) : resources?.requests?.[name];
    return String(Math.ceil(milli(amount) / (milli(divisor) || 1000)));
  }
  const source = configMapKeyRef ?? secretKeyRef;
  if (!source) return undefined;
  const kind = configMapKeyRef ? 'ConfigMap' : 'Secret';
  const data = kubelet.configs.read(worker, kind, source.name);
  if (data instanceof Missing) return source.optional ? undefined : data;
  if (source.optional || data.has(source.key)) return data.get(source.key);
  const key = toKey(pod.metadata.namespace, source.name);
  return new Missing(kind, source.name, `couldn't find key ${source.key} in ${kind} ${key}`, source.key);
}
