import { ignoring } from '../../model/errors.ts';
import { conditionOf, type Key } from '../../model/meta.ts';
import type { Node, Taint } from '../../model/types/index.ts';
import { WorkQueue } from '../../client/work-queue.ts';
import type { Task } from '../../kernel/task.ts';
import type { ControllerContext } from '../context.ts';
import { NOT_READY, swapTaints, UNREACHABLE } from './taints.ts';

const has = (type: string, status: string) => (node: Node) => conditionOf(node.status, type)?.status === status;

const APPLIES = new Map<string, (node: Node) => boolean>([
  [NOT_READY, has('Ready', 'False')],
  [UNREACHABLE, has('Ready', 'Unknown')],
  ['node.kubernetes.io/memory-pressure', has('MemoryPressure', 'True')],
  ['node.kubernetes.io/disk-pressure', has('DiskPressure', 'True')],
  ['node.kubernetes.io/pid-pressure', has('PIDPressure', 'True')],
  ['node.kubernetes.io/network-unavailable', has('NetworkUnavailable', 'True')],
  ['node.kubernetes.io/unschedulable', (node) => node.spec.unschedulable === true],
]);

/** Keeps each node's NoSchedule taints in step with its conditions and its cordon. */
export function startConditionTaints(context: ControllerContext): void {
  const { client, informers } = context;
  const nodes = informers.of('Node');
  const enabled = context.release.has('nodeConditionTaints');

  function* sync(name: Key): Task {
    const node = nodes.get(name);
    if (!node) return;
    const present = node.spec.taints?.filter(({ key, effect }) => effect === 'NoSchedule' && APPLIES.has(key)) ?? [];
    const wanted = [...APPLIES].filter(([, applies]) => enabled && applies(node)).map(([key]) => key);
    const add = wanted.filter((key) => !present.some((taint) => taint.key === key)).map(noSchedule);
    const remove = present.filter(({ key }) => !wanted.includes(key));
    if (add.length + remove.length === 0) return;
    const reason = `Its conditions and cordon call for ${wanted.join(' and ') || 'no NoSchedule taint'}.`;
    yield* ignoring(['NotFound'], swapTaints(client, name, add, remove, reason));
  }

  const queue = new WorkQueue(context, { actor: 'node-taint-controller', kind: 'Node', sync, workers: 8 });
  nodes.on(({ key }) => queue.add(key));
}

const noSchedule = (key: string): Taint => ({ key, effect: 'NoSchedule' });
