import { WorkQueue } from '../../client/work-queue.ts';
import type { Task } from '../../kernel/task.ts';
import { ignoring } from '../../model/errors.ts';
import { isDeleting, type Key, unlessEmpty } from '../../model/meta.ts';
import type { Endpoints, Pod, Service } from '../../model/types/index.ts';
import { isEqual } from '../../util/json.ts';
import type { ControllerContext } from '../context.ts';
import { Addresses } from './addresses.ts';
import { Backends, inheritedLabels, isHeadless, isManaged } from './backends.ts';
import { watchServices } from './services.ts';

/** Keeps one Endpoints object for each Service with a selector. */
export function startEndpointsController(context: ControllerContext): void {
  const { informers, release, config, api, client } = context;
  const services = informers.of('Service');
  const workers = config['concurrent-endpoint-syncs'];
  const queue = new WorkQueue(context, { kind: 'Service', sync, workers, maxRetries: 15 });
  informers.of('Endpoints').on(({ key, object }) => {
    if (!object) return queue.add(key);
    const service = services.get(key);
    const mirrored =
      service && !isManaged(service) && !object.metadata.labels?.['endpointslice.kubernetes.io/skip-mirror'];
    if (mirrored && release.has('endpointSliceController'))
      context.journal.notice('Endpoints that are written by hand are not mirrored into EndpointSlices.');
  });
  const selection = watchServices<Addresses>(context, queue, config['endpoint-updates-batch-period']);

  function* sync(key: Key): Task {
    const service = services.get(key);
    // Upstream retries until its cache shows its own last write. A cache without lag has the same effect.
    const current = api.instant.of('Endpoints').get(key);
    if (!service && current) yield* ignoring(['NotFound'], client.delete('Endpoints', key, 'Its Service is gone'));
    if (!service || !isManaged(service)) return;

    const backends = selection.count(service, () => backendsOf(service));
    const subsets = unlessEmpty(subsetsOf(backends));
    const managedBy = release.has('endpointsManagedBy') && { 'endpoints.kubernetes.io/managed-by': client.actor };
    const wanted = { ...inheritedLabels(service), ...managedBy };
    const labels = Object.keys(wanted).length > 0 ? wanted : undefined;
    if (current && isEqual(current.subsets, subsets) && isEqual(current.metadata.labels, labels)) return;
    const ready = (subsets ?? []).reduce((sum, { addresses = [] }) => sum + addresses.length, 0);
    const reason = `${ready} of the pods that its Service selects can take traffic`;
    const annotations = { ...current?.metadata.annotations, ...backends.triggerAnnotation() };
    if (current) {
      yield* client.update({ ...current, metadata: { ...current.metadata, labels, annotations }, subsets }, reason);
    } else {
      const { name, namespace } = service.metadata;
      const draft = {
        kind: 'Endpoints',
        apiVersion: 'v1',
        metadata: { name, namespace, labels, annotations },
        subsets,
      };
      yield* ignoring(['Forbidden'], client.create(draft, reason));
    }
  }

  function backendsOf(service: Service): Backends<Addresses> {
    const keep = (pod: Pod): boolean => service.spec.publishNotReadyAddresses || !isDeleting(pod);
    return new Backends(service, keep, () => new Addresses(service));
  }
}

function subsetsOf(backends: Backends<Addresses>): NonNullable<Endpoints['subsets']> {
  const { service } = backends;
  return backends
    .sortedGroups()
    .filter(({ ports }) => ports.length > 0 || (isHeadless(service) && !service.spec.ports?.length))
    .map(({ list, ports }) => {
      const named = ports.map(({ name, port, protocol }) => ({ name: name || undefined, port, protocol }));
      return { ...list.subset(), ports: unlessEmpty(named) };
    });
}
