import { ignoring } from '../../model/errors.ts';
import { type Key, splitKey, toKey } from '../../model/meta.ts';
import type { ConfigMap, ServiceAccount } from '../../model/types/index.ts';
import type { Manager } from '../../client/api.ts';
import { WorkQueue } from '../../client/work-queue.ts';
import type { Task } from '../../kernel/task.ts';

const ROOT_CA = {
  annotations: { 'kubernetes.io/description': 'The CA bundle with which pods verify the API server.' },
  data: { 'ca.crt': '-----BEGIN CERTIFICATE-----\n-----END CERTIFICATE-----\n' },
};

/** Gives every namespace the objects that its pods rely on, and restores them when they are deleted. */
export function startServiceAccountController(manager: Manager): void {
  keepInEveryNamespace(manager, 'service-account-controller', { kind: 'ServiceAccount', name: 'default' });
  if (manager.release.has('rootCaConfigMap'))
    keepInEveryNamespace(manager, 'root-ca-cert-publisher', {
      kind: 'ConfigMap',
      name: 'kube-root-ca.crt',
      ...ROOT_CA,
    });
}

type Fixture = { kind: 'ServiceAccount' | 'ConfigMap'; name: string } & Partial<typeof ROOT_CA>;

function keepInEveryNamespace(manager: Manager, actor: string, { kind, name, annotations, ...content }: Fixture): void {
  const client = manager.api.client(actor);
  const namespaces = manager.informers.of('Namespace');
  const objects = manager.informers.of(kind);

  function* sync(namespace: Key): Task {
    if (namespaces.get(namespace)?.status.phase !== 'Active' || objects.get(toKey(namespace, name))) return;
    const draft = { apiVersion: 'v1', kind, metadata: { name, namespace, annotations }, ...content };
    yield* ignoring(
      ['AlreadyExists', 'Forbidden', 'NotFound'],
      client.create<ServiceAccount | ConfigMap>(draft, `Every namespace has the ${kind} ${name}.`),
    );
  }

  const queue = new WorkQueue(manager, { actor, kind: 'Namespace', sync, workers: 1 });
  namespaces.on(({ key }) => queue.add(key));
  objects.on(({ key, object, last }) => {
    if (!object && last.metadata.name === name) queue.add(splitKey(key).namespace ?? '');
  });
}
