import { hasFinalizer, isDeleting } from '../../model/meta.ts';
import type { Change } from '../../model/change.ts';
import type { ApiObject } from '../../model/types/index.ts';
import { EventRecorder } from '../../client/events.ts';
import type { Manager } from '../../client/api.ts';
import { Collector } from './collector.ts';
import { Graph, isDeletingDependents, ORPHAN } from './graph.ts';

/** Follows every write, and hands the collector each object whose owners or dependents may call for something. */
export function startGarbageCollector(manager: Manager): void {
  const { scope, server, release } = manager;
  if (!release.has('garbageCollector')) return;
  const graph = new Graph(server.store, server.discovery);
  const collector = new Collector(manager, graph);
  const events = new EventRecorder(collector.client);

  function onChange({ type, object, previous }: Change): void {
    if (object.kind === 'Event') return;
    if (type === 'DELETED') {
      detach(previous ?? object);
      for (const dependent of graph.dependentsOf(object)) collector.add(dependent);
      return;
    }
    if (previous?.metadata.ownerReferences !== object.metadata.ownerReferences) {
      if (previous) detach(previous);
      graph.link(object);
      checkOwners(object);
    }
    if (isDeletingDependents(object) && !(previous && isDeletingDependents(previous)))
      for (const item of [...graph.dependentsOf(object), object]) collector.add(item);
    if (isDeleting(object) && hasFinalizer(object, ORPHAN)) collector.add(object);
  }

  function detach(dependent: ApiObject): void {
    graph.unlink(dependent);
    for (const reference of dependent.metadata.ownerReferences ?? []) {
      const owner = graph.ownerOf(dependent, reference);
      if (owner && isDeletingDependents(owner)) collector.add(owner);
    }
  }

  function checkOwners(dependent: ApiObject): void {
    for (const reference of dependent.metadata.ownerReferences ?? []) {
      const owner = graph.ownerOf(dependent, reference);
      if (owner && !isDeletingDependents(owner)) continue;
      if (!owner && graph.existsAnywhere(reference)) {
        if (!release.has('ownerNamespaceChecked')) continue;
        const { apiVersion, kind, name, uid } = reference;
        const { namespace = '' } = dependent.metadata;
        const message = `ownerRef [${apiVersion}/${kind}, namespace: ${namespace}, name: ${name}, uid: ${uid}] does not exist in namespace "${namespace}"`;
        events.warning(dependent, 'OwnerRefInvalidNamespace', message);
      }
      collector.add(dependent);
    }
  }

  for (const kind of server.store.kinds())
    for (const object of server.store.of(kind).all()) onChange({ type: 'ADDED', key: '', object });
  server.store.watch(scope, '*', onChange);
}
