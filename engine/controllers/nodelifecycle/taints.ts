import { unlessEmpty } from '../../model/meta.ts';
import { timestamp } from '../../model/time.ts';
import type { Node, Taint } from '../../model/types/index.ts';
import type { Client } from '../../client/client.ts';
import type { Task } from '../../kernel/task.ts';

export const NOT_READY = 'node.kubernetes.io/not-ready';
export const UNREACHABLE = 'node.kubernetes.io/unreachable';

/** Upstream's SwapNodeControllerTaint: one write adds, and a second removes. */
export function* swapTaints(client: Client, name: string, add: Taint[], remove: Taint[], reason: string): Task {
  const timeAdded = timestamp(client.context.scope.now);
  const edit = (change: (taints: Taint[]) => Taint[]): Task<Node> =>
    client.patch(
      'Node',
      name,
      (node) => ({ ...node, spec: { ...node.spec, taints: unlessEmpty(change(node.spec.taints ?? [])) } }),
      reason,
    );
  if (add.length > 0)
    yield* edit((taints) => [...taints, ...without(add, taints).map((taint) => ({ ...taint, timeAdded }))]);
  if (remove.length > 0) yield* edit((taints) => without(taints, remove));
}

const without = (taints: Taint[], others: Taint[]): Taint[] =>
  taints.filter(({ key, effect }) => !others.some((other) => other.key === key && other.effect === effect));
