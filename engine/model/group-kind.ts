import { textAt } from '../util/json.ts';
import { remembering } from '../util/memoize.ts';

/**
 * What a resource is stored, watched and journalled under. A group serves each kind as exactly one resource, and an
 * object or a reference carries its group and kind, so this key needs no discovery. A custom resource's is its kind
 * with its group: `Service.serving.knative.dev`. A built-in one's is its kind alone, as some have moved between groups.
 */
export type GroupKind = string;

/** An object, or a reference to one. */
export interface TypeMeta {
  apiVersion?: string;
  kind: string;
}

/** The built-in groups that have a dot, as every custom one must. */
const DOTTED_GROUPS =
  `admissionregistration apiextensions apiregistration authentication authorization certificates coordination discovery
  events flowcontrol.apiserver networking node rbac.authorization resource scheduling storage`
    .split(/\s+/)
    .map((name) => `${name}.k8s.io`);

export function groupKindOf({ apiVersion = 'v1', kind }: TypeMeta): GroupKind {
  return apiVersion === 'v1' ? kind : withGroup(kind, customGroupOf(apiVersion));
}

const customGroupOf = remembering((apiVersion: string) => {
  const group = groupOf(apiVersion);
  return group.includes('.') && !DOTTED_GROUPS.includes(group) ? group : '';
});

export const groupOf = (apiVersion: string): string => apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));

/** Such as `deployments.apps`. The core group has no name. */
export const withGroup = (name: string, group: string): string => (group ? `${name}.${group}` : name);

/** Of a manifest that has not been checked. What is missing is empty. */
export const typeMetaOf = (manifest: unknown): Required<TypeMeta> => ({
  apiVersion: textAt(manifest, 'apiVersion'),
  kind: textAt(manifest, 'kind'),
});
