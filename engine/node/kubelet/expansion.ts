import { compareText } from '../../util/json.ts';
import type { LocalPod } from './context.ts';

export type Variables = ReadonlyMap<string, string>;

/** What Linux lets a program have in one argument or variable. */
export const MAX_ARG_STRLEN = 128 * 1024;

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

/** A field of the downward API. */
export function fieldOf({ pod: { metadata, spec }, sandbox }: LocalPod, path: string): string {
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
