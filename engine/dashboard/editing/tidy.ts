import { stringify } from 'yaml';
import { withDefaults } from '../../apiserver/kinds/index.ts';
import type { Release } from '../../config/releases.ts';
import { groupKindOf } from '../../model/group-kind.ts';
import { fieldsAt, type Path } from '../../model/schema/table.ts';
import type { ApiObject } from '../../model/types/index.ts';
import { isEqual, isList, isRecord, type JsonObject, valueAt } from '../../util/json.ts';

/** What a person would have written to get this object. */
export function tidy(object: ApiObject, release: Release): JsonObject {
  const manifest = manifestOf(object, release);
  const keep = (value: unknown, path: Path): unknown => {
    const isKept = (step: string | number, item: unknown): boolean => !isAdded(object, [...path, step], item);
    const kept = isList(value)
      ? value.filter((item, i) => isKept(i, item)).map((item, i) => keep(item, [...path, i]))
      : isRecord(value)
        ? Object.fromEntries(
            Object.entries(value)
              .map(([key, item]) => [key, isKept(key, item) ? keep(item, [...path, key]) : undefined] as const)
              .filter(([, item]) => item !== undefined),
          )
        : value;
    return isEmpty(kept) && !isEmpty(value) ? undefined : kept;
  };
  const kept = keep(manifest, []);
  return isRecord(kept) ? kept : manifest;
}

/** All that a manifest must say to replace the object with itself: no status, no identity and no mere defaults. */
export function manifestOf(object: ApiObject, release: Release): JsonObject {
  const { apiVersion, kind, metadata, status: _, ...body } = withoutDefaults(object, release);
  const { name, namespace, labels, annotations, ownerReferences, finalizers } = metadata;
  const manifest = {
    apiVersion,
    kind,
    metadata: { name, namespace, labels, annotations, ownerReferences, finalizers },
    ...body,
  };
  const written = withoutBlanks(groupKindOf(object), manifest, []);
  return isRecord(written) ? written : manifest;
}

/** In YAML 1.1, so that text such as `on` is quoted for kubectl. */
export const toText = (manifest: unknown): string =>
  stringify(manifest, { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false });

/** Fields that a controller or the API server writes, by their path. */
const ADDED = [
  /^\S+ metadata\.ownerReferences$/,
  /^\S+ metadata\.annotations\.(kubectl\.kubernetes\.io\/last-applied|(deprecated\.)?(deployment|daemonset)\.(kubernetes|template)|(pv|volume)\.(beta\.)?kubernetes\.io)/,
  /^(Pod|\w+ spec\..*) ?spec\.serviceAccount$/,
  /^Pod spec\.(nodeName|priority|preemptionPolicy)$/,
  /^Job (spec\.selector|.*labels\.(batch\.kubernetes\.io\/)?(controller-uid|job-name))$/,
  /^Namespace spec$/,
];

function isAdded(object: ApiObject, path: Path, value: unknown): boolean {
  const place = `${groupKindOf(object)} ${path.join('.')}`;
  if (ADDED.some((pattern) => pattern.test(place))) return true;
  if (/^(\S+ metadata\.namespace|Pod spec\.serviceAccountName)$/.test(place)) return value === 'default';
  if (/^Service spec\.clusterIPs?$/.test(place)) return value !== 'None';
  if (/^Pod spec\.tolerations\.\d+$/.test(place))
    return (
      valueAt(value, 'tolerationSeconds') === 300 && String(valueAt(value, 'key')).startsWith('node.kubernetes.io/')
    );
  return (
    /^Pod .*(volumes|volumeMounts)\.\d+$/.test(place) &&
    /^(kube-api-access|.*-token)-\w{5}$/.test(String(valueAt(value, 'name')))
  );
}

/** People write these even when they could be left out. */
const CUSTOMARY = new Set(['replicas', 'selector', 'labels', 'status']);

/** Every object has these, and the defaults rely on it. */
const FRAME = new Set(['apiVersion', 'kind', 'metadata', 'spec']);

/** Leaves out each field that the API server's own defaults would put back. */
function withoutDefaults(object: ApiObject, release: Release): ApiObject {
  const whole = withDefaults(object, release);
  let lean = object;
  const visit = (value: unknown, path: Path): void => {
    if (isList(value)) return value.forEach((item, i) => visit(item, [...path, i]));
    const fields = isRecord(value) && fieldsAt(groupKindOf(object), path);
    for (const [name, { present }] of fields || []) {
      const child = valueAt(value, name);
      if (child === undefined || CUSTOMARY.has(name)) continue;
      const tried = present || (path.length === 0 && FRAME.has(name)) ? undefined : without(lean, [...path, name]);
      if (tried && isEqual(withDefaults(tried, release), whole)) lean = tried;
      else visit(child, [...path, name]);
    }
  };
  visit(object, []);
  return lean;
}

function without<T>(value: T, path: Path): T;
function without(value: unknown, [step, ...rest]: Path): unknown {
  if (step === undefined) return undefined;
  if (typeof step === 'number') return isList(value) ? value.with(step, without(value[step], rest)) : value;
  return isRecord(value) ? { ...value, [step]: without(value[step], rest) } : value;
}

/** Leaves out the empty fields that decoding puts back. */
function withoutBlanks(kind: string, value: unknown, path: Path): unknown {
  if (isList(value)) return value.map((item, i) => withoutBlanks(kind, item, [...path, i]));
  const fields = fieldsAt(kind, path);
  if (!isRecord(value) || !fields) return value;
  return Object.fromEntries(
    Object.entries(value)
      .map(([name, item]) => [name, withoutBlanks(kind, item, [...path, name])] as const)
      .filter(([name, item]) => {
        const { present, required } = fields.get(name) ?? {};
        const isBlank = (item === '' || isEmpty(item)) && present && !required && name !== 'selector';
        return item !== undefined && item !== null && !isBlank;
      }),
  );
}

const isEmpty = (value: unknown): boolean => isEqual(value, {}) || isEqual(value, []);
