import { isEqual } from '../../util/json.ts';
import { isDeleting, keyOf } from '../../model/meta.ts';
import { isFinished, isReady } from '../../model/pods.ts';
import type { Pod } from '../../model/types/index.ts';
import { EventRecorder } from '../../client/events.ts';
import type { ControllerContext } from '../context.ts';
import { selecting } from '../shared/selecting.ts';
import { selectorOf } from './backends.ts';
import { startEndpointsController } from './endpoints.ts';
import { startEndpointSliceController } from './slices.ts';

/** Queues a Service when it changes, and when one of its pods changes in a way that endpoints show. */
export function startEndpointControllers(context: ControllerContext): void {
  const { informers, api, release } = context;
  const client = api.client('endpoint-slice-controller');
  const services = informers.of('Service');
  const servicesOf = selecting(services, selectorOf);
  const flags = context.flags.controllerManager;
  const queues = [{ queue: startEndpointsController(context), delay: flags['endpoint-updates-batch-period'] }];
  if (release.has('endpointSliceController'))
    queues.push({ queue: startEndpointSliceController({ ...context, client, events: new EventRecorder(client) }), delay: flags['endpointslice-updates-batch-period'] });
  function enqueueServicesOf(pod: Pod): void {
    for (const service of servicesOf(pod))
      for (const { queue, delay } of queues) queue.addAfter(keyOf(service), delay, "Its pods' changes are batched");
  }

  services.on(({ key }) => queues.forEach(({ queue }) => queue.add(key)));
  informers.of('Pod').on(({ old, object, last }) => {
    if (!(last.status.podIP ?? old?.status.podIP) || (old && object && looksTheSame(old, object))) return;
    if (old && old.metadata.labels !== last.metadata.labels) enqueueServicesOf(old);
    enqueueServicesOf(last);
  });
}

const looksTheSame = (a: Pod, b: Pod): boolean =>
  a.status.podIP === b.status.podIP &&
  isReady(a) === isReady(b) &&
  isDeleting(a) === isDeleting(b) &&
  isFinished(a) === isFinished(b) &&
  isEqual(a.metadata.labels, b.metadata.labels);
