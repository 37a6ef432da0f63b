import { backOff } from '../../../client/rate-limit.ts';
import type { Waiting } from '../../../journal/entries.ts';
import { SECOND, Signal, type Task } from '../../../kernel/task.ts';
import { toKey } from '../../../model/meta.ts';
import { isFinished } from '../../../model/pods.ts';
import type { Container, Pod, Volume } from '../../../model/types/index.ts';
import { TOKEN_PATH, usersOf } from '../../../model/volumes.ts';
import { absolute, Directory, directoryAt, type Mount } from '../../runtime/files.ts';
import type { Sandbox } from '../../runtime/sandbox.ts';
import type { ConfigCache, ConfigReader } from '../config-cache.ts';
import { type ConfigKind, Missing, type Source, sourcesOf } from '../config-sources.ts';
import type { KubeletContext } from '../context.ts';
import { expand, fieldOf, type Variables } from '../expansion.ts';

/** How often the kubelet looks whether a pod's volumes are there. */
const MOUNT_POLL = 300;
const FIRST_RETRY = 500;
const LONGEST_RETRY = 122 * SECOND;

/** All that the volume manager knows of a pod. */
interface MountingPod extends ConfigReader {
  readonly mustStop: boolean;
  /** Notified when `mustStop` may have changed. */
  interruption: Signal | undefined;
  waitFor(waiting: Waiting): void;
}

/** Fills the volumes that come from the API. */
export class VolumeManager {
  constructor(
    private readonly kubelet: KubeletContext,
    private readonly configs: ConfigCache,
  ) {}

  /** A new sandbox waits for all its volumes. Gives false if the pod must stop first. */
  *waitForMounts(owner: MountingPod): Task<boolean> {
    const { events, scope } = this.kubelet;
    const isMounted = owner.sandbox.ready;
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

  /** Gives the first volume that cannot be filled, and what it lacks. */
  private fillVolumes(owner: MountingPod): [string, Missing] | undefined {
    let problem: [string, Missing] | undefined;
    for (const volume of owner.pod.spec.volumes ?? []) {
      const missing = isNeeded(owner.pod, volume) && (this.attachClaim(owner, volume) ?? this.fill(owner, volume));
      if (missing) problem ??= [volume.name, missing];
    }
    return problem;
  }

  private attachClaim({ pod, sandbox }: MountingPod, volume: Volume): Missing | undefined {
    const name = volume.persistentVolumeClaim?.claimName;
    if (name === undefined || sandbox.volumes.has(volume.name)) return undefined;
    const key = toKey(pod.metadata.namespace, name);
    const { api, journal } = this.kubelet.context;
    const missing = (message: string): Missing => new Missing('PersistentVolumeClaim', name, message);
    if (!api.isReachable) return missing(`error processing PVC ${key}: failed to fetch PVC from API server`);
    const claim = api.read('PersistentVolumeClaim').get(key);
    if (!claim) return missing(`persistentvolumeclaim "${name}" not found`);
    if (claim.status.phase !== 'Bound') return missing(`persistentvolumeclaim "${name}" is not bound`);
    const isElsewhere = (user: Pod): boolean =>
      (user.spec.nodeName ?? this.kubelet.name) !== this.kubelet.name && !isFinished(user);
    const isShareable = claim.spec.accessModes?.some((mode) => mode.endsWith('Many'));
    if (!isShareable && usersOf(api.read('Pod'), claim).some(isElsewhere))
      journal.notice(
        `Pods on two nodes mount the ReadWriteOnce claim ${name}. Attaching is not modelled: with a real disk, the later pod would wait with a Multi-Attach error.`,
      );
    sandbox.volumes.set(volume.name, directoryAt(sandbox.runtime.claims, claim.metadata.uid));
    return undefined;
  }

  private fill(owner: MountingPod, volume: Volume): Missing | undefined {
    const sources = sourcesOf(volume);
    if (sources.length === 0) return undefined;
    const content = new Map<string, string>();
    for (const { configMap, secret, downwardAPI } of sources) {
      for (const { path, fieldRef } of downwardAPI?.items ?? [])
        content.set(absolute(path), fieldOf(owner, fieldRef?.fieldPath ?? ''));
      const source = configMap ?? secret;
      const missing = source && this.project(owner, configMap ? 'ConfigMap' : 'Secret', source, content);
      if (missing) return missing;
    }
    directoryAt(owner.sandbox.volumes, volume.name).replace(content);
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

/** A volume that no container mounts is skipped. So is the service account's token, which is always available. */
function isNeeded({ spec }: Pod, volume: Volume): boolean {
  const mounts = ({ volumeMounts }: Container): boolean | undefined =>
    volumeMounts?.some(({ name, mountPath }) => name === volume.name && mountPath !== TOKEN_PATH);
  return spec.containers.some(mounts) || (spec.initContainers?.some(mounts) ?? false);
}

/** Where a container sees its pod's volumes. */
export function mountsOf(sandbox: Sandbox, { volumeMounts = [] }: Container, variables: Variables): Mount[] {
  const { metadata, spec } = sandbox.pod;
  return volumeMounts.map(({ name, mountPath: path, subPathExpr = '', subPath = expand(subPathExpr, variables) }) => {
    if (path === TOKEN_PATH)
      return { path, directory: new Directory(new Map([['/namespace', metadata.namespace ?? '']])) };
    const volume = spec.volumes?.find((candidate) => candidate.name === name) ?? { name };
    if (volume.hostPath)
      return { path, directory: sandbox.runtime.disk, subPath: `${volume.hostPath.path}/${subPath}` };
    const directory = directoryAt(sandbox.volumes, name);
    // An update swaps the volume's directory, which a subPath mount does not follow.
    const isFrozen = subPath && sourcesOf(volume).length > 0;
    return { path, directory: isFrozen ? new Directory(new Map(directory.files)) : directory, subPath };
  });
}
