import { isEqual } from '../util/json.ts';
import { isDeleting, keyOf, targetOf } from '../model/meta.ts';
import { isFinished } from '../model/pods.ts';
import type { Change } from '../model/change.ts';
import type { Node, Pod } from '../model/types/index.ts';
import type { Connection } from '../client/connection.ts';
import type { Waiting } from '../journal/entries.ts';
import { patchPod } from './cures.ts';
import { Scheduler, SCHEDULER_NAME } from './scheduler.ts';

/** kube-scheduler. It keeps a cache of its own, so it follows the store without an informer in between. */
export function startScheduler(connection: Connection): void {
  const { scope, server, journal, release } = connection;
  const { store } = server;
  const { cache, queue } = new Scheduler(connection);

  function onNode({ type, key, object, previous }: Change<Node>): void {
    if (type === 'DELETED') cache.removeNode(key);
    else if (previous && isEqual(schedulingProperties(previous), schedulingProperties(object))) return;
    else cache.setNode(object);
    queue.notify('node');
  }

  function onPod({ type, key, object: pod, previous }: Change<Pod>): void {
    const { nodeName } = pod.spec;
    if (type === 'DELETED' || isFinished(pod)) {
      queue.delete(key);
      const wasNominated = cache.nominate(pod, undefined);
      if (cache.remove(key) || wasNominated) queue.notify('podGone');
    } else if (nodeName) {
      const changed = cache.place(key, pod, nodeName);
      const isNew = !previous?.spec.nodeName;
      if (isNew) queue.delete(key);
      if (changed || isNew) queue.notifyPlaced(pod.metadata.labels);
      if (changed && !isNew && !isDeleting(pod)) queue.notify('podGone');
    } else if (
      !previous ||
      !isEqual(previous.spec, pod.spec) ||
      !isEqual(previous.metadata.labels, pod.metadata.labels)
    ) {
      const waiting = whyHeldBack(pod);
      if (waiting || previous)
        scope.after(0, () => store.of('Pod').get(key) && journal.decide(SCHEDULER_NAME, targetOf(pod), waiting));
      if (!waiting) queue.add(key, pod.spec.priority ?? 0);
      if ('resourceClaims' in pod.spec || pod.spec.volumes?.some((volume) => 'ephemeral' in volume))
        journal.notice(
          'Resource claims and generic ephemeral volumes are not modelled: pods are scheduled without them.',
        );
    }
  }

  function whyHeldBack(pod: Pod): Waiting | undefined {
    const { schedulerName = SCHEDULER_NAME, schedulingGates } = pod.spec;
    if (schedulerName !== SCHEDULER_NAME)
      return { because: `It asks for the scheduler "${schedulerName}", and only ${SCHEDULER_NAME} runs here.` };
    if (!schedulingGates?.length || !release.has('schedulingGates')) return undefined;
    return {
      because: `The scheduler leaves it alone until its scheduling gates are removed: ${schedulingGates.map(({ name }) => name).join(', ')}.`,
      cures: [patchPod(keyOf(pod), 'Remove the gates', { spec: { schedulingGates: null } })],
    };
  }

  for (const node of store.of('Node').all()) cache.setNode(node);
  for (const pod of store.of('Pod').all()) {
    onPod({ type: 'ADDED', key: keyOf(pod), object: pod });
    if (!pod.spec.nodeName) cache.nominate(pod, pod.status.nominatedNodeName);
  }
  store.watch(scope, 'Node', onNode);
  store.watch(scope, 'Pod', onPod);
  store.watch(scope, 'Service', () => cache.servicesVersion++);
  store.watch(scope, 'Namespace', ({ object, previous }) => {
    if (previous && !isEqual(previous.metadata.labels, object.metadata.labels)) cache.dropLayout();
  });
  for (const kind of ['PersistentVolumeClaim', 'PersistentVolume', 'StorageClass'])
    store.watch(scope, kind, () => queue.notify('storage'));
}

const schedulingProperties = ({ metadata, spec, status }: Node): unknown[] => [
  metadata.labels,
  spec,
  status.allocatable,
  status.conditions?.map((condition) => condition.status),
];
