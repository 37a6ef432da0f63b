import { ignoring } from '../../api/errors.ts';
import { compareText, isEqual } from '../../api/json.ts';
import { isDeleting, type Key, unlessEmpty } from '../../api/meta.ts';
import { isReady } from '../../api/pods.ts';
import type { EndpointAddress, Endpoints, Pod, Service } from '../../api/types/index.ts';
import { Client } from '../../client/client.ts';
import type { Manager } from '../../client/informer.ts';
import { WorkQueue } from '../../client/work-queue.ts';
import type { Task } from '../../kernel/task.ts';
import {
  backendsOf,
  type Group,
  identify,
  inheritedLabels,
  isHeadless,
  selectorOf,
  triggerAnnotation,
} from './backends.ts';

const ACTOR = 'endpoint-controller';
const MAX_CAPACITY = 1000;

/** Keeps one Endpoints object for each Service with a selector. Gives the queue of Service keys. */
export function startEndpointsController(manager: Manager): WorkQueue {
  const { informers, release, server } = manager;
  const client = new Client(manager, ACTOR);
  const services = informers.of('Service');
  const pods = informers.of('Pod');
  const queue = new WorkQueue(manager, { actor: ACTOR, kind: 'Service', sync, maxRetries: 15 });
  informers.of('Endpoints').on(({ key, object }) => {
    if (!object) return queue.add(key);
    const service = services.get(key);
    const mirrored =
      service && !selectorOf(service) && !object.metadata.labels?.['endpointslice.kubernetes.io/skip-mirror'];
    if (mirrored && release.has('endpointSliceController'))
      manager.journal.notice('Endpoints that are written by hand are not mirrored into EndpointSlices.');
  });
  return queue;

  function* sync(key: Key): Task {
    const service = services.get(key);
    // Upstream retries until its cache shows its own last write, which comes to the same.
    const current = server.store.of('Endpoints').get(key);
    if (!service && current) yield* ignoring(['NotFound'], client.delete('Endpoints', key, 'Its Service is gone'));
    if (!service || !selectorOf(service)) return;

    const groups = [
      ...backendsOf(service, pods, (pod) => service.spec.publishNotReadyAddresses || !isDeleting(pod)).values(),
    ];
    const subsets = unlessEmpty(subsetsOf(service, groups, current));
    const managedBy = release.has('endpointsManagedBy') && { 'endpoints.kubernetes.io/managed-by': ACTOR };
    const wanted = { ...inheritedLabels(service), ...managedBy };
    const labels = Object.keys(wanted).length > 0 ? wanted : undefined;
    if (current && isEqual(current.subsets, subsets) && isEqual(current.metadata.labels, labels)) return;
    const ready = (subsets ?? []).reduce((sum, { addresses = [] }) => sum + addresses.length, 0);
    const reason = `${ready} of the pods that its Service selects can take traffic`;
    const annotations = { ...current?.metadata.annotations, ...triggerAnnotation(service, groups) };
    if (current) {
      yield* client.update({ ...current, metadata: { ...current.metadata, labels, annotations }, subsets }, reason);
    } else {
      const { name, namespace } = service.metadata;
      const draft = {
        kind: 'Endpoints',
        apiVersion: 'v1',
        metadata: { name, namespace, labels, annotations },
        subsets,
      } as const;
      yield* ignoring(['Forbidden'], client.create<Endpoints>(draft, reason));
    }
  }

  function subsetsOf(
    service: Service,
    groups: Group[],
    current: Endpoints | undefined,
  ): NonNullable<Endpoints['subsets']> {
    const publishAll = service.spec.publishNotReadyAddresses ?? false;
    const listed = current?.subsets?.flatMap(({ addresses = [], notReadyAddresses = [] }) => [
      ...addresses,
      ...notReadyAddresses,
    ]);
    const known = new Map(listed?.map((address) => [address.targetRef?.uid, address]));
    const addressOf = (pod: Pod): EndpointAddress => {
      const address = known.get(pod.metadata.uid);
      return address && address.ip === pod.status.podIP
        ? address
        : { ip: pod.status.podIP ?? '', ...identify(pod, service) };
    };
    const addressesOf = (some: Pod[], room: number): EndpointAddress[] =>
      some
        .slice(0, room)
        .map(addressOf)
        .toSorted((a, b) => compareText(a.ip, b.ip));

    return groups
      .filter(({ ports }) => ports.length > 0 || (isHeadless(service) && !service.spec.ports?.length))
      .map((group) => {
        const ready = addressesOf(
          group.pods.filter((pod) => publishAll || isReady(pod)),
          MAX_CAPACITY,
        );
        const notReady = addressesOf(
          group.pods.filter((pod) => !publishAll && !isReady(pod)),
          MAX_CAPACITY - ready.length,
        );
        return {
          addresses: unlessEmpty(ready),
          notReadyAddresses: unlessEmpty(notReady),
          ports: unlessEmpty(
            group.ports.map(({ name, port, protocol }) => ({ name: name || undefined, port, protocol })),
          ),
        };
      });
  }
}
