// Controllers write a status often, so these make a `Field` only for a fault.
import { milli } from '../../model/quantity.ts';
import type { ResourceList } from '../../model/types/index.ts';
import { Field } from './field.ts';

/** Each number in the status is a count or a generation. */
export function checkCounts<Status extends object>(root: Field, status: Status): void {
  for (const name in status) {
    const count = status[name];
    if (typeof count === 'number' && count < 0) root.at('status', name).nonNegative(count);
  }
}

interface ReplicaCounts {
  replicas?: number;
  fullyLabeledReplicas?: number;
  currentReplicas?: number;
  updatedReplicas?: number;
  readyReplicas?: number;
  availableReplicas?: number;
  collisionCount?: number;
}

type Replicated = { status: ReplicaCounts };

const PARTS = [
  'fullyLabeledReplicas',
  'currentReplicas',
  'updatedReplicas',
  'readyReplicas',
  'availableReplicas',
] as const;

/** For the kinds that count their pods in `status.replicas`. */
export function checkReplicaStatus(root: Field, { status }: Replicated, old: Replicated): void {
  const { replicas = 0, readyReplicas = 0, availableReplicas = 0 } = status;
  checkCounts(root, status);
  for (const name of PARTS)
    if ((status[name] ?? 0) > replicas)
      root.at('status', name).invalid(status[name] ?? 0, 'cannot be greater than status.replicas');
  if (availableReplicas > readyReplicas)
    root.at('status', 'availableReplicas').invalid(availableReplicas, 'cannot be greater than readyReplicas');
  checkCollisions(root, status, old.status);
}

export function checkCollisions(root: Field, { collisionCount = 0 }: ReplicaCounts, old: ReplicaCounts): void {
  if (collisionCount < (old.collisionCount ?? 0))
    root.at('status', 'collisionCount').invalid(collisionCount, 'cannot be decremented');
}

export function checkAmounts(root: Field, name: string, amounts: ResourceList | undefined): void {
  for (const resource in amounts)
    if (milli(amounts[resource]) < 0)
      root.at('status', name).key(resource).invalid(amounts[resource], 'must be greater than or equal to 0');
}
