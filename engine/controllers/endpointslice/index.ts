import { isEqual } from '../../util/json.ts';
import { isDeleting, keyOf } from '../../model/meta.ts';
import { isFinished, isReady } from '../../model/pods.ts';
import type { Pod } from '../../model/types/index.ts';
import type { Manager } from '../../client/api.ts';
import { selecting } from '../shared/selecting.ts';
import { selectorOf } from './backends.ts';
import { startEndpointsController } from './endpoints.ts';
import { startEndpointSliceController } from './slices.ts';

/** Lists the pods behind each Service: in its Endpoints, and on newer releases in EndpointSlices too. */
export function startEndpointControllers(manager: Manager): void {
  const services = manager.informers.of('Service');
  const servicesOf = selecting(services, selectorOf);
  const flags = manager.flags.controllerManager;
  const queues = [{ queue: startEndpointsController(manager), delay: flags['endpoint-updates-batch-period'] }];
  if (manager.release.has('endpointSliceController'))
    queues.push({ queue: startEndpointSliceController(manager), delay: flags['endpointslice-updates-batch-period'] });
  function enqueueServicesOf(pod: Pod): void {
    for (const service of servicesOf(pod))
      for (const { queue, delay } of queues) queue.addAfter(keyOf(service), delay, "Its pods' changes are batched");
  }

  services.on(({ key }) => queues.forEach(({ queue }) => queue.add(key)));
  manager.informers.of('Pod').on(({ old, object, last }) => {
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
