// What makes a pod the same pod each time that it is created: its name, host name and claims.
import { controllerReference } from '../../api/meta.ts';
import type { Draft, Labels, Pod, StatefulSet } from '../../api/types/index.ts';
import type { Release } from '../../releases.ts';
import { type History, type Revision, REVISION_HASH } from '../shared/revisions.ts';

/** −1 for a pod that is not named as one of this set's. */
export function ordinalOf(set: StatefulSet, { metadata: { name } }: Pod): number {
  const suffix = name.slice(set.metadata.name.length);
  return name.startsWith(set.metadata.name) && /^-\d+$/.test(suffix) ? Number(suffix.slice(1)) : -1;
}

export const firstOrdinal = ({ spec }: StatefulSet): number => spec.ordinals?.start ?? 0;

export function isCondemned(set: StatefulSet, pod: Pod): boolean {
  const index = ordinalOf(set, pod) - firstOrdinal(set);
  return index < 0 || index >= set.spec.replicas;
}

export const revisionNameOf = ({ metadata }: Pod): string | undefined => metadata.labels?.[REVISION_HASH];

/** The revision that the last finished rollout left. */
export const currentRevision = ({ status }: StatefulSet, { old, latest }: History): Revision =>
  old.find(({ name }) => name === status.currentRevision) ?? latest;

export const claimName = (template: string | undefined, podName: string): string => `${template}-${podName}`;

export const identityLabels = (release: Release, set: StatefulSet, ordinal: number): Labels => ({
  'statefulset.kubernetes.io/pod-name': `${set.metadata.name}-${ordinal}`,
  ...(release.has('podIndexLabels') && { 'apps.kubernetes.io/pod-index': String(ordinal) }),
});

export type PodDraft = Draft<Pod> & { metadata: { name: string } };

export function draftPod(release: Release, set: StatefulSet, revision: Revision, ordinal: number): PodDraft {
  const { metadata, spec } = revision.template;
  const name = `${set.metadata.name}-${ordinal}`;
  const claimed = (set.spec.volumeClaimTemplates ?? []).map(({ metadata: { name: volume = '' } }) => ({
    name: volume,
    persistentVolumeClaim: { claimName: claimName(volume, name) },
  }));
  const others = (spec.volumes ?? []).filter((volume) => claimed.every((claim) => claim.name !== volume.name));
  return {
    kind: 'Pod',
    apiVersion: 'v1',
    metadata: {
      name,
      generateName: `${set.metadata.name}-`,
      namespace: set.metadata.namespace,
      labels: { ...metadata?.labels, [REVISION_HASH]: revision.name, ...identityLabels(release, set, ordinal) },
      annotations: metadata?.annotations,
      ownerReferences: release.has('workloadControllerRef') ? [controllerReference(set)] : undefined,
      finalizers: metadata?.finalizers,
    },
    spec: {
      ...spec,
      volumes: claimed.length > 0 ? [...claimed, ...others] : spec.volumes,
      hostname: name,
      subdomain: set.spec.serviceName || undefined,
    },
  };
}
