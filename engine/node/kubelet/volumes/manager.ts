import { backOff } from '../../../client/rate-limit.ts';
import { Signal, type Task } from '../../../kernel/task.ts';
import type { Container, Node, Pod, Volume } from '../../../model/types/index.ts';
import { hasClaims, TOKEN_PATH } from '../../../model/volumes.ts';
import { memoized } from '../../../util/memoize.ts';
import { absolute, Directory, directoryAt, type Mount } from '../../runtime/files.ts';
import { tokenOf } from '../../runtime/image-files.lazy.ts';
import type { Sandbox } from '../../runtime/sandbox.ts';
import type { ConfigCache } from '../config-cache.ts';
import { type ConfigKind, Missing, type Source, sourcesOf } from '../config-sources.ts';
import type { KubeletContext } from '../context.ts';
import { expand, fieldOf, type Variables } from '../expansion.ts';
import { type ClaimMounter, newClaimMounter } from './claims.lazy.ts';
import { FIRST_RETRY, LONGEST_RETRY, MOUNT_POLL, type MountingPod } from './mounting.ts';

/** By then a new kubelet has synced each of its pods. */
const RECONSTRUCTION = 2000;

/** Fills the volumes that come from the API. */
export class VolumeManager {
  private claimMounter: ClaimMounter | undefined;

  constructor(
    private readonly kubelet: KubeletContext,
    private readonly configs: ConfigCache,
  ) {}

  /** A new sandbox waits for all its volumes. Gives false if the pod must stop first. */
  *waitForMounts(owner: MountingPod): Task<boolean> {
    const { events, scope } = this.kubelet;
    const isMounted = owner.sandbox.ready;
    if (hasClaims(owner.pod) && !(yield* this.claims.waitForMounts(owner))) return false;
    for (let failures = 0; ; failures++) {
      const problem = this.fillVolumes(owner);
      if (!problem) break;
      const [name, missing] = problem;
      events.warning(owner.pod, 'FailedMount', `MountVolume.SetUp failed for volume "${name}" : ${missing.message}`);
      if (isMounted) break;
      const until = scope.now + backOff(FIRST_RETRY, failures, LONGEST_RETRY);
      const waiting = missing.explain(owner.pod, `No container starts until the volume ${name} is mounted`);
      owner.waitFor({ ...waiting, until });
      while (scope.now < until) {
        yield* (owner.interruption ??= new Signal()).wait(until - scope.now);
        if (owner.mustStop) return false;
      }
    }
    if (isMounted) return true;
    yield MOUNT_POLL;
    return !owner.mustStop;
  }

  release(owner: MountingPod): void {
    this.claimMounter?.release(owner);
  }

  /** The last kubelet may have left volumes listed as in use. Pods that still use them get time to say so. */
  resume(node: Node | undefined): void {
    if (node?.status.volumesInUse) this.claims.reportLater(RECONSTRUCTION);
  }

  private get claims(): ClaimMounter {
    return (this.claimMounter ??= newClaimMounter(this.kubelet));
  }

  /** Gives the first volume that cannot be filled, and what it lacks. */
  private fillVolumes(owner: MountingPod): [string, Missing] | undefined {
    const { containers, initContainers } = owner.pod.spec;
    if (!initContainers && mountOnlyTheToken(containers)) return undefined;
    let problem: [string, Missing] | undefined;
    for (const volume of owner.pod.spec.volumes ?? []) {
      const missing = isNeeded(owner.pod, volume) && this.fill(owner, volume);
      if (missing) problem ??= [volume.name, missing];
    }
    return problem;
  }

