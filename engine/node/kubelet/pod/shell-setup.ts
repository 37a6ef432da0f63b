import type { Container } from '../../../model/types/index.ts';
import { parentOf } from '../../../shell/disk.ts';
import type { User } from '../../../shell/program.ts';
import { memoized } from '../../../util/memoize.ts';
import { absolute } from '../../runtime/files.ts';
import { imageFilesOf } from '../../runtime/image-files.lazy.ts';
import type { Launch } from '../../runtime/process.ts';
import type { Sandbox } from '../../runtime/sandbox.ts';
import type { Variables } from '../expansion.ts';
import { scriptLacks } from '../programs.lazy.ts';
import { mountsOf } from '../volumes/manager.ts';
import { hostNameOf } from './environment.ts';
import { serverOf } from './well-known.lazy.ts';

/** The ID of a user whom an image's entry gives by name. */
const SOME_USER = 1000;
const PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

const pathFor = memoized((programs: readonly string[]) =>
  [...new Set([...PATH.split(':'), ...programs.map(parentOf)])].join(':'),
);

/** It must not refer to the kubelet, as a process may outlive that. `words` are those of process 1. */
export function shellSetupOf(
  sandbox: Sandbox,
  container: Container,
  variables: Variables,
  words: readonly string[] = [],
): Launch['shellSetup'] {
  return () => {
    const { registry, context } = sandbox.runtime;
    const wellKnown = registry.wellKnown(container.image);
    const user = userOf(sandbox, container);
    const hostname = hostNameOf(sandbox);
    const all = new Map([
      ['HOME', user.uid === 0 ? '/root' : '/'],
      ['HOSTNAME', hostname],
      ['KUBERNETES_PORT', 'tcp://10.96.0.1:443'],
      ['KUBERNETES_SERVICE_HOST', '10.96.0.1'],
      ['KUBERNETES_SERVICE_PORT', '443'],
      ['PATH', wellKnown?.programs ? pathFor(wellKnown.programs) : PATH],
    ]);
    for (const [name, value] of variables) all.set(name, value);
    const mounts = mountsOf(sandbox, container, variables);
    return {
      variables: all,
      directory: absolute(container.workingDir ?? wellKnown?.workingDir ?? '') || '/',
      lacks: (name) => scriptLacks(registry, container, name),
      mounts,
      user,
      isRootReadOnly: container.securityContext?.readOnlyRootFilesystem,
      image() {
        const child = wellKnown?.server?.child && serverOf(wellKnown, words)?.child;
        return imageFilesOf(sandbox, { container, wellKnown, words, child, hostname, mounts, user });
      },
      onMissing(path) {
        if (!/(^|\/)busybox\b/.test(container.image))
          context.journal.notice(
            `A command did not find ${path} in ${container.image}. Of an image's own files, kubesim knows only a few.`,
          );
      },
    };
  };
}

function userOf({ pod, runtime: { registry } }: Sandbox, { image, securityContext }: Container): User {
  const { fsGroup, supplementalGroups = [], runAsUser, runAsGroup } = pod.spec.securityContext ?? {};
  const { accounts = {} } = registry.wellKnown(image) ?? {};
  const idOf = (name: string): number =>
    name === 'root'
      ? 0
      : /^\d+$/.test(name)
        ? Number(name)
        : (new Map(Object.entries(accounts)).get(name) ?? SOME_USER);
  const [name = 'root', group] = registry.entryOf(image).user?.split(':') ?? [];
  const given = securityContext?.runAsUser ?? runAsUser;
  const uid = given ?? idOf(name);
  // A user whom /etc/passwd does not list gets root's group.
  const primary = given === undefined ? idOf(group ?? name) : Object.values(accounts).includes(uid) ? uid : 0;
  const gid = securityContext?.runAsGroup ?? runAsGroup ?? primary;
  return { uid, gid, groups: [...new Set([gid, fsGroup ?? gid, ...supplementalGroups])] };
}
