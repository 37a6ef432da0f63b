import type { Container } from '../../../model/types/index.ts';
import { Directory, directoryAt, type Mount } from '../../runtime/files.ts';
import type { Sandbox } from '../../runtime/sandbox.ts';
import { sourcesOf } from '../config-sources.ts';
import { expand, type Variables } from '../expansion.ts';

export const TOKEN_PATH = '/var/run/secrets/kubernetes.io/serviceaccount';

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