  private fill(owner: MountingPod, volume: Volume): Missing | undefined {
    const sources = sourcesOf(volume);
    if (sources.length === 0) return undefined;
    const content = new Map<string, string>();
    for (const { configMap, secret, downwardAPI, serviceAccountToken } of sources) {
      for (const { path, fieldRef } of downwardAPI?.items ?? [])
        content.set(absolute(path), fieldOf(owner, fieldRef?.fieldPath ?? ''));
      if (serviceAccountToken) content.set(absolute(serviceAccountToken.path), tokenOf(owner.sandbox));
      const source = configMap ?? secret;
      const missing = source && this.project(owner, configMap ? 'ConfigMap' : 'Secret', source, content);
      if (missing) return missing;
    }
    const directory = directoryAt(owner.sandbox.volumes, volume.name);
    const { defaultMode = 0o644 } = volume.configMap ?? volume.secret ?? volume.downwardAPI ?? volume.projected ?? {};
    const items = sources.flatMap(({ configMap, secret, downwardAPI }) => [
      ...((configMap ?? secret)?.items ?? []).map(({ path, mode }) => [absolute(path), mode] as const),
      ...(downwardAPI?.items ?? []).map(({ path, mode }) => [absolute(path), mode] as const),
    ]);
    const modes = new Map(items);
    const { fsGroup } = owner.pod.spec.securityContext ?? {};
    for (const path of content.keys()) {
      const mode = (modes.get(path) ?? defaultMode) | (fsGroup === undefined ? 0 : 0o440);
      directory.attributes.set(path, { mode, uid: 0, gid: fsGroup ?? 0 });
    }
    directory.replace(content);
    return undefined;
  }

  private project(
    owner: MountingPod,
    kind: ConfigKind,
    source: NonNullable<Source['secret']>,
    content: Map<string, string>,
  ): Missing | undefined {
    const data = this.configs.read(owner, kind, source.name);
    if (data instanceof Missing) return source.optional ? undefined : data;
    for (const { key, path } of source.items ?? [...data.keys()].map((name) => ({ key: name, path: name }))) {
      const text = data.get(key);
      if (text !== undefined) content.set(absolute(path), text);
      else if (!source.optional) {
        const message =
          kind === 'Secret' ? 'references non-existent secret key' : 'configmap references non-existent config key';
        return new Missing(kind, source.name, `${message}: ${key}`, key);
      }
    }
    return undefined;
  }
}

const mountOnlyTheToken = memoized((containers: Container[]) =>
  containers.every(({ volumeMounts = [] }) => volumeMounts.every(({ mountPath }) => mountPath === TOKEN_PATH)),
);

/** A volume that no container mounts is skipped. So is the service account's token, which is always available. */
function isNeeded({ spec }: Pod, volume: Volume): boolean {
  const mounts = ({ volumeMounts }: Container): boolean | undefined =>
    volumeMounts?.some(({ name, mountPath }) => name === volume.name && mountPath !== TOKEN_PATH);
  return spec.containers.some(mounts) || (spec.initContainers?.some(mounts) ?? false);
}

/** Where a container sees its pod's volumes. */
export function mountsOf(sandbox: Sandbox, { volumeMounts = [] }: Container, variables: Variables): Mount[] {
  const { spec } = sandbox.pod;
  const { fsGroup } = spec.securityContext ?? {};
  return volumeMounts.map(
    ({ name, mountPath: path, readOnly, subPathExpr = '', subPath = expand(subPathExpr, variables) }) => {
      if (path === TOKEN_PATH) return { path, directory: new Directory(), isProvided: true, isReadOnly: true };
      const volume = spec.volumes?.find((candidate) => candidate.name === name) ?? { name };
      const isFromApi = sourcesOf(volume).length > 0;
      const isReadOnly = readOnly === true || volume.persistentVolumeClaim?.readOnly === true || isFromApi;
      if (volume.hostPath)
        return { path, isReadOnly, directory: sandbox.runtime.disk, subPath: `${volume.hostPath.path}/${subPath}` };
      const shared = directoryAt(sandbox.volumes, name);
      // An update swaps the volume's directory, which a subPath mount does not follow.
      const directory =
        subPath && isFromApi ? new Directory(new Map(shared.files), new Map(shared.attributes)) : shared;
      if (fsGroup !== undefined && !isReadOnly)
        for (const [file, { mode, uid, gid }] of directory.attributes)
          if (gid !== fsGroup) directory.attributes.set(file, { mode: mode | 0o660, uid, gid: fsGroup });
      const attributes = { mode: fsGroup === undefined ? 0o777 : 0o2777, uid: 0, gid: fsGroup ?? 0 };
      return { path, directory, subPath, isReadOnly, attributes };
    },
  );
}
