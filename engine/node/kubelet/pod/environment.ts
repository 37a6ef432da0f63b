import { toKey } from '../../../model/meta.ts';
import { allContainers } from '../../../model/pods.ts';
import { milli } from '../../../model/quantity.ts';
import type { Container, EnvVar } from '../../../model/types/index.ts';
import type { Sandbox } from '../../runtime/sandbox.ts';
import { Missing } from '../config-sources.ts';
import { expand, fieldOf, MAX_ARG_STRLEN, type Variables } from '../expansion.ts';
import { readEnvFile } from './env-files.lazy.ts';
import type { PodWorker } from './worker.ts';

const NONE: Variables = new Map();
/** What Linux lets a program have in all its arguments and variables, with a pointer to each. */
const [ARG_MAX, POINTER] = [2 * 1024 * 1024, 8];

/** The variables from a container's `envFrom` and `env`. They are read once, when the container starts. */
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

export function hostNameOf({ pod: { metadata, spec }, runtime }: Sandbox): string {
  if (spec.hostNetwork) return runtime.node;
  const short = spec.hostnameOverride ?? spec.hostname ?? metadata.name.slice(0, 63).replace(/[-.]+$/, '');
  return spec.setHostnameAsFQDN && spec.subdomain
    ? `${short}.${spec.subdomain}.${metadata.namespace}.svc.cluster.local`
    : short;
}

/** If the arguments and variables are too long for Linux, gives a command that fails in the same way. */
export function failedExec({ command = [], args = [] }: Container, variables: Variables): string[] | undefined {
  if (command.length + args.length + variables.size === 0) return undefined;
  const lengths = [...command, ...args].map((word) => expand(word, variables).length + 1);
  for (const [name, value] of variables) lengths.push(name.length + value.length + 2);
  const total = lengths.reduce((sum, length) => sum + length + POINTER, 0);
  if (total <= ARG_MAX && lengths.every((length) => length <= MAX_ARG_STRLEN)) return undefined;
  const program = command[0]?.slice(0, 200) ?? 'entrypoint';
  return ['sh', '-c', 'echo "exec $0: argument list too long" >&2; exit 255', program];
}

function valueOf(worker: PodWorker, container: Container, from: EnvVar['valueFrom']): string | Missing | undefined {
  const { fieldRef, resourceFieldRef, configMapKeyRef, secretKeyRef, fileKeyRef } = from ?? {};
  const { pod, kubelet } = worker;
  if (fieldRef) return fieldOf(worker, fieldRef.fieldPath);
  if (fileKeyRef) return readEnvFile(worker.sandbox, fileKeyRef);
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
