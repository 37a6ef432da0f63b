import { byController } from '../../api/collection.ts';
import { ignoring } from '../../api/errors.ts';
import { isEqual } from '../../api/json.ts';
import { formatSelector } from '../../api/labels.ts';
import {
  controllerOf,
  controllerReference,
  isDeleting,
  type Key,
  keyOf,
  toKey,
  unlessEmpty,
  withMeta,
} from '../../api/meta.ts';
import { isReady } from '../../api/pods.ts';
import type { Endpoint, EndpointSlice, Labels, Pod, Service } from '../../api/types/index.ts';
import { Client } from '../../client/client.ts';
import type { Manager } from '../../client/informer.ts';
import { WorkQueue } from '../../client/work-queue.ts';
import type { Waiting } from '../../history/entries.ts';
import { SECOND, type Task } from '../../kernel/task.ts';
import { backendsOf, identify, inheritedLabels, portsKey, selectorOf, triggerAnnotation } from './backends.ts';
import { type Contents, pack } from './packing.ts';

const ACTOR = 'endpoint-slice-controller';
const MANAGED_BY = 'endpointslice.kubernetes.io/managed-by';
const CONTROLLER_NAME = 'endpointslice-controller.k8s.io';

/** Keeps the EndpointSlices of each Service with a selector. Gives the queue of Service keys. */
export function startEndpointSliceController(manager: Manager): WorkQueue {
  const { informers, release, server } = manager;
  const client = new Client(manager, ACTOR);
  const services = informers.of('Service');
  const pods = informers.of('Pod');
  const nodes = informers.of('Node');
  const queue = new WorkQueue(manager, { actor: ACTOR, kind: 'Service', sync, maxRetries: 15 });
  const ownWrites = new WeakSet<EndpointSlice>();
  const keepsTerminating = release.has('terminatingEndpoints');

  informers.of('EndpointSlice').on(({ last }) => {
    const owner = controllerOf(last);
    if (owner?.kind === 'Service' && !ownWrites.has(last))
      queue.addAfter(toKey(last.metadata.namespace, owner.name), SECOND, 'One of its slices has changed');
  });
  return queue;

  function* sync(key: Key): Task<Waiting | void> {
    const service = services.get(key);
    if (!service || !selectorOf(service) || isDeleting(service)) return;
    // Upstream skips syncs until its cache shows its own last write, which comes to the same.
    const existing = server.store
      .of('EndpointSlice')
      .by(byController, service.metadata.uid)
      .filter((slice) => slice.metadata.labels?.[MANAGED_BY] === CONTROLLER_NAME && !isDeleting(slice));
    const groups = backendsOf(service, pods, (pod) => isListed(pod, service));
    const annotations = triggerAnnotation(service, groups.values());
    const wanted = [...groups].flatMap(([ports, group]) =>
      pack(
        existing.filter((slice) => portsKey(slice.ports) === ports),
        group.ports,
        group.pods.map((pod) => endpointOf(pod, service)),
      ),
    );
    // The placeholder tells "no endpoints" from "not looked at yet".
    if (wanted.length === 0) wanted.push({ ports: [], endpoints: [] });

    const spare = existing.filter((slice) => !wanted.some((contents) => contents.slice === slice));
    for (const contents of wanted) yield* write(service, contents.slice ?? spare.shift(), contents, annotations);
    for (const slice of spare)
      yield* ignoring(['NotFound'], client.delete('EndpointSlice', keyOf(slice), 'It has no endpoints left'));
    if (!wanted.some(({ endpoints }) => endpoints.some(({ conditions }) => conditions.ready))) return unserved(service);
  }

  function isListed(pod: Pod, { spec }: Service): boolean {
    if (spec.publishNotReadyAddresses) return true;
    return (keepsTerminating || !isDeleting(pod)) && nodes.get(pod.spec.nodeName ?? '') !== undefined;
  }

  function endpointOf(pod: Pod, service: Service): Endpoint {
    const serving = isReady(pod);
    const terminating = isDeleting(pod);
    const ready = service.spec.publishNotReadyAddresses === true || (serving && !terminating);
    return {
      addresses: [pod.status.podIP ?? ''],
      conditions: keepsTerminating ? { ready, serving, terminating } : { ready },
      ...identify(pod, service),
      zone: nodes.get(pod.spec.nodeName ?? '')?.metadata.labels?.['topology.kubernetes.io/zone'],
    };
  }

  function* write(service: Service, slice: EndpointSlice | undefined, contents: Contents, trigger: Labels): Task {
    const { name, namespace } = service.metadata;
    const labels = { ...inheritedLabels(service), [MANAGED_BY]: CONTROLLER_NAME, 'kubernetes.io/service-name': name };
    const body = { endpoints: unlessEmpty(contents.endpoints) ?? null, ports: unlessEmpty(contents.ports) ?? null };
    const next = slice && withMeta({ ...slice, ...body }, { labels });
    if (next && isEqual(next, slice)) return;
    const ready = contents.endpoints.filter(({ conditions }) => conditions.ready).length;
    const reason = `${ready} of its ${contents.endpoints.length} endpoints are ready`;
    const annotations = { ...slice?.metadata.annotations, ...trigger };
    const metadata = {
      generateName: `${name}-`,
      namespace,
      labels,
      annotations,
      ownerReferences: [controllerReference(service)],
    };
    const draft = { kind: 'EndpointSlice', apiVersion: 'discovery.k8s.io/v1', metadata, addressType: 'IPv4' } as const;
    const call = next
      ? client.update(withMeta(next, { annotations }), reason)
      : client.create<EndpointSlice>({ ...draft, ...body }, reason);
    const written = yield* ignoring(['Forbidden'], call);
    if (written) ownWrites.add(written);
  }

  function unserved(service: Service): Waiting {
    return {
      because: `No ready pod matches its selector, ${formatSelector(selectorOf(service))}, so it serves nothing.`,
    };
  }
}
