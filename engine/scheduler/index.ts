import { byNode } from '../api/collection.ts';
import { suitsNode } from '../api/labels.ts';
import type { Key } from '../api/meta.ts';
import { tolerates } from '../api/pods.ts';
import { Client } from '../client/client.ts';
import type { Connection } from '../client/connection.ts';
import { EventRecorder } from '../client/events.ts';
import { Informers } from '../client/informer.ts';
import { WorkQueue } from '../client/work-queue.ts';
import type { Task } from '../kernel/task.ts';

export function startScheduler(connection: Connection): void {
  const actor = 'default-scheduler';
  const client = new Client(connection, actor, { qps: 50, burst: 100 });
  const events = new EventRecorder(new Client(connection, actor, { qps: 50, burst: 100 }));
  const informers = new Informers(connection, actor);
  const [pods, nodes] = [informers.of('Pod'), informers.of('Node')];
  function* sync(key: Key): Task {
    const pod = pods.get(key);
    if (!pod || pod.spec.nodeName) return;
    const [node] = nodes
      .all()
      .filter(
        (n) =>
          suitsNode(pod.spec, n) &&
          (n.spec.taints ?? []).every((taint) => pod.spec.tolerations?.some((t) => tolerates(t, taint))),
      )
      .map(({ metadata }) => metadata.name)
      .toSorted((a, b) => pods.count(byNode, a) - pods.count(byNode, b));
    if (!node) return queue.addAfter(key, 2000, 'No node fits.');
    yield* client.bind(pod, node, 'It fits.');
    events.normal(pod, 'Scheduled', `Successfully assigned ${key} to ${node}`);
    yield 3;
  }
  const queue = new WorkQueue(connection, { actor, kind: 'Pod', sync, workers: 1 });
  pods.on(({ key, old }) => old ?? queue.add(key));
}
