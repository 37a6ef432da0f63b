import { toKey } from '../../model/meta.ts';
import { isFinished } from '../../model/pods.ts';
import type { Container, Pod, Volume } from '../../model/types/index.ts';
import { usersOf } from '../../model/volumes.ts';
import { backOff } from '../../client/rate-limit.ts';
import { SECOND, Signal, type Task } from '../../kernel/task.ts';
import { absolute, Directory, directoryAt, type Mount } from '../runtime/files.ts';
import type { Sandbox } from '../runtime/sandbox.ts';
import { type ConfigKind, Missing, type Source, sourcesOf } from './config-sources.ts';
import { expand, fieldOf, type Variables } from './environment.ts';
import type { PodWorker } from './pod-worker.ts';

/** How often the kubelet looks whether a pod's volumes are there. */
const MOUNT_POLL = 300;
const FIRST_RETRY = 500;
const LONGEST_RETRY = 122 * SECOND;
const TOKEN_PATH = '/var/run/secrets/kubernetes.io/serviceaccount';

/** Fills the volumes that come from the API. A new sandbox waits for all of them. Gives false if the pod must stop first. */
export function* mountVolumes(worker: PodWorker): Task<boolean> {
  const { events, scope } = worker.kubelet;
  const isMounted = worker.sandbox.ready;
  for (let failures = 0; ; failures++) {
    const problem = fillVolumes(worker);
    if (!problem) break;
    const [name, missing] = problem;
    events.warning(worker.pod, 'FailedMount', `MountVolume.SetUp failed for volume "${name}" : ${missing.message}`);
    if (isMounted) break;
    const until = scope.now + backOff(FIRST_RETRY, failures, LONGEST_RETRY);
    worker.waitFor({
      ...missing.explain(worker.pod, `No container starts until the volume ${name} is mounted`),
      until,
    });
    while (scope.now < until) {
      yield* (worker.interruption ??= new Signal()).wait(until - scope.now);
      if (worker.mustStop) return false;
    }
  }
  if (isMounted) return true;
  yield MOUNT_POLL;
  return !worker.mustStop;
}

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

/** Gives the first volume that cannot be filled, and what it lacks. */
function fillVolumes(worker: PodWorker): [string, Missing] | undefined {
  let problem: [string, Missing] | undefined;
  for (const volume of worker.pod.spec.volumes ?? []) {
    const missing = isNeeded(worker.pod, volume) && (attachClaim(worker, volume) ?? fill(worker, volume));
    if (missing) problem ??= [volume.name, missing];
  }
  return problem;
}

/** A volume that no container mounts is left alone, and the service account's token is always to be had. */
function isNeeded({ spec }: Pod, volume: Volume): boolean {
  const mounts = ({ volumeMounts }: Container): boolean | undefined =>
    volumeMounts?.some(({ name, mountPath }) => name === volume.name && mountPath !== TOKEN_PATH);
  return spec.containers.some(mounts) || (spec.initContainers?.some(mounts) ?? false);
}

function attachClaim({ pod, kubelet, sandbox }: PodWorker, volume: Volume): Missing | undefined {
  const name = volume.persistentVolumeClaim?.claimName;
  if (name === undefined || sandbox.volumes.has(volume.name)) return undefined;
  const key = toKey(pod.metadata.namespace, name);
  const { api, journal } = kubelet.context;
  const claim = api.read('PersistentVolumeClaim').get(key);
  if (claim?.status.phase !== 'Bound')
    return new Missing(
      'PersistentVolumeClaim',
      name,
      `persistentvolumeclaim "${name}" ${claim ? 'is not bound' : 'not found'}`,
    );
  const isElsewhere = (user: Pod): boolean =>
    (user.spec.nodeName ?? kubelet.name) !== kubelet.name && !isFinished(user);
  if (
    !claim.spec.accessModes?.some((mode) => mode.endsWith('Many')) &&
    usersOf(api.read('Pod'), claim).some(isElsewhere)
  )
    journal.notice(
      `Pods on two nodes mount the ReadWriteOnce claim ${name}. Attaching is not modelled: with a real disk, the later pod would wait with a Multi-Attach error.`,
    );
  sandbox.volumes.set(volume.name, directoryAt(sandbox.runtime.claims, claim.metadata.uid));
  return undefined;
}

function fill(worker: PodWorker, volume: Volume): Missing | undefined {
  const sources = sourcesOf(volume);
  if (sources.length === 0) return undefined;
  const content = new Map<string, string>();
  for (const { configMap, secret, downwardAPI } of sources) {
    for (const { path, fieldRef } of downwardAPI?.items ?? [])
      content.set(absolute(path), fieldOf(worker, fieldRef?.fieldPath ?? ''));
    const source = configMap ?? secret;
    const missing = source && project(worker, configMap ? 'ConfigMap' : 'Secret', source, content);
    if (missing) return missing;
  }
  directoryAt(worker.sandbox.volumes, volume.name).replace(content);
  return undefined;
}

function project(
  worker: PodWorker,
  kind: ConfigKind,
  source: NonNullable<Source['secret']>,
  content: Map<string, string>,
): Missing | undefined {
  const data = worker.kubelet.configs.read(worker, kind, source.name);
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
